import Model.Text
import Model.UnicodeTables
/-! What names and text filters need of Unicode. -/
namespace Stepfold.Unicode

def readTable (table : Text) : List (List Nat) :=
  (table.split " ").map fun row => (row.split ",").filterMap readHex?

/-- The ranges ascend. -/
def inRanges (ranges : List (List Nat)) (c : Nat) : Bool := (ranges.find? (c ≤ ·.getLastD 0)).any (·.headD 0 ≤ c)

def mapPoint (mappings : List (List Nat)) (c : Nat) : Text :=
  ((mappings.find? (·.head? == some c)).map List.tail).getD [c]

def isLetter (c : Nat) := inRanges (readTable UnicodeTables.letters) c
def isMarkOrDigit (c : Nat) := inRanges (readTable UnicodeTables.marksAndDigits) c
def isCased (c : Nat) := inRanges (readTable UnicodeTables.cased) c
def isCaseIgnorable (c : Nat) := inRanges (readTable UnicodeTables.caseIgnorable) c

/-- FIL-4 -/
def isWhiteSpace (c : Nat) : Bool :=
  inRanges [[0x9, 0xD], [0x1C, 0x20], [0x2000, 0x200A]] c ||
    [0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000].contains c

/-- FIL-3 -/
def upper (text : Text) : Text := text.flatMap (mapPoint (readTable UnicodeTables.upper))

/-- FIL-3. `Σ` is final if the nearest letter before it is cased, and the nearest after it is not. -/
def lower (text : Text) : Text := go [] text where
  startsCased (side : Text) : Bool := (side.find? (!isCaseIgnorable ·)).any isCased
  go (before : Text) : Text → Text
    | [] => []
    | c :: after =>
      let final := c == 'Σ'.toNat && startsCased before && !startsCased after
      (if final then Text.of "ς" else mapPoint (readTable UnicodeTables.lower) c) ++ go (c :: before) after

def utf8 (c : Nat) : List Nat :=
  (String.utf8EncodeChar (Char.ofNat (if isSurrogate c then 0xFFFD else c))).map UInt8.toNat

end Stepfold.Unicode
