(* Values without their types. *)

type t
type raw_data = nativeint
external repr : 'a -> t = "%identity"
external obj : t -> 'a = "%identity"
external magic : 'a -> 'b = "%identity"
val is_block : t -> bool
external is_int : t -> bool = "%obj_is_int"
external tag : t -> int = "%ir.obj_tag"
val size : t -> int
val reachable_words : t -> int
external field : t -> int -> t = "%ir.any_array_get"
external set_field : t -> int -> t -> unit = "%ir.any_array_set"
external double_field : t -> int -> float = "%ir.float_array_get"
external set_double_field : t -> int -> float -> unit = "%ir.float_array_set"
val new_block : int -> int -> t
external dup : t -> t = "%ir.obj_dup"
val with_tag : int -> t -> t
val first_non_constant_constructor_tag : int
val last_non_constant_constructor_tag : int
val forcing_tag : int
val cont_tag : int
val lazy_tag : int
val closure_tag : int
val object_tag : int
val infix_tag : int
val forward_tag : int
val no_scan_tag : int
val abstract_tag : int
val string_tag : int
val double_tag : int
val double_array_tag : int
val custom_tag : int
val int_tag : int
val out_of_heap_tag : int
val unaligned_tag : int

module Extension_constructor :
  sig
    type t = extension_constructor
    val of_val : 'a -> t
    val name : t -> string
    val id : t -> int
  end
