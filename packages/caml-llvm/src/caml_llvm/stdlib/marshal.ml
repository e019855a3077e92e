(* Values as bytes. Functions can't be among them. *)

module Format = CamlinternalMarshal

type extern_flags = No_sharing | Closures | Compat_32

let to_string value flags =
  let sharing = not (List.mem No_sharing flags) and narrow = List.mem Compat_32 flags in
  Format.encode ~sharing ~narrow (CamlinternalRaw.cast value)

let to_bytes value flags = Bytes.unsafe_of_string (to_string value flags)
let to_channel channel value flags = output_string channel (to_string value flags)

let to_buffer target start room value flags =
  if not (CamlinternalCore.within (Bytes.length target) start room) then
    invalid_arg "Marshal.to_buffer: substring out of bounds";
  let text = to_string value flags in
  if String.length text > room then failwith "Marshal.to_buffer: buffer overflow";
  String.blit text 0 target start (String.length text);
  String.length text

let header_size = 16

let total_size data start =
  if not (CamlinternalCore.within (Bytes.length data) start header_size) then
    invalid_arg "Marshal.data_size";
  Format.heading_size + Format.body_size "Marshal.data_size" data start

let data_size data start = total_size data start - header_size
let from_channel = input_value

let from_bytes data start =
  let holds size = CamlinternalCore.within (Bytes.length data) start size in
  if not (holds header_size && holds (total_size data start)) then invalid_arg "Marshal.from_bytes";
  let stop = start + total_size data start in
  CamlinternalRaw.cast
    (Format.decode data (start + Format.heading_size) stop (Format.shared_count data start))

let from_string text start = from_bytes (Bytes.unsafe_of_string text) start
