(* Integers of 64 bits. *)

type t = int64

let zero = 0L
let one = 1L
let minus_one = -1L
let max_int = 0x7FFF_FFFF_FFFF_FFFFL
let min_int = -0x8000_0000_0000_0000L

external neg : t -> t = "%int64_neg"
external add : t -> t -> t = "%int64_add"
external sub : t -> t -> t = "%int64_sub"
external mul : t -> t -> t = "%int64_mul"
external div : t -> t -> t = "%int64_div"
external rem : t -> t -> t = "%int64_mod"
external logand : t -> t -> t = "%int64_and"
external logor : t -> t -> t = "%int64_or"
external logxor : t -> t -> t = "%int64_xor"
external shift_left : t -> int -> t = "%int64_lsl"
external shift_right : t -> int -> t = "%int64_asr"
external shift_right_logical : t -> int -> t = "%int64_lsr"

let succ n = add n one
let pred n = sub n one
let abs n = if n < zero then neg n else n
let lognot n = logxor n minus_one

(* Conversions *)

external of_int : int -> t = "%int64_of_int"
external to_int : t -> int = "%int64_to_int"
external of_int32 : int32 -> t = "%int64_of_int32"
external to_int32 : t -> int32 = "%int64_to_int32"
external of_nativeint : nativeint -> t = "%int64_of_nativeint"
external to_nativeint : t -> nativeint = "%int64_to_nativeint"
external of_float : float -> t = "%ir.word_of_float"
external to_float : t -> float = "%ir.float_of_word"
external bits_of_float : float -> t = "%ir.bits_of_float"
external float_of_bits : t -> float = "%ir.float_of_bits"

let to_string = CamlinternalInteger.word_to_string
let of_string text = CamlinternalInteger.parse "Int64.of_string" 64 text
let[@inline] divisor n = if n = zero then raise Division_by_zero else n
let unsigned_div x y = CamlinternalRaw.word_quotient x (divisor y)
let unsigned_rem x y = CamlinternalRaw.word_remainder x (divisor y)
let unsigned_to_int n = if shift_right_logical n 62 = zero then Some (to_int n) else None

let of_string_opt text = CamlinternalInteger.attempt of_string text
let unsigned_compare x y = compare (add x min_int) (add y min_int)

(* Comparison *)

let equal (x : t) y = x = y
let compare (x : t) y = compare x y
let min (x : t) y = min x y
let max (x : t) y = max x y
let hash (n : t) = CamlinternalRaw.hash n
let seeded_hash seed (n : t) = CamlinternalRaw.seeded_hash seed n
