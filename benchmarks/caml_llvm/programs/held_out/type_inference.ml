(* Infers the types of generated terms, with unification and levels. *)
module Scope = Map.Make (String)

type term = Name of string | Number | Fun of string * term | Apply of term * term | Let of string * term * term | Pair of term * term
type typ = Int | Arrow of typ * typ | Product of typ * typ | Variable of variable ref | Generic of int
and variable = Free of { id : int; level : int } | Linked of typ

exception Mismatch

let count = ref 0
let fresh level = incr count; Variable (ref (Free { id = !count; level }))
let rec resolve = function Variable { contents = Linked t } -> resolve t | t -> t

let rec lower cell level t =
  match resolve t with
  | Variable other when other == cell -> raise Mismatch
  | Variable ({ contents = Free v } as other) -> other := Free { v with level = min level v.level }
  | Arrow (a, b) | Product (a, b) -> lower cell level a; lower cell level b
  | _ -> ()

let rec unify a b =
  match resolve a, resolve b with
  | Int, Int -> ()
  | Variable x, Variable y when x == y -> ()
  | Variable ({ contents = Free { level; _ } } as cell), t | t, Variable ({ contents = Free { level; _ } } as cell) ->
    lower cell level t;
    cell := Linked t
  | Arrow (a, b), Arrow (c, d) | Product (a, b), Product (c, d) -> unify a c; unify b d
  | _ -> raise Mismatch

let rec map_leaves f t =
  match resolve t with
  | Arrow (a, b) -> Arrow (map_leaves f a, map_leaves f b)
  | Product (a, b) -> Product (map_leaves f a, map_leaves f b)
  | leaf -> f leaf

let generalise outer =
  map_leaves (function Variable { contents = Free { id; level } } when level > outer -> Generic id | t -> t)

let instantiate level scheme =
  let chosen = ref [] in
  let choose id =
    match List.assoc_opt id !chosen with
    | Some t -> t
    | None -> let t = fresh level in chosen := (id, t) :: !chosen; t
  in
  map_leaves (function Generic id -> choose id | t -> t) scheme

let rec infer scope level = function
  | Number -> Int
  | Name x -> instantiate level (Scope.find x scope)
  | Fun (x, body) -> let t = fresh level in Arrow (t, infer (Scope.add x t scope) level body)
  | Pair (a, b) -> Product (infer scope level a, infer scope level b)
  | Apply (f, argument) ->
    let result = fresh level in
    unify (infer scope level f) (Arrow (infer scope level argument, result));
    result
  | Let (x, bound, body) -> infer (Scope.add x (generalise level (infer scope (level + 1) bound)) scope) level body

let rec size t = match resolve t with Arrow (a, b) | Product (a, b) -> 1 + size a + size b | _ -> 1

let program length =
  let name i = "step" ^ string_of_int i and x = Name "x" in
  let rec from i =
    if i > length then Apply (Name (name length), Number)
    else
      let earlier k = Name (name (max 0 (i - k))) in
      let definition =
        match i mod 4 with
        | 0 -> Fun ("x", Pair (x, Fun ("y", Apply (Name "y", x))))
        | 1 -> Fun ("x", Apply (earlier 1, Apply (earlier 1, x)))
        | 2 -> Fun ("x", Pair (Apply (earlier 1, x), Apply (earlier 2, Number)))
        | _ -> Apply (Apply (Name "compose", earlier 1), earlier 3)
      in
      Let (name i, definition, from (i + 1))
  in
  Let ("compose", Fun ("f", Fun ("g", Fun ("x", Apply (Name "f", Apply (Name "g", x))))), from 0)

let () =
  let total = ref 0 in
  for round = 1 to int_of_string Sys.argv.(1) do
    total := !total + size (infer Scope.empty 0 (program (200 + round mod 8)))
  done;
  Printf.printf "%d %d\n" !total !count
