(* Integers of the machine's width, which is 64 bits on every target. *)

type t = nativeint

let zero = 0n
let one = 1n
let minus_one = -1n
let max_int = 0x7FFF_FFFF_FFFF_FFFFn
let min_int = -0x8000_0000_0000_0000n

external neg : t -> t = "%nativeint_neg"
external add : t -> t -> t = "%nativeint_add"
external sub : t -> t -> t = "%nativeint_sub"
external mul : t -> t -> t = "%nativeint_mul"
external div : t -> t -> t = "%nativeint_div"
external rem : t -> t -> t = "%nativeint_mod"
external logand : t -> t -> t = "%nativeint_and"
external logor : t -> t -> t = "%nativeint_or"
external logxor : t -> t -> t = "%nativeint_xor"
external shift_left : t -> int -> t = "%nativeint_lsl"
external shift_right : t -> int -> t = "%nativeint_asr"
external shift_right_logical : t -> int -> t = "%nativeint_lsr"

let succ n = add n one
let pred n = sub n one
let abs n = if n < zero then neg n else n
let lognot n = logxor n minus_one

(* Conversions *)

external of_int : int -> t = "%nativeint_of_int"
external to_int : t -> int = "%nativeint_to_int"
external of_int32 : int32 -> t = "%nativeint_of_int32"
external to_int32 : t -> int32 = "%nativeint_to_int32"
external widen : t -> int64 = "%int64_of_nativeint"
external narrow : int64 -> t = "%int64_to_nativeint"

let size = 64
let of_float x = narrow (Int64.of_float x)
let to_float n = Int64.to_float (widen n)
let to_string n = Int64.to_string (widen n)
let of_string text = narrow (CamlinternalInteger.parse "Nativeint.of_string" size text)
let unsigned_div x y = narrow (Int64.unsigned_div (widen x) (widen y))
let unsigned_rem x y = narrow (Int64.unsigned_rem (widen x) (widen y))
let unsigned_to_int n = Int64.unsigned_to_int (widen n)

let of_string_opt text = CamlinternalInteger.attempt of_string text
let unsigned_compare x y = compare (add x min_int) (add y min_int)

(* Comparison *)

let equal (x : t) y = x = y
let compare (x : t) y = compare x y
let min (x : t) y = min x y
let max (x : t) y = max x y
let hash (n : t) = CamlinternalRaw.hash n
let seeded_hash seed (n : t) = CamlinternalRaw.seeded_hash seed n
