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

let[@inline] finish report e =
  (try do_at_exit () with _ -> ());
  (try report e with _ -> ());
  cast (CamlinternalSystem.exit 2)

(* Where OCaml would link Printexc, that module's fuller report is used instead. *)
let uncaught e =
  let show value = if tag_of value = string_tag then "\"" ^ cast value ^ "\"" else "_" in
  finish (fun e -> prerr_endline ("Fatal error: exception " ^ spell_out show e)) e
