(* Exceptions as text, and the end of a program that lets one escape. *)

open Stdlib
open CamlinternalRaw
open CamlinternalMessage

let object_tag = 248
let string_tag = 252
let has_arguments (e : exn) = tag_of e <> object_tag
let constructor (e : exn) : exn = if has_arguments e then field_of e 0 else e
let name e : string = field_of (constructor e) 0

(* [show] gives the text of an argument that is not an integer. *)
let spell_out show e =
  let rec arguments (block : exn) i =
    let value : exn = field_of block i in
    let text = if is_int value then string_of_int (cast value) else show value in
    if i + 1 = size_of block then text ^ ")" else text ^ ", " ^ arguments block (i + 1)
  in
  match e with
  | Match_failure place | Assert_failure place | Undefined_recursive_module place ->
      name e ^ "(" ^ arguments (cast place) 0
  | _ -> if has_arguments e then name e ^ "(" ^ arguments e 1 else name e

(* An unhandled effect is shown like an exception. Its name spares programs a link to Effect. *)
let describe show e =
  if name e = "Stdlib.Effect.Unhandled" then name e ^ "(" ^ spell_out show (field_of e 1) ^ ")"
  else spell_out show e

let report_plainly e =
  let show value = if tag_of value = string_tag then "\"" ^ cast value ^ "\"" else "_" in
  prerr_string ("Fatal error: exception " ^ describe show e ^ "\n")

(* Printexc puts a fuller report here, in programs that use it. *)
let report = ref report_plainly

let uncaught e =
  (try do_at_exit () with _ -> ());
  (try !report e; flush_all () with _ -> ());
  cast (CamlinternalSystem.exit 2)
