(* Operations on any object. Field 1 of an object is its id. *)

external duplicate : 'a -> 'a = "%ir.obj_dup"
external fresh_id : unit -> int = "%ir.fresh_id"
external set_id : 'a -> int -> unit = "%setfield1"
external id : < .. > -> int = "%field1"

let copy (original : < .. > as 'a) : 'a =
  let twin = duplicate original in
  set_id twin (fresh_id ());
  twin
