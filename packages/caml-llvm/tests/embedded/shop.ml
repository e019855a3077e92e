(* One function or more for each type that crosses. *)

type item = { name : string; price : float; tags : string list }
type stock = { item : item; mutable left : int; mutable sold : float }
type point = { mutable x : float; mutable y : float }
type shape = Dot | Circle of float | Rect of { w : float; h : float } | Line of point * point | Void
type 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
type 'a nested = Flat of 'a | Deeper of ('a * 'a) nested
type metres = Metres of float [@@unboxed]
type ring = { id : int; mutable next : ring option }
type colour = [ `Red | `Grey of int | `Mix of colour * colour ]
type _ expr = Int : int -> int expr | Pair : 'a expr * 'b expr -> ('a * 'b) expr
type awkward = { from : int; x' : int; list : int list; __hidden : int }

exception Sold_out of string * int
exception Closed
exception Refused of { item : item; because : string option }

let vat = 0.2
let greeting = "héllo"
let visits = ref 0
let origin = { x = 0.; y = 0. }
let origin_x () = origin.x
let visit () = incr visits

let total prices = List.fold_left ( +. ) 0. prices
let find key table = List.assoc_opt key table
let add a b = a + b
let ( +| ) a b = max a b
let int (x : int) = x
let float (x : float) = x
let bool x = not x
let char c = Char.uppercase_ascii c
let unit () = ()
let string s = (s ^ "!", String.length s)
let bytes b = Bytes.cat b b
let int32 = Int32.neg
let int64 = Int64.succ
let nativeint = Nativeint.pred
let lambda (x : (int * string list) list array) = x
let sum (l : int list) = List.fold_left ( + ) 0 l
let range n = List.init n Fun.id
let depth = function None -> 0 | Some None -> 1 | Some (Some None) -> 2 | Some (Some (Some (_ : int))) -> 3
let of_depth = function 0 -> None | 1 -> Some None | 2 -> Some (Some None) | n -> Some (Some (Some n))
let some_unit () = Some ()

let price item = item.price
let cheapest items = List.hd (List.sort (fun a b -> compare a.price b.price) items)
let awkward_sum r = r.from + r.x' + r.__hidden + sum r.list

let area = function
  | Dot | Void | Line _ -> 0.
  | Circle r -> 3. *. r *. r
  | Rect { w; h } -> w *. h

let shapes () = [ Dot; Circle 1.; Rect { w = 2.; h = 3. }; Line ({ x = 0.; y = 1e300 }, { x = 2.; y = 3. }); Void ]
let same_shapes (l : shape list) = l

let rec insert x = function
  | Leaf -> Node (Leaf, x, Leaf)
  | Node (l, y, r) as t -> if x < y then Node (insert x l, y, r) else if x > y then Node (l, y, insert x r) else t

let rec elements = function Leaf -> [] | Node (l, x, r) -> elements l @ (x :: elements r)
let rec chain n = if n = 0 then Leaf else Node (chain (n - 1), n, Leaf)
let rec height : int tree -> int = function Leaf -> 0 | Node (l, _, r) -> 1 + max (height l) (height r)
let deeper (n : int nested) = Deeper (match n with Flat x -> Flat (x, x) | _ -> Deeper (Flat ((1, 2), (3, 4))))
let lengthen a = Array.map (fun (Metres m) -> Metres (m +. 1.)) a
let ring () = let rec a = { id = 1; next = Some b } and b = { id = 2; next = Some a } in a
let is_loop r = match r.next with Some n -> n == r | None -> false
let endless () = let rec l = 1 :: 2 :: 3 :: l in l
let knot () = let rec t = Node (Leaf, 1, Node (t, 2, Leaf)) in t
let rec brightness : colour -> int = function `Red -> 1 | `Grey n -> n | `Mix (a, b) -> brightness a + brightness b
let sign n = if n < 0 then `Minus else if n = 0 then `Zero else `Plus n
let literal n = Int n
let rec eval : type a. a expr -> a = function Int n -> n | Pair (a, b) -> (eval a, eval b)
let pair a b = Pair (a, b)
let parse s = match int_of_string_opt s with Some n -> Ok n | None -> Error s

let discount ~rate ?(minimum = 0.) price = max minimum (price *. (1. -. rate))
let greet ?(word = "Hello") ?from () = word ^ Option.value from ~default:""
let adder n = fun x -> x + n
let counter () = let n = ref 0 in fun () -> incr n; !n
let scaler factor = let f = Sys.opaque_identity factor in fun ~by ?(plus = 0) x -> (f * by * x) + plus
let sum_all = List.fold_left ( + ) 0

let identity x = x
let map = List.map
let fold f start l = List.fold_left f start l
let sort l = List.sort compare l
let largest a b = if a > b then a else b
let to_array l = Array.of_list l
let unique l =
  let seen = Hashtbl.create 8 in
  List.filter (fun x -> (not (Hashtbl.mem seen x)) && (Hashtbl.add seen x (); true)) l
let twice (f : int -> int) x = f (f x)
let run (f : unit -> string) = f ()
let labelled (f : by:int -> int -> int) = f ~by:2 10
let or_default f = try f () with Not_found -> -1 | Sold_out (_, n) -> n
let finally f log = Fun.protect f ~finally:log

let dot a b = let s = ref 0. in Array.iteri (fun i x -> s := !s +. (x *. b.(i))) a; !s
let scale k a = Array.iteri (fun i x -> a.(i) <- k *. x) a
let squares n = Array.init n (fun i -> Stdlib.float (i * i))
let sort_in_place a = Array.sort compare a
let fill_ints (a : int array) = Array.fill a 0 (Array.length a) 7
let swap_rows (m : float array array) = let r = m.(0) in m.(0) <- m.(1); m.(1) <- r; r.(0) <- -1.
let mark_floats (a : float array) b = a.(0) <- -1.; b.(1) <- -2.
let mark_bytes a b = Bytes.set a 0 '\001'; Bytes.set b 1 '\002'
let same (a : int array) b = a == b
let shout b = Bytes.iteri (fun i c -> Bytes.set b i (Char.uppercase_ascii c)) b
let move p = p.x <- p.x +. 1.
let sell s =
  s.sold <- s.sold +. s.item.price;
  s.left <- s.left - 1;
  if s.left < 0 then raise (Sold_out (s.item.name, s.left))

let close () = raise Closed
let refuse item = raise (Refused { item; because = None })
let fail text = failwith text
let divide a b = a / b
let local () = let exception Local of string * int * float in raise (Local ("a", 1, 2.5))
let describe = Printexc.to_string
let caught f = try f (); None with e -> Some e

module Cart : sig
  type t
  val empty : t
  val add : item -> t -> t
  val total : t -> float
  module Limits : sig val most : int end
end = struct
  type t = item list
  let empty = []
  let add = List.cons
  let total cart = total (List.map price cart)
  module Limits = struct let most = 9 end
end

module Pile = struct
  let create () = Stack.create ()
  let ints () : int Stack.t = Stack.of_seq (List.to_seq [ 1; 2 ])
  let points () = Stack.of_seq (List.to_seq [ { x = 1.; y = 2. } ])
  let push x s = Stack.push x s
  let pop s = Stack.pop s
  let sum s = Stack.fold ( + ) 0 s
end

module Names = Map.Make (String)
let no_lists : 'a list Names.t = Names.empty
let float_lists (m : float list Names.t) = Names.bindings m
let count (m : int Names.t) = Names.fold (fun _ -> ( + )) m 0

class account = object val mutable n = 0 method put k = n <- n + k method get = n end
let account () = new account
let deposit (a : account) k = a#put k; a#get
let naturals () = Seq.ints 0
let first n s = List.of_seq (Seq.take n s)
let evens = Seq.filter (fun n -> n mod 2 = 0) (Seq.ints 0)
let pairs (s : int Seq.t) = Seq.zip s (Seq.drop 1 s)
let flat_map f s = Seq.flat_map f s
let each (f : int -> unit) = List.iter f [ 1; 2 ]
let swap : [ `Left of 'a | `Right of 'b ] -> [ `Right of 'a | `Left of 'b ] = function `Left a -> `Right a | `Right b -> `Left b
