import Model.Text
/-! Numbers (VAL-1, VAL-6). A number is the rational that a double stands for. Arithmetic is exact, and its result is
then rounded as IEEE 754 says. Lean's `Float` is not used. -/
namespace Stepfold

def roundHalfEven (q : Rat) : Int :=
  let twice := 2 * (q - q.floor)
  if twice < 1 || (twice == 1 && q.floor % 2 == 0) then q.floor else q.floor + 1

/-- The greatest `e` with `base ^ e ≤ |q|`, for `q ≠ 0`. -/
def magnitude (base : Nat) (q : Rat) : Int :=
  let e : Int := (Nat.toDigits base q.num.natAbs).length - (Nat.toDigits base q.den).length
  if (base : Rat) ^ e ≤ q.abs then e else e - 1

/-- Rounds to 53 significant bits, and to no bit below 2⁻¹⁰⁷⁴. -/
def roundToPrecision (q : Rat) : Rat :=
  if q.den = 1 then
    let unit : Nat := 2 ^ (q.num.natAbs.log2 - 52)
    (roundHalfEven (q / unit) * unit : Int)
  else
    let unit : Rat := 2 ^ max (magnitude 2 q - 52) (-1074)
    roundHalfEven (q / unit) * unit

def overflowsAt : Nat := 1 <<< 1024

/-- The nearest double, or none if that is not finite. -/
def toDouble? (q : Rat) : Option Rat := (some (roundToPrecision q)).filter (·.abs < overflowsAt)

/-- The decimal that a double prints as: of those with the fewest digits that read back as it, the nearest. -/
def shortestDecimal (q : Rat) : Rat :=
  if q.den = 1 ∧ q.num.natAbs ≤ 2 ^ 53 then q else
  let leading := magnitude 10 q
  let withDigits (more : Nat) : Option Rat :=
    let unit : Rat := 10 ^ (leading - more)
    let candidates := [roundHalfEven (q / unit), (q / unit).floor, (q / unit).ceil]
    (candidates.map fun (digits : Int) => digits * unit).find? (roundToPrecision · == q)
  ((List.range 17).findSome? withDigits).getD q

/-- VAL-6 -/
def printNumber (q : Rat) : Text :=
  let sign : Text := if q < 0 then "-" else ""
  if q.den = 1 ∧ q.num.natAbs ≤ 2 ^ 53 then sign ++ printNat q.num.natAbs else
  let decimal := (shortestDecimal q).abs
  let e := magnitude 10 decimal
  let digits := ((printNat (decimal * 10 ^ (16 - e)).floor.toNat).reverse.dropWhile (· == 48)).reverse
  let pointAfter (n : Nat) (digits : Text) : Text :=
    if digits.length ≤ n then digits.rightpad n 48 else digits.take n ++ Text.of "." ++ digits.drop n
  sign ++
    if e < -6 || 21 ≤ e then pointAfter 1 digits ++ Text.of (if e < 0 then "e-" else "e+") ++ printNat e.natAbs
    else if e < 0 then pointAfter 1 (List.replicate e.natAbs 48 ++ digits)
    else pointAfter (e.toNat + 1) digits

end Stepfold
