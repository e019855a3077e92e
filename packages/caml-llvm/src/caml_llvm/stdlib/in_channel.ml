(* Input channels, with options where Stdlib raises End_of_file. *)

module Input = CamlinternalInput

type t = in_channel

type open_flag = Stdlib.open_flag =
  | Open_rdonly
  | Open_wronly
  | Open_append
  | Open_creat
  | Open_trunc
  | Open_excl
  | Open_binary
  | Open_text
  | Open_nonblock

external inside : t -> Input.t = "%identity"

let stdin = stdin
let open_bin = open_in_bin
let open_text = open_in
let open_gen = open_in_gen
let close = close_in
let close_noerr = close_in_noerr
let closing channel f = Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> f channel)
let with_open_bin path f = closing (open_bin path) f
let with_open_text = with_open_bin
let with_open_gen flags permissions path f = closing (open_gen flags permissions path) f
let seek = LargeFile.seek_in
let pos = LargeFile.pos_in
let length = LargeFile.in_channel_length
let set_binary_mode = set_binary_mode_in
let is_binary_mode _ = true
let isatty channel = CamlinternalSystem.isatty (inside channel).descriptor = 1

(* Reading *)

let[@inline] unless_ended read channel =
  if Input.has_more (inside channel) then Some (read channel) else None

let input_char channel = unless_ended input_char channel
let input_byte channel = unless_ended input_byte channel
let input_line channel = unless_ended input_line channel
let input = input

let really_input channel target start count =
  try Some (really_input channel target start count) with End_of_file -> None

let really_input_string channel count =
  try Some (really_input_string channel count) with End_of_file -> None

let input_all channel = Input.take_all (inside channel)

let rec fold_lines f total channel =
  match input_line channel with Some line -> fold_lines f (f total line) channel | None -> total

let[@tail_mod_cons] rec input_lines channel =
  match input_line channel with Some line -> line :: input_lines channel | None -> []

let input_bigarray channel target start count =
  let data, start = CamlinternalBigarray.byte_range "input_bigarray" target start count in
  input channel data start count

let really_input_bigarray channel target start count =
  let data, start = CamlinternalBigarray.byte_range "really_input_bigarray" target start count in
  really_input channel data start count
