(* Data that is kept for as long as all of its keys are alive. *)

module type S = sig
  type key
  type !'a t
  val create : int -> 'a t
  include CamlinternalWeak.TABLE with type key := key and type 'a t := 'a t
end

module type SeededS = sig
  type key
  type !'a t
  val create : ?random:bool -> int -> 'a t
  include CamlinternalWeak.TABLE with type key := key and type 'a t := 'a t
end

module K1 : sig
  type ('k, 'd) t

  val make : 'k -> 'd -> ('k, 'd) t
  val query : ('k, 'd) t -> 'k -> 'd option

  module Make (H : Hashtbl.HashedType) : S with type key = H.t
  module MakeSeeded (H : Hashtbl.SeededHashedType) :
    SeededS with type key = H.t

  module Bucket : sig
    type ('k, 'd) t

    val make : unit -> ('k, 'd) t
    val add : ('k, 'd) t -> 'k -> 'd -> unit
    val remove : ('k, 'd) t -> 'k -> unit
    val find : ('k, 'd) t -> 'k -> 'd option
    val length : ('k, 'd) t -> int
    val clear : ('k, 'd) t -> unit
  end
end

module K2 : sig
  type ('k1, 'k2, 'd) t

  val make : 'k1 -> 'k2 -> 'd -> ('k1, 'k2, 'd) t
  val query : ('k1, 'k2, 'd) t -> 'k1 -> 'k2 -> 'd option

  module Make (A : Hashtbl.HashedType) (B : Hashtbl.HashedType) : S with type key = A.t * B.t
  module MakeSeeded (A : Hashtbl.SeededHashedType) (B : Hashtbl.SeededHashedType) :
    SeededS with type key = A.t * B.t

  module Bucket : sig
    type ('k1, 'k2, 'd) t

    val make : unit -> ('k1, 'k2, 'd) t
    val add : ('k1, 'k2, 'd) t -> 'k1 -> 'k2 -> 'd -> unit
    val remove : ('k1, 'k2, 'd) t -> 'k1 -> 'k2 -> unit
    val find : ('k1, 'k2, 'd) t -> 'k1 -> 'k2 -> 'd option
    val length : ('k1, 'k2, 'd) t -> int
    val clear : ('k1, 'k2, 'd) t -> unit
  end
end

module Kn : sig
  type ('k, 'd) t

  val make : 'k array -> 'd -> ('k, 'd) t
  val query : ('k, 'd) t -> 'k array -> 'd option

  module Make (H : Hashtbl.HashedType) : S with type key = H.t array
  module MakeSeeded (H : Hashtbl.SeededHashedType) :
    SeededS with type key = H.t array

  module Bucket : sig
    type ('k, 'd) t

    val make : unit -> ('k, 'd) t
    val add : ('k, 'd) t -> 'k array -> 'd -> unit
    val remove : ('k, 'd) t -> 'k array -> unit
    val find : ('k, 'd) t -> 'k array -> 'd option
    val length : ('k, 'd) t -> int
    val clear : ('k, 'd) t -> unit
  end
end
