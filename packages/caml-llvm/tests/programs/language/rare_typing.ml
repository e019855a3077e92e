(* Programs that only the corners of the type checker let through. *)

module type COUNTER = sig val start : int end

let () =
  let (module C : COUNTER) = (module struct let start = 7 end) in
  Printf.printf "%d\n" C.start

(* A private method is reached through another value of self's type. *)
let account balance = object (_ : 'me)
  method private balance : int = balance
  method richer (other : 'me) = balance > other#balance
  method doubled = 2 * {< >}#balance
end

let () = Printf.printf "%b %d\n" ((account 5)#richer (account 3)) (account 4)#doubled

(* An inherited object uses a method of the class around it. *)
class greeter = object
  method name = "Ada"
  inherit object (self) method greet = "Hello, " ^ self#name end
end

let () = print_endline (new greeter)#greet

(* Each pattern reveals another method. *)
type _ has_width = Width : < width : int; .. > has_width
type _ has_height = Height : < height : int; .. > has_height

let area (type s) (shape : s) (Width : s has_width) (Height : s has_height) : int =
  shape#width * shape#height

let () = Printf.printf "%d\n" (area (object method width = 3 method height = 4 end) Width Height)

(* The variable of [depth] passes through a monomorphic neighbour. *)
type 'a nest = Flat of 'a | Deeper of ('a * 'a) nest

let rec depth : 'a. 'a nest -> int = function Flat _ -> 0 | Deeper inner -> step inner
and step inner = 1 + depth inner

let () = Printf.printf "%d\n" (depth (Deeper (Deeper (Flat ((1, 2), (3, 4))))))

(* Dropping an optional parameter keeps a function polymorphic. *)
type probe = { touch : 'a. 'a -> int }

let touch ?(weight = 9) _ = weight
let () = let p = { touch } in Printf.printf "%d\n" (p.touch "a" + p.touch 1.0)

(* A weak row that mentions a functor's parameter. *)
open struct
  module Events (X : sig type t end) = struct
    let seen = ref ([] : [< `Value of X.t | `Nothing ] list)
  end
end

module Closed (X : sig type t end) : sig val seen : [ `Value of X.t ] list ref end = Events (X)
module Numbers = Closed (Int)

let () =
  Numbers.seen := [ `Value 1; `Value 2 ];
  List.iter (fun (`Value n) -> Printf.printf "%d " n) !Numbers.seen;
  print_newline ()

(* A binder whose variable an abbreviation drops. *)
type 'a ignored = int

let plain (o : < size : 'a. 'a ignored >) : < size : int > = o

(* Polymorphic methods are subtypes part by part. *)
let narrow o =
  (o : < use : 'a. (< part : < a : int >; .. > as 'a) -> int >
    :> < use : 'b. (< part : < a : int; b : int >; .. > as 'b) -> int >)

(* [@tailcall] picks the call that is made last. *)
type tree = Tip of int | Fork of tree * tree

let[@tail_mod_cons] rec left_last = function
  | Tip n -> print_int n; Tip n
  | Fork (l, r) -> Fork ((left_last [@tailcall]) l, left_last r)

let[@tail_mod_cons] rec right_last = function
  | Tip n -> print_int n; Tip n
  | Fork (l, r) -> Fork ((right_last [@tailcall false]) l, right_last r)

let () =
  let tree = Fork (Fork (Tip 1, Tip 2), Fork (Tip 3, Tip 4)) in
  ignore (left_last tree);
  print_char ' ';
  ignore (right_last tree);
  print_newline ()

(* A call of an earlier global function is no rival. *)
let[@tail_mod_cons] rec doubled = function [] -> [] | x :: rest -> (2 * x) :: doubled rest
let[@tail_mod_cons] rec rows = function [] -> [] | row :: rest -> doubled row :: rows rest
let () = List.iter (List.iter print_int) (rows [ [ 1; 2 ]; [ 3 ] ]); print_newline ()
