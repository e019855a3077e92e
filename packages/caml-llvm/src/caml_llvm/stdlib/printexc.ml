(* Exceptions as text. No backtrace is ever recorded, as in OCaml without debugging information. *)

open CamlinternalRaw
open CamlinternalMessage

type t = exn = ..

(* Backtraces *)

type raw_backtrace_entry = int
type raw_backtrace = raw_backtrace_entry array
type backtrace_slot = |
type raw_backtrace_slot = backtrace_slot

type location = {
  filename : string;
  line_number : int;
  start_char : int;
  end_char : int;
  end_line : int;
  end_col : int;
}

module Slot = struct
  type t = backtrace_slot

  let absurd : t -> 'a = function _ -> .
  let is_raise = absurd
  let is_inline = absurd
  let location = absurd
  let name = absurd
  let format _ = absurd
end

let recording = ref false
let record_backtrace enabled = recording := enabled
let backtrace_status () = !recording
let get_raw_backtrace () = [||]
let get_callstack _ = [||]
let raw_backtrace_entries backtrace = backtrace
let raw_backtrace_length = array_length
let raw_backtrace_to_string _ = ""
let get_backtrace () = ""
let print_raw_backtrace _ _ = ()
let print_backtrace _ = ()
let backtrace_slots _ = None
let backtrace_slots_of_raw_entry _ = None
let get_raw_backtrace_slot _ _ = invalid_arg "Printexc.get_raw_backtrace_slot: index out of bounds"
let convert_raw_backtrace_slot = Slot.absurd
let get_raw_backtrace_next_slot = Slot.absurd
let raise_with_backtrace e _ = raise e

(* Text *)

let exn_slot_name = CamlinternalExn.name
let exn_slot_id e : int = field_of (CamlinternalExn.constructor e) 1

let argument value =
  if tag_of value = CamlinternalExn.string_tag then CamlinternalConvert.quoted '"' (cast value)
  (* This is [string_of_float] without its fast paths, which take long to compile. *)
  else if is_float value then CamlinternalFloat.(as_literal (by_libc 'g' 12 (cast value)))
  else "_"

let spell_out e = CamlinternalExn.spell_out argument e
let string_of_extension_constructor (value : Obj.t) = spell_out (cast value)

let located (file, line, column) span problem =
  let number = string_of_int in
  "File \"" ^ file ^ "\", line " ^ number line ^ ", characters " ^ number column ^ "-"
  ^ number (column + span) ^ ": " ^ problem

let to_string_default = function
  | Out_of_memory -> "Out of memory"
  | Stack_overflow -> "Stack overflow"
  | Match_failure place -> located place 5 "Pattern matching failed"
  | Assert_failure place -> located place 6 "Assertion failed"
  | Undefined_recursive_module place -> located place 6 "Undefined recursive module"
  (* Going by the name spares programs a link to Effect. *)
  | e when exn_slot_name e = "Stdlib.Effect.Unhandled" ->
      exn_slot_name e ^ "(" ^ spell_out (field_of e 1) ^ ")"
  | e -> spell_out e

(* Calling an unknown function under a handler of all exceptions slows every closure in a program,
   so only [register_printer] and [uncaught_with_hooks] lead to that. *)
let registered : (exn -> string option) ref = ref (fun _ -> None)

let register_printer printer =
  let older = !registered in
  registered := fun e -> match printer e with None | (exception _) -> older e | text -> text

let finally_raised = "Fun.Finally_raised: "

let rec use_printers e =
  match (!registered e, e) with
  | None, Fun.Finally_raised inner -> Some (finally_raised ^ to_string inner)
  | text, _ -> text

and to_string e = match use_printers e with Some text -> text | None -> to_string_default e

let rec without_printers = function
  | Fun.Finally_raised inner -> finally_raised ^ without_printers inner
  | e -> to_string_default e

(* Reports *)

let announce heading e = prerr_endline (heading ^ to_string e)
let default_uncaught_exception_handler e _ = announce "Fatal error: exception " e
let handler : (exn -> raw_backtrace -> unit) ref = ref default_uncaught_exception_handler

let report e =
  try !handler e [||]
  with failure ->
    default_uncaught_exception_handler e [||];
    announce "Fatal error in uncaught exception handler: exception " failure

let uncaught e =
  CamlinternalExn.finish (fun e -> prerr_endline ("Fatal error: exception " ^ without_printers e)) e

let uncaught_with_hooks e = CamlinternalExn.finish report e
let set_uncaught_exception_handler action = handler := action

let print f x = try f x with e -> announce "Uncaught exception: " e; raise e
let catch f x = try f x with e -> flush stdout; announce "Uncaught exception: " e; exit 2
