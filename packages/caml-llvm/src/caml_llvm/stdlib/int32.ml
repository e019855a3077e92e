(* Integers of 32 bits. *)

type t = int32

let zero = 0l
let one = 1l
let minus_one = -1l
let max_int = 0x7FFF_FFFFl
let min_int = -0x8000_0000l

external neg : t -> t = "%int32_neg"
external add : t -> t -> t = "%int32_add"
external sub : t -> t -> t = "%int32_sub"
external mul : t -> t -> t = "%int32_mul"
external div : t -> t -> t = "%int32_div"
external rem : t -> t -> t = "%int32_mod"
external logand : t -> t -> t = "%int32_and"
external logor : t -> t -> t = "%int32_or"
external logxor : t -> t -> t = "%int32_xor"
external shift_left : t -> int -> t = "%int32_lsl"
external shift_right : t -> int -> t = "%int32_asr"
external shift_right_logical : t -> int -> t = "%int32_lsr"

let succ n = add n one
let pred n = sub n one
let abs n = if n < zero then neg n else n
let lognot n = logxor n minus_one

(* Conversions *)

external of_int : int -> t = "%int32_of_int"
external to_int : t -> int = "%int32_to_int"
external bits_of_float : float -> t = "%ir.bits32_of_float"
external float_of_bits : t -> float = "%ir.float_of_bits32"

let to_float n = float (to_int n)

(* Out of range, x86 gives the least integer. *)
let of_float x = if x > -2147483649. && x < 2147483648. then of_int (truncate x) else min_int
let to_string n = string_of_int (to_int n)
let of_string text = Int64.to_int32 (CamlinternalInteger.parse "Int32.of_string" 32 text)
let[@inline] unsigned n = to_int n land 0xFFFF_FFFF
let unsigned_div x y = of_int (unsigned x / unsigned y)
let unsigned_rem x y = of_int (unsigned x mod unsigned y)
let unsigned_to_int n = Some (unsigned n)

let of_string_opt text = CamlinternalInteger.attempt of_string text
let unsigned_compare x y = compare (add x min_int) (add y min_int)

(* Comparison *)

let equal (x : t) y = x = y
let compare (x : t) y = compare x y
let min (x : t) y = min x y
let max (x : t) y = max x y
let hash (n : t) = CamlinternalRaw.hash n
let seeded_hash seed (n : t) = CamlinternalRaw.seeded_hash seed n
