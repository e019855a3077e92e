(* Builds, differentiates and simplifies expression trees that die young. *)
type expr = Const of int | X | Sum of expr * expr | Product of expr * expr

let rec build depth n =
  if depth = 0 then (if n mod 3 = 0 then X else Const (n mod 5))
  else if (depth + n) mod 2 = 0 then Sum (build (depth - 1) (n + 1), build (depth - 1) (n * 3))
  else Product (build (depth - 1) (n + 2), build (depth - 1) (n * 5))

let rec derive = function
  | Const _ -> Const 0
  | X -> Const 1
  | Sum (a, b) -> Sum (derive a, derive b)
  | Product (a, b) -> Sum (Product (derive a, b), Product (a, derive b))

let rec simplify = function
  | Sum (a, b) ->
    (match simplify a, simplify b with
     | Const 0, e | e, Const 0 -> e
     | Const a, Const b -> Const ((a + b) land 0xffff)
     | a, b -> Sum (a, b))
  | Product (a, b) ->
    (match simplify a, simplify b with
     | Const 0, _ | _, Const 0 -> Const 0
     | Const 1, e | e, Const 1 -> e
     | Const a, Const b -> Const (a * b land 0xffff)
     | a, b -> Product (a, b))
  | e -> e

let rec value x = function
  | Const n -> n
  | X -> x
  | Sum (a, b) -> (value x a + value x b) land 0xffff
  | Product (a, b) -> value x a * value x b land 0xffff

let () =
  let total = ref 0 in
  for round = 1 to int_of_string Sys.argv.(1) do
    total := !total + value round (simplify (derive (derive (build 9 round))))
  done;
  Printf.printf "%d\n" !total
