(* Immutable strings: Bytes, on values that nothing writes to. *)

open CamlinternalRaw

type t = string

external length : string -> int = "%string_length"
external get : string -> int -> char = "%string_safe_get"
external unsafe_get : string -> int -> char = "%string_unsafe_get"
external unsafe_blit : string -> int -> bytes -> int -> int -> unit = "%ir.bytes_blit"

let empty = ""
let make count c = freeze (Bytes.make count c)
let init count f = freeze (Bytes.init count f)
let of_bytes = Bytes.to_string
let to_bytes = Bytes.of_string
let blit = Bytes.blit_string
let concat = CamlinternalText.join
let cat = ( ^ )
let sub text start count = Bytes.sub_string (thaw text) start count
let split_on_char separator text : string list = cast (Bytes.split_on_char separator (thaw text))
let escaped text = CamlinternalText.escape '"' text

let trim text =
  let blank i = CamlinternalText.is_blank (unsafe_get text i) in
  if length text > 0 && (blank 0 || blank (length text - 1)) then freeze (Bytes.trim (thaw text))
  else text

let uppercase_ascii text = freeze (Bytes.uppercase_ascii (thaw text))
let lowercase_ascii text = freeze (Bytes.lowercase_ascii (thaw text))
let capitalize_ascii text = freeze (Bytes.capitalize_ascii (thaw text))
let uncapitalize_ascii text = freeze (Bytes.uncapitalize_ascii (thaw text))
let map f text = freeze (Bytes.map f (thaw text))
let mapi f text = freeze (Bytes.mapi f (thaw text))
let iter f text = Bytes.iter f (thaw text)
let iteri f text = Bytes.iteri f (thaw text)
let for_all f text = Bytes.for_all f (thaw text)
let exists f text = Bytes.exists f (thaw text)
let fold_left f start text = Bytes.fold_left f start (thaw text)
let fold_right f text start = Bytes.fold_right f (thaw text) start
let to_seq text = Bytes.to_seq (thaw text)
let to_seqi text = Bytes.to_seqi (thaw text)
let of_seq sequence = freeze (Bytes.of_seq sequence)

(* Searching *)

let starts_with ~prefix text = Bytes.starts_with ~prefix:(thaw prefix) (thaw text)
let ends_with ~suffix text = Bytes.ends_with ~suffix:(thaw suffix) (thaw text)
let contains text c = Bytes.contains (thaw text) c
let index text c = Bytes.index (thaw text) c
let index_opt text c = Bytes.index_opt (thaw text) c
let rindex text c = Bytes.rindex (thaw text) c
let rindex_opt text c = Bytes.rindex_opt (thaw text) c
let contains_from text i c = Bytes.contains_from (thaw text) i c
let rcontains_from text i c = Bytes.rcontains_from (thaw text) i c
let index_from text i c = Bytes.index_from (thaw text) i c
let index_from_opt text i c = Bytes.index_from_opt (thaw text) i c
let rindex_from text i c = Bytes.rindex_from (thaw text) i c
let rindex_from_opt text i c = Bytes.rindex_from_opt (thaw text) i c

(* Decoding *)

let is_valid_utf_8 text = Bytes.is_valid_utf_8 (thaw text)
let is_valid_utf_16be text = Bytes.is_valid_utf_16be (thaw text)
let is_valid_utf_16le text = Bytes.is_valid_utf_16le (thaw text)
let get_utf_8_uchar text i = Bytes.get_utf_8_uchar (thaw text) i
let get_utf_16be_uchar text i = Bytes.get_utf_16be_uchar (thaw text) i
let get_utf_16le_uchar text i = Bytes.get_utf_16le_uchar (thaw text) i
let get_uint8 text i = Bytes.get_uint8 (thaw text) i
let get_int8 text i = Bytes.get_int8 (thaw text) i
let get_uint16_ne text i = Bytes.get_uint16_ne (thaw text) i
let get_uint16_be text i = Bytes.get_uint16_be (thaw text) i
let get_uint16_le text i = Bytes.get_uint16_le (thaw text) i
let get_int16_ne text i = Bytes.get_int16_ne (thaw text) i
let get_int16_be text i = Bytes.get_int16_be (thaw text) i
let get_int16_le text i = Bytes.get_int16_le (thaw text) i
let get_int32_ne text i = Bytes.get_int32_ne (thaw text) i
let get_int32_be text i = Bytes.get_int32_be (thaw text) i
let get_int32_le text i = Bytes.get_int32_le (thaw text) i
let get_int64_ne text i = Bytes.get_int64_ne (thaw text) i
let get_int64_be text i = Bytes.get_int64_be (thaw text) i
let get_int64_le text i = Bytes.get_int64_le (thaw text) i

(* Comparison *)

let equal (x : string) y = x = y
let compare (x : string) y = compare x y
let hash (text : string) = hash text
let seeded_hash seed (text : string) = seeded_hash seed text
