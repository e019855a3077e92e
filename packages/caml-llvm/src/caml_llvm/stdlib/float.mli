(* Floating-point numbers. *)

val zero : float
val one : float
val minus_one : float
external neg : float -> float = "%negfloat"
external add : float -> float -> float = "%addfloat"
external sub : float -> float -> float = "%subfloat"
external mul : float -> float -> float = "%mulfloat"
external div : float -> float -> float = "%divfloat"
val fma : float -> float -> float -> float
val rem : float -> float -> float
val succ : float -> float
val pred : float -> float
external abs : float -> float = "%absfloat"
val infinity : float
val neg_infinity : float
val nan : float
val signaling_nan : float
val quiet_nan : float
val pi : float
val max_float : float
val min_float : float
val epsilon : float
val is_finite : float -> bool
val is_infinite : float -> bool
val is_nan : float -> bool
val is_integer : float -> bool
external of_int : int -> float = "%floatofint"
external to_int : float -> int = "%intoffloat"
val of_string : string -> float
val of_string_opt : string -> float option
val to_string : float -> string

type fpclass = Stdlib.fpclass =
  | FP_normal
  | FP_subnormal
  | FP_zero
  | FP_infinite
  | FP_nan

val classify_float : float -> fpclass
val pow : float -> float -> float
val sqrt : float -> float
val cbrt : float -> float
val exp : float -> float
val exp2 : float -> float
val log : float -> float
val log10 : float -> float
val log2 : float -> float
val expm1 : float -> float
val log1p : float -> float
val cos : float -> float
val sin : float -> float
val tan : float -> float
val acos : float -> float
val asin : float -> float
val atan : float -> float
val atan2 : float -> float -> float
val hypot : float -> float -> float
val cosh : float -> float
val sinh : float -> float
val tanh : float -> float
val acosh : float -> float
val asinh : float -> float
val atanh : float -> float
val erf : float -> float
val erfc : float -> float
external trunc : float -> float = "%ir.float_trunc"
val round : float -> float
val ceil : float -> float
val floor : float -> float
val next_after : float -> float -> float
val copy_sign : float -> float -> float
val sign_bit : float -> bool
val frexp : float -> float * int
val ldexp : float -> int -> float
val modf : float -> float * float
type t = float
val compare : t -> t -> int
val equal : t -> t -> bool
val min : t -> t -> t
val max : float -> float -> float
val min_max : float -> float -> float * float
val min_num : t -> t -> t
val max_num : t -> t -> t
val min_max_num : float -> float -> float * float
val seeded_hash : int -> t -> int
val hash : t -> int

module Array :
  sig
    type t = floatarray
    val length : t -> int
    val get : t -> int -> float
    val set : t -> int -> float -> unit
    val make : int -> float -> t
    val create : int -> t
    val init : int -> (int -> float) -> t
    val make_matrix : int -> int -> float -> t array
    val init_matrix : int -> int -> (int -> int -> float) -> t array
    val append : t -> t -> t
    val concat : t list -> t
    val sub : t -> int -> int -> t
    val copy : t -> t
    val fill : t -> int -> int -> float -> unit
    val blit : t -> int -> t -> int -> int -> unit
    val to_list : t -> float list
    val of_list : float list -> t
    val iter : (float -> unit) -> t -> unit
    val iteri : (int -> float -> unit) -> t -> unit
    val map : (float -> float) -> t -> t
    val map_inplace : (float -> float) -> t -> unit
    val mapi : (int -> float -> float) -> t -> t
    val mapi_inplace : (int -> float -> float) -> t -> unit
    val fold_left : ('acc -> float -> 'acc) -> 'acc -> t -> 'acc
    val fold_right : (float -> 'acc -> 'acc) -> t -> 'acc -> 'acc
    val iter2 : (float -> float -> unit) -> t -> t -> unit
    val map2 : (float -> float -> float) -> t -> t -> t
    val for_all : (float -> bool) -> t -> bool
    val exists : (float -> bool) -> t -> bool
    val mem : float -> t -> bool
    val mem_ieee : float -> t -> bool
    val find_opt : (float -> bool) -> t -> float option
    val find_index : (float -> bool) -> t -> int option
    val find_map : (float -> 'a option) -> t -> 'a option
    val find_mapi : (int -> float -> 'a option) -> t -> 'a option
    val sort : (float -> float -> int) -> t -> unit
    val stable_sort : (float -> float -> int) -> t -> unit
    val fast_sort : (float -> float -> int) -> t -> unit
    val shuffle : rand:(int -> int) -> t -> unit
    val to_seq : t -> float Seq.t
    val to_seqi : t -> (int * float) Seq.t
    val of_seq : float Seq.t -> t
    val map_to_array : (float -> 'a) -> t -> 'a array
    val map_from_array : ('a -> float) -> 'a array -> t
    val unsafe_get : t -> int -> float
    val unsafe_set : t -> int -> float -> unit
  end

module ArrayLabels :
  sig
    type t = floatarray
    val length : t -> int
    val get : t -> int -> float
    val set : t -> int -> float -> unit
    val make : int -> float -> t
    val create : int -> t
    val init : int -> f:(int -> float) -> t
    val make_matrix : dimx:int -> dimy:int -> float -> t array
    val init_matrix : dimx:int -> dimy:int -> f:(int -> int -> float) -> t array
    val append : t -> t -> t
    val concat : t list -> t
    val sub : t -> pos:int -> len:int -> t
    val copy : t -> t
    val fill : t -> pos:int -> len:int -> float -> unit
    val blit : src:t -> src_pos:int -> dst:t -> dst_pos:int -> len:int -> unit
    val to_list : t -> float list
    val of_list : float list -> t
    val iter : f:(float -> unit) -> t -> unit
    val iteri : f:(int -> float -> unit) -> t -> unit
    val map : f:(float -> float) -> t -> t
    val map_inplace : f:(float -> float) -> t -> unit
    val mapi : f:(int -> float -> float) -> t -> t
    val mapi_inplace : f:(int -> float -> float) -> t -> unit
    val fold_left : f:('acc -> float -> 'acc) -> init:'acc -> t -> 'acc
    val fold_right : f:(float -> 'acc -> 'acc) -> t -> init:'acc -> 'acc
    val iter2 : f:(float -> float -> unit) -> t -> t -> unit
    val map2 : f:(float -> float -> float) -> t -> t -> t
    val for_all : f:(float -> bool) -> t -> bool
    val exists : f:(float -> bool) -> t -> bool
    val mem : float -> set:t -> bool
    val mem_ieee : float -> set:t -> bool
    val find_opt : f:(float -> bool) -> t -> float option
    val find_index : f:(float -> bool) -> t -> int option
    val find_map : f:(float -> 'a option) -> t -> 'a option
    val find_mapi : f:(int -> float -> 'a option) -> t -> 'a option
    val sort : cmp:(float -> float -> int) -> t -> unit
    val stable_sort : cmp:(float -> float -> int) -> t -> unit
    val fast_sort : cmp:(float -> float -> int) -> t -> unit
    val shuffle : rand:(int -> int) -> t -> unit
    val to_seq : t -> float Seq.t
    val to_seqi : t -> (int * float) Seq.t
    val of_seq : float Seq.t -> t
    val map_to_array : f:(float -> 'a) -> t -> 'a array
    val map_from_array : f:('a -> float) -> 'a array -> t
    val unsafe_get : t -> int -> float
    val unsafe_set : t -> int -> float -> unit
  end
