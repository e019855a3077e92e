type _ expr =
  | Int : int -> int expr
  | Pair : 'a expr * 'b expr -> ('a * 'b) expr
  | Fst : ('a * 'b) expr -> 'a expr
  | If : bool expr * 'a expr * 'a expr -> 'a expr
  | Zero : int expr -> bool expr
let rec eval : type t. t expr -> t = function
  | Int n -> n
  | Pair (a, b) -> (eval a, eval b)
  | Fst p -> fst (eval p)
  | If (c, a, b) -> if eval c then eval a else eval b
  | Zero e -> eval e = 0
type (_, _) eq = Refl : ('a, 'a) eq
let cast (type a b) (Refl : (a, b) eq) (x : a) : b = x
type any = Any : 'a * ('a -> string) -> any
let show (Any (x, f)) = f x
let named (Any (type a) ((x, f) : a * _)) = f (x : a)
type empty = |
let absurd (x : empty option) = match x with None -> 0 | Some _ -> .
type 'a nested = Flat of 'a | Deep of ('a * 'a) nested
let rec depth : 'a. 'a nested -> int = function Flat _ -> 0 | Deep n -> 1 + depth n
type mapper = { map : 'a. 'a list -> 'a list }
let both { map } = (map [ 1 ], map [ "a" ])
let widen = function (None as none) -> none | Some _ -> None
type +'a source = unit -> 'a
let covariant : _ source list = List.rev []
let rec ones = 1 :: ones
