(* The growing storage behind Buffer and sprintf. *)

open CamlinternalCore
open CamlinternalRaw

type t = { mutable data : bytes; mutable used : int; mutable capacity : int; initial : int }

let storage capacity = bytes_create (capacity + CamlinternalWords.slack)

let create wanted =
  let capacity = max 1 (min wanted max_string_length) in
  { data = storage capacity; used = 0; capacity; initial = capacity }

let[@inline never] grow buffer extra =
  if extra > max_string_length - buffer.used then failwith "Buffer.add: cannot grow buffer";
  let capacity = max (buffer.used + extra) ((2 * buffer.capacity) + 16) in
  let data = storage capacity in
  bytes_blit buffer.data 0 data 0 buffer.used;
  buffer.data <- data;
  buffer.capacity <- capacity

(* Takes the next [count] bytes, and gives their index. Read [data] only afterwards. *)
let[@inline] claim buffer count =
  let start = buffer.used in
  if count > buffer.capacity - start then grow buffer count;
  buffer.used <- start + count;
  start

let[@inline] add_char buffer c =
  let at = claim buffer 1 in
  bytes_put buffer.data at c

let add_slice buffer source start count =
  let at = claim buffer count in
  bytes_blit source start buffer.data at count

let add_string buffer text =
  let at = claim buffer (string_length text) in
  CamlinternalWords.append text buffer.data at

let add_int buffer n =
  ignore (claim buffer (CamlinternalInteger.decimal_length n));
  CamlinternalInteger.write_decimal buffer.data buffer.used n

let contents buffer = freeze (bytes_slice buffer.data 0 buffer.used)
