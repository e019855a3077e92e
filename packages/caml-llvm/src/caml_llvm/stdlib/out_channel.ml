(* Output channels. *)

type t = out_channel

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

external inside : t -> CamlinternalOutput.t = "%identity"

let stdout = stdout
let stderr = stderr
let open_bin = open_out_bin
let open_text = open_out
let open_gen = open_out_gen
let close = close_out
let close_noerr = close_out_noerr
let closing channel f = Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> f channel)
let with_open_bin path f = closing (open_bin path) f
let with_open_text = with_open_bin
let with_open_gen flags permissions path f = closing (open_gen flags permissions path) f
let seek = LargeFile.seek_out
let pos = LargeFile.pos_out
let length = LargeFile.out_channel_length
let set_binary_mode = set_binary_mode_out
let is_binary_mode _ = true
let set_buffered channel buffered = CamlinternalOutput.set_buffered (inside channel) buffered
let is_buffered channel = (inside channel).limit > 0
let isatty channel = CamlinternalSystem.isatty (inside channel).descriptor = 1

(* Writing *)

let output_char = output_char
let output_byte = output_byte
let output_string = output_string
let output_bytes = output_bytes
let output = output
let output_substring = output_substring
let flush = flush
let flush_all = flush_all

let output_bigarray channel source start count =
  let data, start = CamlinternalBigarray.byte_range "output_bigarray" source start count in
  output channel data start count
