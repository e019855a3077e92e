module Hidden = struct
  open struct type secret = Secret end
  type t = Wraps of secret
  type alias = secret list
end

module Made = struct
  module F (X : sig type t end) = struct type t = Of of X.t module type S = sig val x : X.t end end
  include F (struct type t = A end)
end

external sine : float -> float = "caml_sin_float" "sin" [@@unboxed] [@@noalloc]
external scale : (float [@unboxed]) -> (int [@untagged]) -> float = "scale" "scale_native"

module type Box = sig type t type u end
let forget m = (m : (module Box with type t = 'a and type u = 'b) :> (module Box with type t = 'a))

type 'a task = Task of (('a -> unit) -> unit)
type 'a plain_task = ('a -> unit) -> unit
let tasks : 'a task list = List.rev []
let plain_tasks : 'a plain_task list = List.rev []

class point = object method x = 1 end
class ruler = object method from : 'p. (#point as 'p) -> int = fun p -> p#x end
class watched hook = object (self) method fire : unit = hook self end
let watch hook = new watched hook

type t = Leaf
module Keys = struct type nonrec t = t list let leaves : t = [ Leaf ] let leaf = Leaf end
module Wrap (Keys : sig type t end) = struct module Keys = struct type t = Keys.t end end
type 'a list = Nil
let nested = ([ Nil ], Nil)
