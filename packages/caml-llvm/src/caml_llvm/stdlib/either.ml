(* A value of one of two types. *)

type ('a, 'b) t = Left of 'a | Right of 'b

let left x = Left x
let right y = Right y
let fold ~left ~right = function Left x -> left x | Right y -> right y
let iter = fold
let for_all = fold
let is_left = function Left _ -> true | Right _ -> false
let is_right either = not (is_left either)
let find_left = function Left x -> Some x | Right _ -> None
let find_right = function Right y -> Some y | Left _ -> None
let map ~left ~right = function Left x -> Left (left x) | Right y -> Right (right y)
let map_left f either = map ~left:f ~right:(fun y -> y) either
let map_right f either = map ~left:(fun x -> x) ~right:f either

let equal ~left ~right first second =
  match (first, second) with
  | Left x, Left y -> left x y
  | Right x, Right y -> right x y
  | _ -> false

let compare ~left ~right first second =
  match (first, second) with
  | Left x, Left y -> left x y
  | Right x, Right y -> right x y
  | _ -> if is_left first then -1 else 1
