(* Values that may be absent. *)

type 'a t = 'a option = None | Some of 'a

let none = None
let some x = Some x
let[@inline] fold ~none ~some = function Some x -> some x | None -> none
let value option ~default = match option with Some x -> x | None -> default
let get = function Some x -> x | None -> invalid_arg "option is None"
let[@inline] bind option f = match option with Some x -> f x | None -> None
let[@inline] map f = function Some x -> Some (f x) | None -> None
let[@inline] iter f option = fold ~none:() ~some:f option
let join nested = value nested ~default:None
let is_some option = option != None
let is_none option = option == None

let equal same first second =
  match (first, second) with Some x, Some y -> same x y | _ -> is_none first && is_none second

let compare order first second =
  match (first, second) with
  | Some x, Some y -> order x y
  | _ -> Stdlib.compare (is_some first) (is_some second)

let to_result ~none = function Some x -> Ok x | None -> Error none
let to_list = function Some x -> [ x ] | None -> []
let to_seq option = fold ~none:Seq.empty ~some:Seq.return option
