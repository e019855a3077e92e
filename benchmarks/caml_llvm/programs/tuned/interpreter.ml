(* A tree-walking interpreter with closures, for a small functional language. *)
type operator = Add | Sub | Mul | Rem | Less | Equal

type expr =
  | Number of int
  | Name of string
  | Binary of operator * expr * expr
  | If of expr * expr * expr
  | Let of string * expr * expr
  | Rec of string * string * expr * expr
  | Fun of string * expr
  | Call of expr * expr
  | Pair of expr * expr
  | First of expr
  | Second of expr

type value =
  | Int of int
  | Bool of bool
  | Both of value * value
  | Closure of string * expr * (string * value) list ref

exception Stuck of string

let arithmetic operator a b =
  match operator, a, b with
  | Add, Int a, Int b -> Int (a + b)
  | Sub, Int a, Int b -> Int (a - b)
  | Mul, Int a, Int b -> Int (a * b)
  | Rem, Int a, Int b -> Int (a mod b)
  | Less, Int a, Int b -> Bool (a < b)
  | Equal, Int a, Int b -> Bool (a = b)
  | _ -> raise (Stuck "operands")

let rec eval env = function
  | Number n -> Int n
  | Name x -> (try List.assoc x env with Not_found -> raise (Stuck x))
  | Binary (operator, a, b) ->
    let a = eval env a in
    arithmetic operator a (eval env b)
  | If (test, yes, no) ->
    (match eval env test with
     | Bool true -> eval env yes
     | Bool false -> eval env no
     | _ -> raise (Stuck "condition"))
  | Let (x, bound, body) -> eval ((x, eval env bound) :: env) body
  | Rec (f, x, definition, body) ->
    let scope = ref env in
    scope := (f, Closure (x, definition, scope)) :: env;
    eval !scope body
  | Fun (x, body) -> Closure (x, body, ref env)
  | Call (f, argument) ->
    (match eval env f with
     | Closure (x, body, scope) -> eval ((x, eval env argument) :: !scope) body
     | _ -> raise (Stuck "call"))
  | Pair (a, b) -> Both (eval env a, eval env b)
  | First pair -> (match eval env pair with Both (a, _) -> a | _ -> raise (Stuck "first"))
  | Second pair -> (match eval env pair with Both (_, b) -> b | _ -> raise (Stuck "second"))

let program size =
  let n = Name "n" and state = Name "state" in
  let fib k = Call (Name "fib", Binary (Sub, n, Number k)) in
  let step =
    Let ("count", First state,
         If (Binary (Equal, Name "count", Number 0), Second state,
             Call (Name "repeat",
                   Pair (Binary (Sub, Name "count", Number 1),
                         Call (Name "mix", Binary (Add, Second state, Call (Name "fib", Number 15)))))))
  in
  Rec ("fib", "n", If (Binary (Less, n, Number 2), n, Binary (Add, fib 1, fib 2)),
       Let ("mix", Fun ("x", Binary (Rem, Binary (Mul, Name "x", Number 31), Number 1_000_003)),
            Rec ("repeat", "state", step, Call (Name "repeat", Pair (Number size, Number 1)))))

let () =
  match eval [] (program (int_of_string Sys.argv.(1))) with
  | Int n -> Printf.printf "%d\n" n
  | _ -> print_endline "not a number"
