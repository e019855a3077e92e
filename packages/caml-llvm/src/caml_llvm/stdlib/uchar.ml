(* Unicode scalar values. *)

type t = int

let min = 0
let max = 0x10FFFF
let bom = 0xFEFF
let rep = 0xFFFD
let is_valid n = n >= min && n <= max && n land lnot 0x7FF <> 0xD800
let hexadecimal n = CamlinternalInteger.unsigned_digits "0123456789ABCDEF" n

let succ u =
  if u = max then invalid_arg "U+10FFFF has no successor" else if u = 0xD7FF then 0xE000 else u + 1

let pred u =
  if u = min then invalid_arg "U+0000 has no predecessor" else if u = 0xE000 then 0xD7FF else u - 1

let of_int n =
  let open CamlinternalRaw in
  if is_valid n then n
  else
    invalid_arg (hexadecimal (word n &% 0x7FFF_FFFF_FFFF_FFFFL) ^ " is not a Unicode scalar value")

let unsafe_of_int (n : int) = n
let to_int (u : t) = u
let is_char u = u < 256
let of_char = int_of_char
let unsafe_to_char = CamlinternalRaw.to_char

let to_char u =
  if is_char u then unsafe_to_char u
  else
    let prefix = if u < 0x1000 then "U+0" else "U+" in
    invalid_arg (prefix ^ hexadecimal (CamlinternalRaw.word u) ^ " is not a latin1 character")

let equal (x : t) y = x = y
let compare (x : t) y = compare x y
let hash (u : t) = CamlinternalRaw.hash u
let seeded_hash seed (u : t) = CamlinternalRaw.seeded_hash seed u

(* From the lowest bit: the character (24 bits), the bytes read (3), and whether they were valid. *)
type utf_decode = int

let utf_decode_invalid size = (size lsl 24) lor rep
let utf_decode size u = (1 lsl 27) lor (size lsl 24) lor u
let utf_decode_is_valid decode = decode >= 1 lsl 27
let utf_decode_length decode = (decode lsr 24) land 7
let utf_decode_uchar decode = decode land 0xFF_FFFF

let utf_8_byte_length u =
  if u < 0x80 then 1 else if u < 0x800 then 2 else if u < 0x10000 then 3 else 4

let utf_16_byte_length u = if u < 0x10000 then 2 else 4
