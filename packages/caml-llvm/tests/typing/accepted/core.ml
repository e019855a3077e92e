(* Which declaration a shared name means, labels, rows and weak variables. *)
type a = {x:int} and b = {x:int; y:int}
let f r = r.x
module M = struct type c = A and d = A | B end
let g = M.A
open M
let h = A
include M
let i = A
type e = E and f = E
let j = E
let k ?(x=1) ~y z = x+y+z
let l = k ~y:1
let m = List.map (k ~y:1) [1]
let n f = f ~a:1 ~b:2
let o = fun ~f -> f ~x:1 |> ignore
let p = ListLabels.map [1] ~f:succ
let r x = x#foo + x#bar 1
let s = object (self) val mutable n = 0 method incr = n <- n + 1; self method get = n end
let t = function `A x -> x | `B -> 0
let u = function `A x -> x | _ -> 0
let v x = match x with `A -> `B | y -> y
let w = ref []
let x1 = List.map (fun x -> x)
let y1 = List.rev []
let ( let* ) = Option.bind
let z = let* a = Some 1 in Some (a+1)
let ( .%() ) = Hashtbl.find
exception E of int * string
exception F of { a : int }
let long_function_name_here aaaa bbbb cccc dddd eeee = (Hashtbl.find aaaa bbbb, List.assoc cccc dddd, Array.to_list eeee, string_of_int 1, [Some (Some 1.0)])
type ('k,'v) tree = Leaf | Node of { l : ('k,'v) tree; key : 'k; value : 'v; r : ('k,'v) tree; height : int }
type color = [ `Red | `Green | `Blue of int * int * int | `Custom of string | `Another_long_one of float ]
let cc : color -> int = function `Red -> 1 | #color -> 2
type _ Effect.t += Y : int -> unit Effect.t
