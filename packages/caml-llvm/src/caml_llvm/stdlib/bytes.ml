(* Mutable sequences of bytes. String is this module over again, on the same representation. *)

open CamlinternalRaw
module Text = CamlinternalText
module Utf = CamlinternalUtf

type t = bytes

external length : bytes -> int = "%bytes_length"
external get : bytes -> int -> char = "%bytes_safe_get"
external set : bytes -> int -> char -> unit = "%bytes_safe_set"
external unsafe_get : bytes -> int -> char = "%bytes_unsafe_get"
external unsafe_set : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external unsafe_blit : bytes -> int -> bytes -> int -> int -> unit = "%ir.bytes_blit"
external unsafe_blit_string : string -> int -> bytes -> int -> int -> unit = "%ir.bytes_blit"
external unsafe_fill : bytes -> int -> int -> char -> unit = "%ir.bytes_fill"
external unsafe_to_string : bytes -> string = "%identity"
external unsafe_of_string : string -> bytes = "%identity"

let[@inline] check_part caller data start count = Text.check_part caller (freeze data) start count

(* Making *)

let[@inline] create count =
  if count < 0 || count > max_string_length then invalid_arg "Bytes.create";
  bytes_create count

let empty = thaw ""

let make count c =
  let data = create count in
  unsafe_fill data 0 count c;
  data

let init count f =
  let data = create count in
  for i = 0 to count - 1 do
    unsafe_set data i (f i)
  done;
  data

let copy data = bytes_slice data 0 (length data)
let of_string text = copy (thaw text)
let to_string data = freeze (copy data)

let sub data start count =
  check_part "String.sub / Bytes.sub" data start count;
  bytes_slice data start count

let sub_string data start count = freeze (sub data start count)

let extend data before after =
  let add x y =
    if x lxor y >= 0 && (x + y) lxor x < 0 then invalid_arg "Bytes.extend" else x + y
  in
  let extended = create (add (add (length data) before) after) in
  let from = max 0 (-before) and start = max 0 before in
  let count = min (length data - from) (length extended - start) in
  if count > 0 then unsafe_blit data from extended start count;
  extended

let fill data start count c =
  check_part "String.fill / Bytes.fill" data start count;
  unsafe_fill data start count c

let[@inline] checked_blit caller source from target start count =
  check_part caller source from count;
  check_part caller target start count;
  unsafe_blit source from target start count

let blit source from target start count = checked_blit "Bytes.blit" source from target start count

let blit_string source from target start count =
  checked_blit "String.blit / Bytes.blit_string" (thaw source) from target start count

let concat separator (parts : bytes list) = thaw (Text.join (freeze separator) (cast parts))
let cat first second = thaw (freeze first ^ freeze second)

(* Traversal *)

let iter f data =
  for i = 0 to length data - 1 do
    f (unsafe_get data i)
  done

let iteri f data =
  for i = 0 to length data - 1 do
    f i (unsafe_get data i)
  done

let map f data = init (length data) (fun i -> f (unsafe_get data i))
let mapi f data = init (length data) (fun i -> f i (unsafe_get data i))

let fold_left f start data =
  let rec from i total =
    if i = length data then total else from (i + 1) (f total (unsafe_get data i))
  in
  from 0 start

let fold_right f data start =
  let rec from i total = if i < 0 then total else from (i - 1) (f (unsafe_get data i) total) in
  from (length data - 1) start

let exists test data =
  let rec from i = i < length data && (test (unsafe_get data i) || from (i + 1)) in
  from 0

let for_all test data = not (exists (fun c -> not (test c)) data)

(* Rewriting *)

let trim data =
  let start = ref 0 and stop = ref (length data) in
  while !start < !stop && Text.is_blank (unsafe_get data !start) do
    incr start
  done;
  while !start < !stop && Text.is_blank (unsafe_get data (!stop - 1)) do
    decr stop
  done;
  bytes_slice data !start (!stop - !start)

let unsafe_escape data = thaw (Text.escape '"' (freeze data))
let escaped data = unsafe_escape (copy data)
let uppercase_ascii data = map Char.uppercase_ascii data
let lowercase_ascii data = map Char.lowercase_ascii data

let map_first f data =
  let changed = copy data in
  if length data > 0 then unsafe_set changed 0 (f (unsafe_get data 0));
  changed

let capitalize_ascii data = map_first Char.uppercase_ascii data
let uncapitalize_ascii data = map_first Char.lowercase_ascii data

let split_on_char separator data =
  let[@tail_mod_cons] rec from start =
    let stop = CamlinternalWords.find data start (length data) separator in
    let part = bytes_slice data start (stop - start) in
    if stop = length data then [ part ] else part :: from (stop + 1)
  in
  from 0

(* Searching *)

let[@inline] found i = if i < 0 then raise Not_found else i
let[@inline] found_opt i = if i < 0 then None else Some i
let[@inline] first data c = Text.search_forward (freeze data) 0 c
let[@inline] last data c = Text.search_backward (freeze data) (length data - 1) c
let index data c = found (first data c)
let index_opt data c = found_opt (first data c)
let rindex data c = found (last data c)
let rindex_opt data c = found_opt (last data c)
let contains data c = first data c >= 0

let index_from data i c =
  found (Text.search_from "String.index_from / Bytes.index_from" (freeze data) i c)

let index_from_opt data i c =
  found_opt (Text.search_from "String.index_from_opt / Bytes.index_from_opt" (freeze data) i c)

let rindex_from data i c =
  found (Text.search_back_from "String.rindex_from / Bytes.rindex_from" (freeze data) i c)

let rindex_from_opt data i c =
  let caller = "String.rindex_from_opt / Bytes.rindex_from_opt" in
  found_opt (Text.search_back_from caller (freeze data) i c)

let contains_from data i c =
  Text.search_from "String.contains_from / Bytes.contains_from" (freeze data) i c >= 0

let rcontains_from data i c =
  check_part "String.rcontains_from / Bytes.rcontains_from" data i 1;
  Text.search_backward (freeze data) i c >= 0

let starts_with ~prefix data = Text.occurs_at (freeze data) 0 (freeze prefix)

let ends_with ~suffix data =
  Text.occurs_at (freeze data) (length data - length suffix) (freeze suffix)

(* Sequences *)

let[@inline] indexed_seq element data =
  let rec from i () =
    if i < length data then Seq.Cons (element i (unsafe_get data i), from (i + 1)) else Seq.Nil
  in
  from 0

let to_seq data = indexed_seq (fun _ c -> c) data
let to_seqi data = indexed_seq (fun i c -> (i, c)) data

let of_seq sequence =
  let buffer = CamlinternalBuffer.create 64 in
  Seq.iter (fun c -> CamlinternalBuffer.add_char buffer c) sequence;
  thaw (CamlinternalBuffer.contents buffer)

(* Unicode *)

let get_utf_8_uchar = Utf.decode_8
let set_utf_8_uchar = Utf.encode_8
let is_valid_utf_8 data = Utf.is_valid get_utf_8_uchar data
let get_utf_16be_uchar data i = Utf.decode_16 Utf.big_endian data i
let set_utf_16be_uchar data i u = Utf.encode_16 Utf.big_endian data i u
let is_valid_utf_16be data = Utf.is_valid get_utf_16be_uchar data
let get_utf_16le_uchar data i = Utf.decode_16 Utf.little_endian data i
let set_utf_16le_uchar data i u = Utf.encode_16 Utf.little_endian data i u
let is_valid_utf_16le data = Utf.is_valid get_utf_16le_uchar data

(* Binary integers. Every target is little-endian. *)

external get_uint8 : bytes -> int -> int = "%bytes_safe_get"
external get_uint16_le : bytes -> int -> int = "%caml_bytes_get16"
external get_int32_le : bytes -> int -> int32 = "%caml_bytes_get32"
external get_int64_le : bytes -> int -> int64 = "%caml_bytes_get64"
external set_int16_le : bytes -> int -> int -> unit = "%caml_bytes_set16"
external set_int32_le : bytes -> int -> int32 -> unit = "%caml_bytes_set32"
external set_int64_le : bytes -> int -> int64 -> unit = "%caml_bytes_set64"
external swap16 : int -> int = "%bswap16"
external swap32 : int32 -> int32 = "%bswap_int32"
external swap64 : int64 -> int64 = "%bswap_int64"

let[@inline] signed sign_bit n = (n lxor sign_bit) - sign_bit
let get_int8 data i = signed 0x80 (get_uint8 data i)
let get_uint16_be data i = swap16 (get_uint16_le data i)
let get_int16_le data i = signed 0x8000 (get_uint16_le data i)
let get_int16_be data i = signed 0x8000 (get_uint16_be data i)
let get_int32_be data i = swap32 (get_int32_le data i)
let get_int64_be data i = swap64 (get_int64_le data i)
let get_uint16_ne = get_uint16_le
let get_int16_ne = get_int16_le
let get_int32_ne = get_int32_le
let get_int64_ne = get_int64_le
let set_int8 data i n = set data i (to_char (n land 0xFF))
let set_int16_be data i n = set_int16_le data i (swap16 n)
let set_int32_be data i n = set_int32_le data i (swap32 n)
let set_int64_be data i n = set_int64_le data i (swap64 n)
let set_uint8 = set_int8
let set_uint16_le = set_int16_le
let set_uint16_be = set_int16_be
let set_uint16_ne = set_int16_le
let set_int16_ne = set_int16_le
let set_int32_ne = set_int32_le
let set_int64_ne = set_int64_le

(* Comparison *)

let equal (x : bytes) y = x = y
let compare (x : bytes) y = compare x y
