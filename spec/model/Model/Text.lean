/-! Texts (spec/values.md). Lean's `String` cannot hold a lone surrogate, so a text is a list of code points. -/
namespace Stepfold

abbrev Text := List Nat

@[coe] def Text.of (s : String) : Text := s.toList.map Char.toNat

instance : Coe String Text := ⟨Text.of⟩

/-- For matching a text against names. -/
def Text.toString (text : Text) : String := String.ofList (text.map Char.ofNat)

def isAmong (characters : Text) (c : Nat) : Bool := characters.contains c
def isNumeral (c : Nat) : Bool := 48 ≤ c && c ≤ 57
def isAsciiLetter (c : Nat) : Bool := (65 ≤ c && c ≤ 90) || (97 ≤ c && c ≤ 122)
def isSurrogate (c : Nat) : Bool := 0xD800 ≤ c && c ≤ 0xDFFF

def hexValue? (c : Nat) : Option Nat :=
  (Text.of "0123456789abcdef").idxOf? c <|> (Text.of "0123456789ABCDEF").idxOf? c

def readHex? (digits : Text) : Option Nat :=
  digits.foldlM (fun n c => (16 * n + ·) <$> hexValue? c) 0

def readNumerals (digits : Text) : Nat := digits.foldl (fun n c => 10 * n + (c - 48)) 0

def printNat (n : Nat) (base := 10) (width := 0) : Text :=
  ((Nat.toDigits base n).map Char.toNat).leftpad width 48

namespace Text

/-- The text after `start`, if it begins so. -/
def after? (text start : Text) : Option Text := start.isPrefixOf? text

def includes : Text → Text → Bool
  | [], part => part.isEmpty
  | c :: rest, part => part.isPrefixOf (c :: rest) || includes rest part

/-- Splits at each occurrence of a separator that is not empty, from the left. -/
def split (text separator : Text) : List Text := go text 0 [] [] where
  go : Text → (skip : Nat) → (part : Text) → (parts : List Text) → List Text
    | [], _, part, parts => (part.reverse :: parts).reverse
    | _ :: rest, skip + 1, part, parts => go rest skip part parts
    | c :: rest, 0, part, parts =>
      if separator.isPrefixOf (c :: rest) then go rest (separator.length - 1) [] (part.reverse :: parts)
      else go rest 0 (c :: part) parts

/-- The length in UTF-16 units, which only the size limit counts (LIM-6). -/
def units (text : Text) : Nat := text.foldl (fun n c => n + if c < 0x10000 then 1 else 2) 0

end Text
end Stepfold
