(* UTF-8 and UTF-16, in bytes. Indexes are checked. *)

open Stdlib

external length : bytes -> int = "%bytes_length"
external byte : bytes -> int -> int = "%bytes_safe_get"
external set_byte : bytes -> int -> int -> unit = "%bytes_safe_set"

let[@inline] decoded size code = Uchar.utf_decode size (Uchar.unsafe_of_int code)

(* An invalid sequence is as long as its longest prefix that could have become valid. *)
let decode_8 data start =
  let lead = byte data start in
  if lead < 0x80 then decoded 1 lead
  else if lead < 0xC2 || lead > 0xF4 then Uchar.utf_decode_invalid 1
  else
    let size = if lead < 0xE0 then 2 else if lead < 0xF0 then 3 else 4 in
    let rec continue taken code low high =
      if taken = size then decoded size code
      else
        let next = if start + taken < length data then byte data (start + taken) else 0 in
        if next < low || next > high then Uchar.utf_decode_invalid taken
        else continue (taken + 1) ((code lsl 6) lor (next land 0x3F)) 0x80 0xBF
    in
    (* The second byte rules out overlong forms, surrogates and codes past the last. *)
    continue 1
      (lead land (0x7F lsr size))
      (match lead with 0xE0 -> 0xA0 | 0xF0 -> 0x90 | _ -> 0x80)
      (match lead with 0xED -> 0x9F | 0xF4 -> 0x8F | _ -> 0xBF)

(* Encoders give the number of bytes written, which is 0 if there is no room. *)
let encode_8 data start u =
  let code = Uchar.to_int u and size = Uchar.utf_8_byte_length u in
  if size > 1 && start + size > length data then 0
  else begin
    let mark = if size = 1 then 0 else (0xF00 lsr size) land 0xFF in
    set_byte data start (mark lor (code lsr (6 * (size - 1))));
    for i = 1 to size - 1 do
      set_byte data (start + i) (0x80 lor ((code lsr (6 * (size - 1 - i))) land 0x3F))
    done;
    size
  end

(* In UTF-16, [high] is the offset in a unit of its more significant byte. *)

let big_endian = 0
let little_endian = 1

let decode_16 high data start =
  let unit_at i = (byte data (i + high) lsl 8) lor byte data (i + 1 - high) in
  ignore (byte data start);
  let left = length data - start in
  if left = 1 then Uchar.utf_decode_invalid 1
  else
    let first = unit_at start in
    if first land 0xF800 <> 0xD800 then decoded 2 first
    else if first >= 0xDC00 then Uchar.utf_decode_invalid 2
    else if left < 4 then Uchar.utf_decode_invalid left
    else
      let second = unit_at (start + 2) in
      if second land 0xFC00 <> 0xDC00 then Uchar.utf_decode_invalid 2
      else decoded 4 (0x10000 + ((first land 0x3FF) lsl 10) + (second land 0x3FF))

let encode_16 high data start u =
  let set_unit i n =
    set_byte data (i + high) (n lsr 8);
    set_byte data (i + 1 - high) (n land 0xFF)
  in
  ignore (byte data start);
  let code = Uchar.to_int u and size = Uchar.utf_16_byte_length u in
  if start + size > length data then 0
  else begin
    if size = 2 then set_unit start code
    else begin
      set_unit start (0xD800 + ((code - 0x10000) lsr 10));
      set_unit (start + 2) (0xDC00 + (code land 0x3FF))
    end;
    size
  end

let is_valid decode data =
  let rec from i =
    i >= length data
    ||
    let found = decode data i in
    Uchar.utf_decode_is_valid found && from (i + Uchar.utf_decode_length found)
  in
  from 0
