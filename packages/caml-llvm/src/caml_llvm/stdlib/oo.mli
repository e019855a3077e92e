(* Operations on any object. *)

val copy : (< .. > as 'a) -> 'a
external id : < .. > -> int = "%field1"
