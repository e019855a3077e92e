(* The process and the file system. *)

open CamlinternalRaw
module System = CamlinternalSystem

external opaque_identity : 'a -> 'a = "%opaque"

(* The platform *)

type backend_type = Native | Bytecode | Other of string
type extra_prefix = Plus | Tilde
type extra_info = extra_prefix * string
type ocaml_release_info = { major : int; minor : int; patchlevel : int; extra : extra_info option }

let backend_type = Native
let os_type = "Unix"
let unix = true
let win32 = false
let cygwin = false
let word_size = 64
let int_size = 63
let big_endian = false
let max_string_length = max_string_length
let max_array_length = max_array_length
let max_floatarray_length = max_array_length
let ocaml_version = "5.3.0"
let ocaml_release = { major = 5; minor = 3; patchlevel = 0; extra = None }
let development_version = false
let interactive = ref false
let runtime_variant () = ""
let runtime_parameters () = ""
let runtime_warnings = ref false
let enable_runtime_warnings enabled = runtime_warnings := enabled
let runtime_warnings_enabled () = !runtime_warnings

module Immediate64 = struct
  module type Non_immediate = sig type t end
  module type Immediate = sig type t [@@immediate] end

  module Make (Immediate : Immediate) (Non_immediate : Non_immediate) = struct
    type t = Immediate.t
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    let repr = Immediate
  end
end

(* The process *)

external argument_count : unit -> int = "%c long caml_argc()"
external argument : int -> int = "%c long caml_argv(long)"
external c_getenv : string -> int = "%c long getenv(value)"
external c_system : string -> int = "%c int system(value)"
external realpath : string -> int -> int = "%c long realpath(value, long)"
external clock : unit -> int = "%c long clock()"

let argv = Array.init (argument_count ()) (fun i -> System.string_at_address (argument i))

(* Takes over a string that libc allocated. *)
let adopt address =
  let text = System.string_at_address address in
  System.free address;
  text

let executable_name =
  let resolved path otherwise =
    match realpath (path ^ "\000") 0 with 0 -> otherwise | address -> adopt address
  in
  resolved argv.(0) (resolved "/proc/self/exe" argv.(0))

let getenv_opt name =
  match if System.has_nul name then 0 else c_getenv (name ^ "\000") with
  | 0 -> None
  | address -> Some (System.string_at_address address)

let getenv name = match getenv_opt name with Some value -> value | None -> raise Not_found
let time () = float (clock ()) /. 1e6

let command line =
  let invalid_argument = 22 in
  if System.has_nul line then System.fail_on_path line invalid_argument;
  let status = System.on_path c_system line in
  System.poll ();
  if status land 0x7F = 0 then status lsr 8 else 255

(* Files *)

external access : string -> int -> int = "%c int access(value, int)"
external statx : int -> string -> int -> int -> bytes -> int
  = "%c int statx(int, value, int, int, value)"
external unlink : string -> int = "%c int unlink(value)"
external c_rename : string -> string -> int = "%c int rename(value, value)"
external c_chdir : string -> int = "%c int chdir(value)"
external c_mkdir : string -> int -> int = "%c int mkdir(value, int)"
external c_rmdir : string -> int = "%c int rmdir(value)"
external c_getcwd : int -> int -> int = "%c long getcwd(long, long)"
external opendir : string -> int = "%c long opendir(value)"
external next_entry : int -> int = "%c long readdir(long)"
external closedir : int -> int = "%c int closedir(long)"

let file_exists path = (not (System.has_nul path)) && access (path ^ "\000") 0 = 0

(* statx, unlike stat, has one layout on every architecture. *)
let file_kind path =
  let current_directory = -100 and want_kind = 1 and mode_offset = 28 in
  let status = bytes_create 256 in
  ignore (System.on_path (fun name -> statx current_directory name 0 want_kind status) path);
  Bytes.get_uint16_ne status mode_offset land 0o170000

let is_directory path = file_kind path = 0o040000
let is_regular_file path = file_kind path = 0o100000
let remove path = ignore (System.on_path unlink path)
let chdir path = ignore (System.on_path c_chdir path)
let mkdir path permissions = ignore (System.on_path (fun name -> c_mkdir name permissions) path)
let rmdir path = ignore (System.on_path c_rmdir path)

let rename source target =
  let c_name path =
    if System.has_nul path then System.fail_on_path path System.no_such_file else path ^ "\000"
  in
  let source = c_name source in
  ignore (System.checked (c_rename source (c_name target)))

let getcwd () =
  match c_getcwd 0 0 with 0 -> System.fail_with_code (System.errno ()) | address -> adopt address

let readdir path =
  let name_offset = 19 in
  let directory = System.on_path (fun name -> match opendir name with 0 -> -1 | d -> d) path in
  let rec names () =
    match next_entry directory with
    | 0 -> ignore (closedir directory); []
    | entry -> (
        match System.string_at_address (entry + name_offset) with
        | "." | ".." -> names ()
        | name -> name :: names ())
  in
  Array.of_list (names ())

(* Signals *)

type signal_behavior = Signal_default | Signal_ignore | Signal_handle of (int -> unit)

exception Break

external c_signal : int -> int -> int = "%c long signal(int, long)"
external interrupt_calls : int -> bool -> int = "%c int siginterrupt(int, int)"

let sigabrt = -1
let sigalrm = -2
let sigfpe = -3
let sighup = -4
let sigill = -5
let sigint = -6
let sigkill = -7
let sigpipe = -8
let sigquit = -9
let sigsegv = -10
let sigterm = -11
let sigusr1 = -12
let sigusr2 = -13
let sigchld = -14
let sigcont = -15
let sigstop = -16
let sigtstp = -17
let sigttin = -18
let sigttou = -19
let sigvtalrm = -20
let sigprof = -21
let sigbus = -22
let sigpoll = -23
let sigsys = -24
let sigtrap = -25
let sigurg = -26
let sigxcpu = -27
let sigxfsz = -28

(* Linux's numbers for the signals above, in their order. *)
let system_numbers =
  [| 6; 14; 8; 1; 4; 2; 9; 13; 3; 11; 15; 10; 12; 17; 18; 19; 20; 21; 22; 26; 27; 7; 29; 31; 5; 23;
     24; 25 |]

let behaviors = Array.make 65 Signal_default

external recorder : unit -> int = "%c long caml_signal_recorder()"
external next_signal : unit -> int = "%c long caml_next_signal()"

let run_handler number =
  let id =
    match Array.find_index (( = ) number) system_numbers with Some i -> -i - 1 | None -> number
  in
  match behaviors.(number) with Signal_handle handler -> handler id | _ -> ()

let rec run_handlers () =
  match next_signal () with 0 -> () | number -> run_handler number; run_handlers ()

let signal id behavior =
  let number = if id < 0 && id >= sigxfsz then system_numbers.(-id - 1) else id in
  if number <= 0 || number >= Array.length behaviors then
    invalid_arg "Sys.signal: unavailable signal";
  let ignored = 1 in
  let action =
    match behavior with
    | Signal_default -> 0
    | Signal_ignore -> ignored
    | Signal_handle _ -> recorder ()
  in
  let was_ignored = System.checked (c_signal number action) = ignored in
  (* A read that waits must return, for the handler to run. *)
  ignore (interrupt_calls number true);
  CamlinternalPoll.signals := run_handlers;
  let previous = if was_ignored then Signal_ignore else behaviors.(number) in
  behaviors.(number) <- behavior;
  previous

let set_signal id behavior = ignore (signal id behavior)
let poll_actions () = System.poll ()

let catch_break enabled =
  set_signal sigint (if enabled then Signal_handle (fun _ -> raise Break) else Signal_default)
