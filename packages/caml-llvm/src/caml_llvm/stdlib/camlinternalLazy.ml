(* Forcing. A suspension is a block of one field: its thunk, and later its value. *)

open Stdlib
open CamlinternalRaw

type 'a t = 'a lazy_t

exception Undefined

type any
type cell = { mutable held : any }

external cell : 'a t -> cell = "%identity"
external tag_of : 'a t -> int = "%ir.current_tag"
external set_tag : 'a t -> int -> unit = "%ir.set_tag"
external new_block : int -> int -> 'a t = "%ir.obj_block"

let forcing_tag = 244
let lazy_tag = 246
let forward_tag = 250

let[@inline] settle suspension tag contents =
  (cell suspension).held <- cast contents;
  set_tag suspension tag

let[@inline never] run (suspension : 'a t) : 'a =
  if tag_of suspension = forcing_tag then raise Undefined;
  let thunk : unit -> 'a = cast (cell suspension).held in
  settle suspension forcing_tag ();
  match thunk () with
  | value -> settle suspension forward_tag value; value
  | exception e -> settle suspension lazy_tag (fun () -> raise e); raise e

let[@inline] is_forced (suspension : 'a t) = tag_of suspension = forward_tag

let[@inline] force (suspension : 'a t) : 'a =
  if is_forced suspension then cast (cell suspension).held else run suspension

let of_value (value : 'a) : 'a t =
  let suspension = new_block forward_tag 1 in
  (cell suspension).held <- cast value;
  suspension
