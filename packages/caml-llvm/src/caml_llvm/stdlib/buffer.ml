(* Strings built up by appending. *)

open CamlinternalRaw
include CamlinternalBuffer

let within = CamlinternalCore.within
let length buffer = buffer.used
let to_bytes buffer = thaw (contents buffer)
let clear buffer = buffer.used <- 0
let output_buffer channel buffer = output channel buffer.data 0 buffer.used

let reset buffer =
  clear buffer;
  if buffer.capacity > buffer.initial then begin
    buffer.data <- storage buffer.initial;
    buffer.capacity <- buffer.initial
  end

let truncate buffer size =
  if not (within buffer.used 0 size) then invalid_arg "Buffer.truncate";
  buffer.used <- size

let sub buffer start count =
  if not (within buffer.used start count) then invalid_arg "Buffer.sub";
  freeze (bytes_slice buffer.data start count)

let blit buffer from target start count =
  if not (within buffer.used from count && within (bytes_length target) start count) then
    invalid_arg "Buffer.blit";
  bytes_blit buffer.data from target start count

let nth buffer i =
  if not (within buffer.used i 1) then invalid_arg "Buffer.nth";
  bytes_at buffer.data i

(* Appending *)

let add_bytes buffer data = add_string buffer (freeze data)
let add_buffer buffer other = add_slice buffer other.data 0 other.used

let add_substring buffer text start count =
  CamlinternalText.check_part "Buffer.add_substring" text start count;
  add_slice buffer (thaw text) start count

let add_subbytes buffer data start count =
  CamlinternalText.check_part "Buffer.add_subbytes" (freeze data) start count;
  add_slice buffer data start count

let add_channel buffer channel count =
  if count < 0 || count > max_string_length then invalid_arg "Buffer.add_channel";
  if count > buffer.capacity - buffer.used then grow buffer count;
  let stop = buffer.used + count in
  while buffer.used < stop do
    match input channel buffer.data buffer.used (stop - buffer.used) with
    | 0 -> raise End_of_file
    | part -> buffer.used <- buffer.used + part
  done

let add_substitute buffer lookup text =
  let size = string_length text in
  let rec name_end i =
    match if i < size then string_at text i else ' ' with
    | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> name_end (i + 1)
    | _ -> i
  in
  (* The index of the bracket that closes the one at [start], or -1. *)
  let matching start closer =
    let rec scan i depth =
      if i = size then -1
      else if string_at text i = closer then if depth = 0 then i else scan (i + 1) (depth - 1)
      else scan (i + 1) (depth + to_bit (string_at text i = string_at text start))
    in
    scan (start + 1) 0
  in
  let substitute start stop = add_string buffer (lookup (string_slice text start (stop - start))) in
  let rec copy i =
    if i < size then
      match (string_at text i, if i + 1 < size then string_at text (i + 1) else ' ') with
      | '\\', '$' -> add_char buffer '$'; copy (i + 2)
      | '$', (('(' | '{') as opener) ->
          let stop = matching (i + 1) (if opener = '(' then ')' else '}') in
          if stop < 0 then (add_char buffer '$'; copy (i + 1))
          else (substitute (i + 2) stop; copy (stop + 1))
      | '$', _ when name_end (i + 1) > i + 1 ->
          let stop = name_end (i + 1) in
          substitute (i + 1) stop;
          copy stop
      | c, _ -> add_char buffer c; copy (i + 1)
  in
  copy 0

(* Sequences, which see what is added while they are read. *)

let[@inline] indexed_seq element buffer =
  let rec from i () =
    if i < buffer.used then Seq.Cons (element i (bytes_at buffer.data i), from (i + 1)) else Seq.Nil
  in
  from 0

let to_seq buffer = indexed_seq (fun _ c -> c) buffer
let to_seqi buffer = indexed_seq (fun i c -> (i, c)) buffer
let add_seq buffer sequence = Seq.iter (fun c -> add_char buffer c) sequence

let of_seq sequence =
  let buffer = create 32 in
  add_seq buffer sequence;
  buffer

(* Encoded values *)

let[@inline] add_encoded size store buffer value =
  let at = claim buffer size in
  ignore (store buffer.data at value)

let add_utf_8_uchar buffer u =
  add_encoded (Uchar.utf_8_byte_length u) Bytes.set_utf_8_uchar buffer u

let add_utf_16be_uchar buffer u =
  add_encoded (Uchar.utf_16_byte_length u) Bytes.set_utf_16be_uchar buffer u

let add_utf_16le_uchar buffer u =
  add_encoded (Uchar.utf_16_byte_length u) Bytes.set_utf_16le_uchar buffer u

let add_int8 buffer n = add_encoded 1 Bytes.set_int8 buffer n
let add_uint8 buffer n = add_encoded 1 Bytes.set_uint8 buffer n
let add_int16_ne buffer n = add_encoded 2 Bytes.set_int16_ne buffer n
let add_int16_be buffer n = add_encoded 2 Bytes.set_int16_be buffer n
let add_int16_le buffer n = add_encoded 2 Bytes.set_int16_le buffer n
let add_uint16_ne buffer n = add_encoded 2 Bytes.set_uint16_ne buffer n
let add_uint16_be buffer n = add_encoded 2 Bytes.set_uint16_be buffer n
let add_uint16_le buffer n = add_encoded 2 Bytes.set_uint16_le buffer n
let add_int32_ne buffer n = add_encoded 4 Bytes.set_int32_ne buffer n
let add_int32_be buffer n = add_encoded 4 Bytes.set_int32_be buffer n
let add_int32_le buffer n = add_encoded 4 Bytes.set_int32_le buffer n
let add_int64_ne buffer n = add_encoded 8 Bytes.set_int64_ne buffer n
let add_int64_be buffer n = add_encoded 8 Bytes.set_int64_be buffer n
let add_int64_le buffer n = add_encoded 8 Bytes.set_int64_le buffer n
