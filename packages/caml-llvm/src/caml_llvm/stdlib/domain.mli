(* What a program can ask of its only domain. *)

type id = private int

val self : unit -> id
val self_index : unit -> int
val is_main_domain : unit -> bool
val recommended_domain_count : unit -> int
val cpu_relax : unit -> unit
val at_exit : (unit -> unit) -> unit

module DLS : sig
  type 'a key

  val new_key : ?split_from_parent:('a -> 'a) -> (unit -> 'a) -> 'a key
  val get : 'a key -> 'a
  val set : 'a key -> 'a -> unit
end
