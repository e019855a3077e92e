(* Integers of 63 bits. *)

type t = int

let zero = 0
let one = 1
let minus_one = -1
let max_int = max_int
let min_int = min_int

external neg : int -> int = "%negint"
external succ : int -> int = "%succint"
external pred : int -> int = "%predint"
external add : int -> int -> int = "%addint"
external sub : int -> int -> int = "%subint"
external mul : int -> int -> int = "%mulint"
external div : int -> int -> int = "%divint"
external rem : int -> int -> int = "%modint"
external logand : int -> int -> int = "%andint"
external logor : int -> int -> int = "%orint"
external logxor : int -> int -> int = "%xorint"
external shift_left : int -> int -> int = "%lslint"
external shift_right : int -> int -> int = "%asrint"
external shift_right_logical : int -> int -> int = "%lsrint"
external to_float : int -> float = "%floatofint"
external of_float : float -> int = "%intoffloat"

let abs = abs
let lognot = lnot
let to_string = string_of_int

(* Comparison *)

let equal (x : t) y = x = y
let compare (x : t) y = compare x y
let min (x : t) y = min x y
let max (x : t) y = max x y
let hash (n : t) = CamlinternalRaw.hash n
let seeded_hash seed (n : t) = CamlinternalRaw.seeded_hash seed n
