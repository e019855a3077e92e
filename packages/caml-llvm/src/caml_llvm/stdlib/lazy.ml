(* Computations that run at most once, when first needed. *)

type 'a t = 'a CamlinternalLazy.t

exception Undefined = CamlinternalLazy.Undefined

let force = CamlinternalLazy.force
let force_val = force
let is_val = CamlinternalLazy.is_forced
let from_val = CamlinternalLazy.of_value
let from_fun thunk = lazy (thunk ())
let map f suspension = lazy (f (force suspension))

let map_val f suspension =
  if is_val suspension then from_val (f (force suspension)) else map f suspension
