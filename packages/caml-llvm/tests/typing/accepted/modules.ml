module type ORD = sig type t val cmp : t -> t -> int end
module Mk (O : ORD) : sig type t val e : t end = struct type t = O.t list let e = [] end
module X = Mk(struct type t = int let cmp = compare end)
let pk (type a) (cmp : a -> a -> int) = (module struct type t = a let cmp = cmp end : ORD with type t = a)
module Y = Mk (struct type t = string let cmp = compare end)
module Ints = struct type t = int let cmp = compare end
module A = Mk (Ints)
module B = Mk (Ints)
let same : A.t = B.e
module Alias = Ints
module type PRINT = sig type t val print : t -> unit end
module type BOTH = sig include ORD include PRINT with type t := t end
module Fresh () : sig type t val v : t end = struct type t = int let v = 0 end
module F1 = Fresh ()
module Positive : sig type t = private int val make : int -> t end = struct
  type t = int
  let make = abs
end
let value = (Positive.make 1 :> int)
module rec Tree : sig type t = Leaf | Node of Forest.t val size : t -> int end = struct
  type t = Leaf | Node of Forest.t
  let size = function Leaf -> 1 | Node f -> Forest.size f
end
and Forest : sig type t val size : t -> int end = struct
  type t = Tree.t list
  let size f = List.fold_left (fun n t -> n + Tree.size t) 0 f
end
let sort (type s) (module O : ORD with type t = s) items = List.sort O.cmp items
let local () = let module M = struct type t = int let x : t = 1 end in M.x
open struct type hidden = int end
let shown : hidden = 1
module type COPY = module type of struct include Ints end
type message = ..
type message += Text of string | Quit
