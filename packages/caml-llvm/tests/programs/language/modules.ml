let say = Printf.printf

module type SHOW = sig type t exception Bad of t val zero : t val show : t -> string end

module Counter (X : sig val name : string end) () = struct
  exception Full
  let count = ref 0
  let () = say "made %s\n" X.name
  let next () = incr count; if !count > 1 then raise Full; !count
end

module A = Counter (struct let name = "a" end) ()
module B = Counter (struct let name = "b" end) ()

let () =
  ignore (A.next () + B.next ());
  try ignore (A.next ()) with B.Full -> say "wrong\n" | e -> say "%s\n" (Printexc.to_string e)

let make (type a) (zero : a) show : (module SHOW with type t = a) =
  (module struct type t = a exception Bad of t let unused = 1 let show = show let zero = zero end)

let report (module S : SHOW) = try raise (S.Bad S.zero) with S.Bad x -> print_endline (S.show x)
let () = report (let module M = (val make 1.5 string_of_float) in (module M))

module type LIFT = functor (S : SHOW) -> sig module Inner : SHOW val twice : string end

let lift = (module functor (S : SHOW) -> struct
  let twice = S.show S.zero ^ S.show S.zero
  module Inner = struct include S let show x = "[" ^ show x ^ "]" end
end : LIFT)

let () =
  let module Lift = (val lift) in
  let module L = Lift ((val make 7 string_of_int)) in
  print_endline L.twice;
  report (module L.Inner)

let distinct (type a) (compare : a -> a -> int) items =
  let module S = Set.Make (struct type t = a let compare = compare end) in
  S.elements (S.of_list items)
let () = List.iter (say "%g ") (distinct compare [ 2.; 1.; 2. ]); print_newline ()

module rec Tree : sig
  type t = Leaf of int | Node of Forest.t
  val compare : t -> t -> int
  val sum : t -> int
end = struct
  type t = Leaf of int | Node of Forest.t
  let compare a b = match a, b with
    | Leaf a, Leaf b -> compare a b | Leaf _, _ -> -1 | _, Leaf _ -> 1 | Node a, Node b -> Forest.compare a b
  let rec sum = function Leaf n -> n | Node f -> Forest.fold (fun t n -> n + sum t) f 0
end
and Forest : (Set.S with type elt = Tree.t) = Set.Make (Tree)

let () = say "%d\n" Tree.(sum (Node (Forest.of_list [ Leaf 1; Leaf 1; Node (Forest.singleton (Leaf 5)) ])))

let parity n =
  let module M = struct
    module rec Even : sig val is : int -> bool val late : int Lazy.t end = struct
      let is n = n = 0 || Odd.is (n - 1)
      let late = lazy n
      let () = try ignore (Odd.is 1) with Undefined_recursive_module (_, line, _) -> say "early %d\n" line
    end
    and Odd : sig val is : int -> bool end = struct let is k = k <> 0 && Lazy.force Even.late > 0 && Even.is (k - 1) end
  end in
  M.Even.is n
let () = say "%b %b\n" (parity 10) (parity 7)

type event = ..
type event += Key of { code : int; mutable seen : bool } | Quit
let () =
  match Key { code = 3; seen = false } with
  | Key k -> k.seen <- true; (match Key { k with code = 4 } with Key { code; seen } -> say "%d %b\n" code seen | _ -> ())
  | _ -> ()

open struct let hidden = __MODULE__ end
module Where = struct let am_i () = __FUNCTION__ end
let () = say "%s %s %d %s\n" hidden (Where.am_i ()) __LINE__ __LOC__

# 40 "generated.mll"
let () = try ignore "é"; assert false with Assert_failure (file, line, column) -> say "%s %d %d %s\n" file line column __LOC__
