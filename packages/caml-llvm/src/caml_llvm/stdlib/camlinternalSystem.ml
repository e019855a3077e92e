(* The passage to libc: its strings and its errors. Numbers are Linux's. *)

open CamlinternalCore
open CamlinternalRaw
open CamlinternalMessage

external errno : unit -> int = "%c int caml_errno()"
external strerror : int -> int = "%c long strerror(int)"
external strlen : int -> int = "%c long strlen(long)"
external copy_in : bytes -> int -> int -> int = "%c long memcpy(value, long, long)"
external free : int -> unit = "%c void free(long)"
external c_open : string -> int -> int -> int = "%c int open(value, int, ..., int)"
external close : int -> int = "%c int close(int)"
external lseek : int -> int -> int -> int = "%c long lseek(int, long, int)"
external isatty : int -> int = "%c int isatty(int)"
external getentropy : bytes -> int -> int = "%c int getentropy(value, long)"
external exit : int -> unit = "%c void caml_exit(int)"

(* Runs the handlers of the signals that have arrived. *)
external poll : unit -> unit = "%poll"

let no_such_file = 2
let interrupted = 4
let bad_descriptor = 9
let would_block = 11
let from_start = 0
let from_here = 1
let from_end = 2

let string_at_address address =
  let count = strlen address in
  let text = bytes_create count in
  ignore (copy_in text address count);
  freeze text

let[@inline never] fail_with_code code =
  if code = would_block then raise Sys_blocked_io
  else raise (Sys_error (string_at_address (strerror code)))

let[@inline never] fail_on_path path code =
  raise (Sys_error (path ^ ": " ^ string_at_address (strerror code)))

let checked result = if result < 0 then fail_with_code (errno ()) else result

let has_nul text =
  CamlinternalWords.find (thaw text) 0 (string_length text) '\000' < string_length text

(* Calls [action] on [path] as a C string. A negative result is a failure. *)
let on_path action path =
  if has_nul path then fail_on_path path no_such_file;
  let result = action (path ^ "\000") in
  if result < 0 then fail_on_path path (errno ()) else result

let open_file path flags permissions =
  let close_on_exec = 0o2000000 in
  on_path (fun name -> c_open name (flags lor close_on_exec) permissions) path

let file_size descriptor =
  let here = checked (lseek descriptor 0 from_here) in
  let size = checked (lseek descriptor 0 from_end) in
  ignore (checked (lseek descriptor here from_start));
  size

(* Where a descriptor stands, or -1 if it can't seek. *)
let offset descriptor = lseek descriptor 0 from_here

let entropy () =
  let noise = bytes_create 8 in
  ignore (checked (getentropy noise 8));
  of_word (bytes_word noise 0)
