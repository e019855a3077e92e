(* The module that every program starts with open. *)

include CamlinternalCore
open CamlinternalRaw
module Output = CamlinternalOutput
module Input = CamlinternalInput
module System = CamlinternalSystem

exception Exit
exception Match_failure = Match_failure
exception Assert_failure = Assert_failure
exception Invalid_argument = Invalid_argument
exception Failure = Failure
exception Not_found = Not_found
exception Out_of_memory = Out_of_memory
exception Stack_overflow = Stack_overflow
exception Sys_error = Sys_error
exception End_of_file = End_of_file
exception Division_by_zero = Division_by_zero
exception Sys_blocked_io = Sys_blocked_io
exception Undefined_recursive_module = Undefined_recursive_module

type ('a, 'b) result = Ok of 'a | Error of 'b

external __LOC__ : string = "%loc_LOC"
external __FILE__ : string = "%loc_FILE"
external __LINE__ : int = "%loc_LINE"
external __MODULE__ : string = "%loc_MODULE"
external __POS__ : string * int * int * int = "%loc_POS"
external __FUNCTION__ : string = "%loc_FUNCTION"
external __LOC_OF__ : 'a -> string * 'a = "%loc_LOC"
external __LINE_OF__ : 'a -> int * 'a = "%loc_LINE"
external __POS_OF__ : 'a -> (string * int * int * int) * 'a = "%loc_POS"

(* Floats *)

external sqrt : float -> float = "%ir.float_sqrt"
external ceil : float -> float = "%ir.float_ceil"
external floor : float -> float = "%ir.float_floor"
external copysign : float -> float -> float = "%ir.float_copysign"
external ( ** ) : float -> float -> float = "%c pure double pow(double, double)"
external atan2 : float -> float -> float = "%c pure double atan2(double, double)"
external hypot : float -> float -> float = "%c pure double hypot(double, double)"
external mod_float : float -> float -> float = "%c pure double fmod(double, double)"
external ldexp : float -> int -> float = "%c pure double ldexp(double, int)"
external exp : float -> float = "%c pure double exp(double)"
external expm1 : float -> float = "%c pure double expm1(double)"
external log : float -> float = "%c pure double log(double)"
external log10 : float -> float = "%c pure double log10(double)"
external log1p : float -> float = "%c pure double log1p(double)"
external cos : float -> float = "%c pure double cos(double)"
external sin : float -> float = "%c pure double sin(double)"
external tan : float -> float = "%c pure double tan(double)"
external acos : float -> float = "%c pure double acos(double)"
external asin : float -> float = "%c pure double asin(double)"
external atan : float -> float = "%c pure double atan(double)"
external cosh : float -> float = "%c pure double cosh(double)"
external sinh : float -> float = "%c pure double sinh(double)"
external tanh : float -> float = "%c pure double tanh(double)"
external acosh : float -> float = "%c pure double acosh(double)"
external asinh : float -> float = "%c pure double asinh(double)"
external atanh : float -> float = "%c pure double atanh(double)"
external c_frexp : float -> bytes -> float = "%c double frexp(double, value)"
external read_c_int : bytes -> int -> int32 = "%ir.bytes_get32"
external int_of_int32 : int32 -> int = "%int32_to_int"
external round_to_zero : float -> float = "%ir.float_trunc"

let nan = float_of_bits 0x7FF8_0000_0000_0001L

let frexp x =
  let exponent = bytes_create 4 in
  let fraction = c_frexp x exponent in
  (fraction, int_of_int32 (read_c_int exponent 0))

let modf x =
  let whole = round_to_zero x in
  (copysign (if whole = x then 0. else x -. whole) x, whole)

type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

let classify_float x =
  let size = abs_float x in
  if size >= min_float then if size = infinity then FP_infinite else FP_normal
  else if size > 0. then FP_subnormal
  else if size = 0. then FP_zero
  else FP_nan

(* Conversions *)

let[@inline] char_of_int n = if n lsr 8 = 0 then to_char n else invalid_arg "char_of_int"
let string_of_bool b = if b then "true" else "false"
let bool_of_string_opt = function "true" -> Some true | "false" -> Some false | _ -> None

let bool_of_string text =
  match bool_of_string_opt text with
  | Some b -> b
  | None -> invalid_arg "bool_of_string"

let string_of_int = CamlinternalInteger.to_string
let int_of_string = CamlinternalInteger.of_string
let int_of_string_opt text = CamlinternalInteger.attempt int_of_string text
let string_of_float = CamlinternalFloat.to_string
let float_of_string = CamlinternalFloat.of_string
let float_of_string_opt text = CamlinternalInteger.attempt float_of_string text
let valid_float_lexem = CamlinternalFloat.as_literal

(* Opening files *)

type in_channel = Input.t
type out_channel = Output.t

let stdin = Input.stdin
let stdout = Output.stdout
let stderr = Output.stderr

type open_flag =
  | Open_rdonly
  | Open_wronly
  | Open_append
  | Open_creat
  | Open_trunc
  | Open_excl
  | Open_binary
  | Open_text
  | Open_nonblock

let rec flag_bits = function
  | [] -> 0
  | flag :: rest ->
      flag_bits rest
      lor match flag with
          | Open_rdonly | Open_binary | Open_text -> 0
          | Open_wronly -> 0o1
          | Open_append -> 0o2001
          | Open_creat -> 0o100
          | Open_trunc -> 0o1000
          | Open_excl -> 0o200
          | Open_nonblock -> 0o4000

let open_out_gen flags permissions path = Output.open_file path (flag_bits flags) permissions
let open_out path = open_out_gen [ Open_wronly; Open_creat; Open_trunc ] 0o666 path
let open_out_bin = open_out

let open_in_gen flags permissions path =
  Input.create (System.open_file path (flag_bits flags) permissions)

let open_in path = Input.create (System.open_file path 0 0)
let open_in_bin = open_in

(* Output *)

let flush = Output.flush
let flush_all = Output.flush_all
let output_char = Output.put_char
let output_string = Output.put_string
let output_bytes channel data = output_string channel (freeze data)
let output_byte channel n = output_char channel (to_char (n land 255))

let output_part caller channel data start count =
  if not (within (bytes_length data) start count) then invalid_arg caller;
  Output.put_slice channel data start count

let output channel data start count = output_part "output" channel data start count

let output_substring channel text start count =
  output_part "output_substring" channel (thaw text) start count

let output_binary_int channel n =
  for place = 3 downto 0 do
    output_byte channel (n asr (8 * place))
  done

let output_value channel value =
  output_string channel (CamlinternalMarshal.encode ~sharing:true ~narrow:false (cast value))

let seek_out = Output.seek
let pos_out = Output.position
let out_channel_length (channel : out_channel) = System.file_size channel.descriptor
let set_binary_mode_out (_ : out_channel) (_ : bool) = ()
let close_out channel = flush channel; Output.release channel

let close_out_noerr channel =
  (try flush channel with _ -> ());
  try Output.release channel with _ -> ()

(* Input *)

let input_char = Input.take_char
let input_byte channel = int_of_char (input_char channel)
let input_line = Input.take_line
let unsafe_really_input = Input.take_exactly

let input channel target start count =
  if not (within (bytes_length target) start count) then invalid_arg "input";
  Input.take_some channel target start count

let really_input channel target start count =
  if not (within (bytes_length target) start count) then invalid_arg "really_input";
  Input.take_exactly channel target start count

let really_input_string channel count =
  if count < 0 || count > max_string_length then invalid_arg "Bytes.create";
  let text = bytes_create count in
  Input.take_exactly channel text 0 count;
  freeze text

let input_binary_int channel =
  let n = ref ((input_byte channel lxor 128) - 128) in
  for _ = 1 to 3 do
    n := (!n lsl 8) lor input_byte channel
  done;
  !n

let input_value channel = CamlinternalMarshal.input channel
let seek_in = Input.seek
let pos_in = Input.position
let in_channel_length (channel : in_channel) = System.file_size channel.descriptor
let set_binary_mode_in (_ : in_channel) (_ : bool) = ()
let close_in = Input.close
let close_in_noerr channel = try close_in channel with _ -> ()

module LargeFile = struct
  let seek_out channel position = seek_out channel (of_word position)
  let pos_out channel = word (pos_out channel)
  let out_channel_length channel = word (out_channel_length channel)
  let seek_in channel position = seek_in channel (of_word position)
  let pos_in channel = word (pos_in channel)
  let in_channel_length channel = word (in_channel_length channel)
end

(* The standard channels *)

let end_line channel = output_char channel '\n'; flush channel
let print_char c = output_char stdout c
let print_string text = output_string stdout text
let print_bytes data = output_bytes stdout data
let print_int n = Output.put_int stdout n
let print_float x = print_string (string_of_float x)
let print_endline text = print_string text; end_line stdout
let print_newline () = end_line stdout
let prerr_char c = output_char stderr c
let prerr_string text = output_string stderr text
let prerr_bytes data = output_bytes stderr data
let prerr_int n = Output.put_int stderr n
let prerr_float x = prerr_string (string_of_float x)
let prerr_endline text = prerr_string text; end_line stderr
let prerr_newline () = end_line stderr
let read_line () = flush stdout; input_line stdin
let read_int () = flush stdout; Input.take_int_line stdin
let read_int_opt () = int_of_string_opt (read_line ())
let read_float () = float_of_string (read_line ())
let read_float_opt () = float_of_string_opt (read_line ())

(* Format strings *)

type ('a, 'b, 'c, 'd, 'e, 'f) format6 = ('a, 'b, 'c, 'd, 'e, 'f) CamlinternalFormatBasics.format6
type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6
type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4

external format_of_string : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6
  = "%identity"

let string_of_format = CamlinternalFormatBasics.text

let ( ^^ ) first second =
  CamlinternalFormatBasics.of_text (string_of_format first ^ "%," ^ string_of_format second)

(* Ending the program *)

let exit_actions : (unit -> unit) list ref = ref []

(* Each action is taken off before it runs, so that it runs once even if it calls [exit]. *)
let rec run_exit_actions () =
  match !exit_actions with
  | [] -> flush_all ()
  | action :: rest ->
      exit_actions := rest;
      action ();
      run_exit_actions ()

(* Set only by [at_exit]. In other programs no handler then surrounds a call of an unknown
   closure, which spares every closure the checks for exceptions. *)
let on_exit = ref flush_all
let do_at_exit () = !on_exit ()

let at_exit action =
  exit_actions := action :: !exit_actions;
  on_exit := run_exit_actions

let exit status =
  do_at_exit ();
  cast (System.exit status)
