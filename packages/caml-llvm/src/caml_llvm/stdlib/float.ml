(* Floating-point numbers. *)

type t = float
type fpclass = Stdlib.fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

let zero = 0.
let one = 1.
let minus_one = -1.
let pi = 3.141592653589793
let epsilon = epsilon_float
let quiet_nan = nan
let signaling_nan = CamlinternalRaw.float_of_bits 0x7FF0_0000_0000_0001L

external neg : float -> float = "%negfloat"
external abs : float -> float = "%absfloat"
external add : float -> float -> float = "%addfloat"
external sub : float -> float -> float = "%subfloat"
external mul : float -> float -> float = "%mulfloat"
external div : float -> float -> float = "%divfloat"
external of_int : int -> float = "%floatofint"
external to_int : float -> int = "%intoffloat"
external trunc : float -> float = "%ir.float_trunc"
external fma : float -> float -> float -> float = "%c pure double fma(double, double, double)"
external next_after : float -> float -> float = "%c pure double nextafter(double, double)"
external round : float -> float = "%c pure double round(double)"
external cbrt : float -> float = "%c pure double cbrt(double)"
external exp2 : float -> float = "%c pure double exp2(double)"
external log2 : float -> float = "%c pure double log2(double)"
external erf : float -> float = "%c pure double erf(double)"
external erfc : float -> float = "%c pure double erfc(double)"

(* What Stdlib has too *)

let infinity = infinity
let neg_infinity = neg_infinity
let nan = nan
let max_float = max_float
let min_float = min_float
let classify_float = classify_float
let sqrt = sqrt
let exp = exp
let expm1 = expm1
let log = log
let log10 = log10
let log1p = log1p
let cos = cos
let sin = sin
let tan = tan
let acos = acos
let asin = asin
let atan = atan
let atan2 = atan2
let hypot = hypot
let cosh = cosh
let sinh = sinh
let tanh = tanh
let acosh = acosh
let asinh = asinh
let atanh = atanh
let ceil = ceil
let floor = floor
let frexp = frexp
let ldexp = ldexp
let modf = modf
let pow = ( ** )
let rem = mod_float
let copy_sign = copysign
let of_string = float_of_string
let of_string_opt = float_of_string_opt
let to_string = string_of_float

(* Tests *)

let is_nan (x : float) = x <> x
let is_finite x = abs x < infinity
let is_infinite x = abs x = infinity
let is_integer x = is_finite x && trunc x = x
let sign_bit = CamlinternalFloat.is_negative
let succ x = next_after x infinity
let pred x = next_after x neg_infinity

(* Comparison. The extremes count -0. as less than 0. *)

let[@inline] min x y =
  if x < y then x else if y < x then y else if is_nan x || (x = y && sign_bit x) then x else y

let[@inline] max x y =
  if x > y then x else if y > x then y else if is_nan x || (x = y && sign_bit y) then x else y

let min_max x y = (min x y, max x y)
let[@inline] ignoring_nan pick x y = if is_nan x then y else if is_nan y then x else pick x y
let min_num x y = ignoring_nan min x y
let max_num x y = ignoring_nan max x y
let min_max_num x y = (min_num x y, max_num x y)
let compare (x : float) y = compare x y
let equal x y = compare x y = 0
let hash (x : float) = CamlinternalRaw.hash x
let seeded_hash seed (x : float) = CamlinternalRaw.seeded_hash seed x

module Array = CamlinternalFloatArray
module ArrayLabels = CamlinternalFloatArrayLabels
