(* Normalises Peano arithmetic with first-order rewrite rules. *)
type term = Var of int | App of string * term list

let rec matches bindings pattern term =
  match pattern, term with
  | Var v, _ ->
    (match List.assoc_opt v bindings with
     | None -> Some ((v, term) :: bindings)
     | Some earlier -> if earlier = term then Some bindings else None)
  | App (f, patterns), App (g, terms) when f = g ->
    List.fold_left2
      (fun found pattern term -> Option.bind found (fun bindings -> matches bindings pattern term))
      (Some bindings) patterns terms
  | _ -> None

let zero = App ("zero", [])
let succ n = App ("succ", [n])
let plus a b = App ("plus", [a; b])
let times a b = App ("times", [a; b])
let fact n = App ("fact", [n])
let fib n = App ("fib", [n])

let rules =
  let x = Var 0 and y = Var 1 in
  [ plus zero y, y;
    plus (succ x) y, succ (plus x y);
    times zero y, zero;
    times (succ x) y, plus y (times x y);
    fact zero, succ zero;
    fact (succ x), times (succ x) (fact x);
    fib zero, zero;
    fib (succ zero), succ zero;
    fib (succ (succ x)), plus (fib (succ x)) (fib x) ]

let rec reduce term =
  let attempt (left, right) = Option.map (fun found -> found, right) (matches [] left term) in
  match List.find_map attempt rules with
  | Some (bindings, right) -> instantiate bindings right
  | None -> term

and instantiate bindings = function
  | Var v -> List.assoc v bindings
  | App (f, terms) -> reduce (App (f, List.map (instantiate bindings) terms))

let rec numeral n = if n = 0 then zero else succ (numeral (n - 1))
let rec size = function Var _ -> 1 | App (_, terms) -> List.fold_left (fun n t -> n + size t) 1 terms

let () =
  let total = ref 0 in
  for round = 1 to int_of_string Sys.argv.(1) do
    let term = plus (fact (numeral (4 + round mod 3))) (fib (numeral (10 + round mod 5))) in
    total := !total + size (instantiate [] term)
  done;
  Printf.printf "%d\n" !total
