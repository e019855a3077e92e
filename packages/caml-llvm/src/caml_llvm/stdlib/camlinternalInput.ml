(* Buffered input from a file descriptor. *)

open CamlinternalCore
open CamlinternalRaw
module System = CamlinternalSystem

external read : int -> bytes -> int -> int -> int = "%c long read(int, slice, long)"

type t = {
  mutable descriptor : int;  (* -1 once closed. *)
  mutable next : int;
  mutable stop : int;
  mutable fetched : int;
  buffer : bytes;
}

let capacity = 65536

let create descriptor =
  { descriptor; next = 0; stop = 0; fetched = 0; buffer = bytes_create capacity }

let stdin = create 0

(* Replaces a spent buffer. False at the end of the input. *)
let[@inline never] rec refill channel =
  let count = read channel.descriptor channel.buffer 0 capacity in
  if count < 0 && System.errno () = System.interrupted then (System.poll (); refill channel)
  else begin
    channel.stop <- System.checked count;
    channel.next <- 0;
    channel.fetched <- channel.fetched + count;
    count > 0
  end

let[@inline] has_more channel = channel.next < channel.stop || refill channel

let[@inline] take_char channel =
  if not (has_more channel) then raise End_of_file;
  let next = channel.next in
  channel.next <- next + 1;
  bytes_at channel.buffer next

let take_some channel target start count =
  if count > 0 && has_more channel then begin
    let part = min count (channel.stop - channel.next) in
    bytes_blit channel.buffer channel.next target start part;
    channel.next <- channel.next + part;
    part
  end
  else 0

let rec take_exactly channel target start count =
  if count > 0 then begin
    let part = take_some channel target start count in
    if part = 0 then raise End_of_file;
    take_exactly channel target (start + part) (count - part)
  end

(* The index of the next newline in the buffer, or its end. *)
let[@inline] line_end channel = CamlinternalWords.find channel.buffer channel.next channel.stop '\n'

(* Joins [pieces], which are in reverse order and [size] long in all. *)
let assemble pieces size =
  let whole = bytes_create size in
  let rec place stop = function
    | [] -> freeze whole
    | piece :: earlier ->
        let start = stop - bytes_length piece in
        bytes_blit piece 0 whole start (bytes_length piece);
        place start earlier
  in
  place size pieces

let take_line channel =
  let rec gather pieces size =
    if has_more channel then begin
      let stop = line_end channel in
      let piece = bytes_slice channel.buffer channel.next (stop - channel.next) in
      let complete = stop < channel.stop in
      channel.next <- stop + to_bit complete;
      if not complete then gather (piece :: pieces) (size + bytes_length piece)
      else if size = 0 then freeze piece
      else assemble (piece :: pieces) (size + bytes_length piece)
    end
    else if size = 0 then raise End_of_file
    else assemble pieces size
  in
  gather [] 0

let take_all channel =
  let rec gather pieces size =
    if has_more channel then begin
      let piece = bytes_slice channel.buffer channel.next (channel.stop - channel.next) in
      channel.next <- channel.stop;
      gather (piece :: pieces) (size + bytes_length piece)
    end
    else assemble pieces size
  in
  gather [] 0

(* [int_of_string (take_line channel)], mostly without making the line. *)
let take_int_line channel =
  let stop = line_end channel in
  let n =
    if stop = channel.stop then min_int
    else CamlinternalInteger.plain_decimal channel.buffer channel.next stop
  in
  if n = min_int then CamlinternalInteger.of_string (take_line channel)
  else begin
    channel.next <- stop + 1;
    n
  end

let close channel =
  let descriptor = channel.descriptor in
  channel.descriptor <- -1;
  channel.next <- channel.stop;
  if descriptor >= 0 then ignore (System.checked (System.close descriptor))

let seek channel position =
  ignore (System.checked (System.lseek channel.descriptor position System.from_start));
  channel.next <- channel.stop

let position channel =
  let offset = System.offset channel.descriptor in
  (if offset < 0 then channel.fetched - 1 else offset) - (channel.stop - channel.next)
