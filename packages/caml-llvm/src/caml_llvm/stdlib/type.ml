(* Witnesses that two types are the same. *)

type (_, _) eq = Equal : ('a, 'a) eq

module Id = struct
  type !'a t = Id of int [@@unboxed]

  external fresh_id : unit -> int = "%ir.fresh_id"

  let make () = Id (fresh_id ())
  let uid (Id n) = n

  (* An identifier's type is invariant outside this module, so one number means one type. *)
  let provably_equal (type a b) (x : a t) (y : b t) : (a, b) eq option =
    if uid x = uid y then Some (CamlinternalRaw.cast Equal) else None
end
