(* Buffered output to a file descriptor. *)

open CamlinternalCore
open CamlinternalRaw
module System = CamlinternalSystem

external write : int -> bytes -> int -> int -> int = "%c long caml_write(int, slice, long)"

type t = {
  mutable descriptor : int;  (* -1 once closed. *)
  mutable used : int;
  mutable limit : int;  (* 0 if closed or unbuffered, so that one test guards the quick way. *)
  mutable written : int;
  buffer : bytes;
}

let capacity = 65536

let create descriptor =
  { descriptor; used = 0; limit = capacity; written = 0; buffer = bytes_create capacity }

let stdout = create 1
let stderr = create 2

(* The other channels that are open, oldest first. *)
let files : t list ref = ref []

let open_file path flags permissions =
  let channel = create (System.open_file path flags permissions) in
  files := !files @ [ channel ];
  channel

let[@inline never] drain channel =
  while channel.used > 0 do
    let count = write channel.descriptor channel.buffer 0 channel.used in
    if count >= 0 then begin
      channel.used <- channel.used - count;
      channel.written <- channel.written + count;
      bytes_blit channel.buffer count channel.buffer 0 channel.used
    end
    else if System.errno () <> System.interrupted then System.fail_with_code (System.errno ())
  done

let[@inline] flush channel = if channel.used > 0 then drain channel

let[@inline never] put_slice channel source start count =
  if channel.descriptor < 0 && count > 0 then System.fail_with_code System.bad_descriptor;
  let next = ref start and stop = start + count in
  while !next < stop do
    let part = min (stop - !next) (capacity - channel.used) in
    bytes_blit source !next channel.buffer channel.used part;
    channel.used <- channel.used + part;
    next := !next + part;
    if channel.used >= channel.limit then drain channel
  done

let put_string channel text =
  let used = channel.used and count = string_length text in
  if used + count + CamlinternalWords.slack < channel.limit then begin
    CamlinternalWords.append text channel.buffer used;
    channel.used <- used + count
  end
  else put_slice channel (thaw text) 0 count

let[@inline never] put_char_slowly channel c =
  let single = bytes_create 1 in
  bytes_put single 0 c;
  put_slice channel single 0 1

let put_char channel c =
  let used = channel.used in
  if used < channel.limit then begin
    bytes_put channel.buffer used c;
    channel.used <- used + 1
  end
  else put_char_slowly channel c

let put_int channel n =
  if channel.used + CamlinternalInteger.longest_decimal < channel.limit then begin
    let stop = channel.used + CamlinternalInteger.decimal_length n in
    CamlinternalInteger.write_decimal channel.buffer stop n;
    channel.used <- stop
  end
  else put_string channel (CamlinternalInteger.to_string n)

let flush_quietly channel = try drain channel with Sys_error _ -> ()

let flush_all () =
  let rec each = function
    | [] -> ()
    | channel :: rest -> flush_quietly channel; each rest
  in
  each (stdout :: stderr :: !files)

(* Closes the descriptor, and forgets what is not yet written. *)
let release channel =
  let rec others = function
    | [] -> []
    | first :: rest -> if first == channel then rest else first :: others rest
  in
  let descriptor = channel.descriptor in
  channel.descriptor <- -1;
  channel.used <- 0;
  channel.limit <- 0;
  files := others !files;
  if descriptor >= 0 then ignore (System.checked (System.close descriptor))

let seek channel position =
  flush channel;
  ignore (System.checked (System.lseek channel.descriptor position System.from_start))

let position channel =
  let offset = System.offset channel.descriptor in
  (if offset < 0 then channel.written - 1 else offset) + channel.used

let set_buffered channel buffered =
  if channel.descriptor >= 0 then channel.limit <- (if buffered then capacity else 0);
  if not buffered then flush channel
