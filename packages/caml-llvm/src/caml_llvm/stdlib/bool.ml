(* Truth values. *)

type t = bool = false | true

external not : bool -> bool = "%boolnot"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external to_int : bool -> int = "%identity"

let to_float b = float (to_int b)
let to_string = string_of_bool
let equal (x : bool) y = x = y
let compare (x : bool) y = compare x y
let hash (b : bool) = CamlinternalRaw.hash b
let seeded_hash seed (b : bool) = CamlinternalRaw.seeded_hash seed b
