(* Exceptions as text, and backtraces as OCaml records them without debugging information. *)

open CamlinternalRaw
open CamlinternalMessage

type t = exn = ..

(* Backtraces *)

module Trail = CamlinternalTrail

type raw_backtrace_entry = int
type raw_backtrace = Trail.site array
type backtrace_slot = Trail.site
type raw_backtrace_slot = backtrace_slot

type location = Trail.location = {
  filename : string;
  line_number : int;
  start_char : int;
  end_char : int;
  end_line : int;
  end_col : int;
}

module Slot = struct
  type t = backtrace_slot

  let is_raise (slot : t) = slot.is_raise
  let is_inline (_ : t) = false
  let location (slot : t) = Some slot.location
  let name (slot : t) = Some slot.name

  let text position ({ name; is_raise; location = at; _ } : t) =
    let number = string_of_int in
    let verb =
      match (is_raise, position) with
      | true, 0 -> "Raised at "
      | true, _ -> "Re-raised at "
      | false, 0 -> "Raised by primitive operation at "
      | false, _ -> "Called from "
    in
    let lines =
      if at.line_number = at.end_line then "line " ^ number at.line_number
      else "lines " ^ number at.line_number ^ "-" ^ number at.end_line
    in
    verb ^ name ^ " in file \"" ^ at.filename ^ "\", " ^ lines ^ ", characters "
    ^ number at.start_char ^ "-" ^ number at.end_col

  let format position slot = Some (text position slot)
end

(* OCAMLRUNPARAM's last "b" or "b=1" turns recording on from the start. *)
let state =
  let setting name = Option.map (String.split_on_char ',') (Sys.getenv_opt name) in
  let apply option =
    if option <> "" && option.[0] = 'b' then Trail.state.is_recording <- option <> "b=0"
  in
  (match setting "OCAMLRUNPARAM" with None -> setting "CAMLRUNPARAM" | found -> found)
  |> Option.iter (List.iter apply);
  Trail.state

let record_backtrace enabled =
  if enabled <> state.is_recording then state.backtrace <- [||];
  state.is_recording <- enabled

let backtrace_status () = state.is_recording
let get_raw_backtrace () = if Trail.is_kept () then state.backtrace else [||]
let get_callstack count = Trail.callstack (Trail.current ()) None count
let raw_backtrace_length (backtrace : raw_backtrace) = array_length backtrace

let raw_backtrace_to_string backtrace =
  if Trail.is_kept () then
    String.concat "" (List.mapi (fun i slot -> Slot.text i slot ^ "\n") (Array.to_list backtrace))
  else ""

let get_backtrace () = raw_backtrace_to_string (get_raw_backtrace ())
let print_raw_backtrace channel backtrace = output_string channel (raw_backtrace_to_string backtrace)
let print_backtrace channel = print_raw_backtrace channel (get_raw_backtrace ())
let backtrace_slots backtrace = if array_length backtrace = 0 then None else Some (Array.copy backtrace)

(* The slots whose entries have been given out, by entry. *)
let known : backtrace_slot option array ref = ref [||]

let entry (slot : backtrace_slot) =
  if slot.id >= array_length !known then known := Array.append !known (Array.make (slot.id + 1) None);
  !known.(slot.id) <- Some slot;
  slot.id

let raw_backtrace_entries backtrace = Array.map entry backtrace
let backtrace_slots_of_raw_entry entry = Option.map (fun slot -> [| slot |]) !known.(entry)

let get_raw_backtrace_slot (backtrace : raw_backtrace) index =
  if index < 0 || index >= array_length backtrace then
    invalid_arg "Printexc.get_raw_backtrace_slot: index out of bounds";
  backtrace.(index)

let convert_raw_backtrace_slot slot = slot
let get_raw_backtrace_next_slot _ = None

external raise_with_backtrace : exn -> raw_backtrace -> 'a = "%raise_with_backtrace"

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

let default_uncaught_exception_handler e backtrace =
  announce "Fatal error: exception " e;
  if Trail.is_kept () then (print_raw_backtrace stderr backtrace; flush stderr)

let handler : (exn -> raw_backtrace -> unit) ref = ref default_uncaught_exception_handler

let report backtrace e =
  try !handler e backtrace
  with failure ->
    default_uncaught_exception_handler e backtrace;
    announce "Fatal error in uncaught exception handler: exception " failure

let uncaught e =
  CamlinternalExn.finish (fun e -> prerr_endline ("Fatal error: exception " ^ without_printers e)) e

let uncaught_with_hooks e =
  if Trail.is_kept () then Trail.caught (Trail.current ()) 0 e;
  CamlinternalExn.finish (report (get_raw_backtrace ())) e

let set_uncaught_exception_handler action = handler := action

let print f x = try f x with e -> announce "Uncaught exception: " e; raise e
let catch f x = try f x with e -> flush stdout; announce "Uncaught exception: " e; exit 2
