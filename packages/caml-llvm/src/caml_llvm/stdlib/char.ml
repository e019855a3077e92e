(* Bytes as characters. *)

type t = char

external code : char -> int = "%identity"
external unsafe_chr : int -> char = "%identity"

let[@inline] chr n = if n lsr 8 = 0 then unsafe_chr n else invalid_arg "Char.chr"
let[@inline] lowercase_ascii c = if c >= 'A' && c <= 'Z' then unsafe_chr (code c lor 32) else c
let[@inline] uppercase_ascii c = if c >= 'a' && c <= 'z' then unsafe_chr (code c lxor 32) else c
let escaped c = CamlinternalText.(escape '\'' (of_char c))
let compare x y = code x - code y
let equal (x : char) y = x == y
let hash (c : char) = CamlinternalRaw.hash c
let seeded_hash seed (c : char) = CamlinternalRaw.seeded_hash seed c
