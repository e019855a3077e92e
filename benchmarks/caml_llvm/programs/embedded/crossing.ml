(* Functions that do next to nothing, so that what is timed is the crossing. *)

type item = { name : string; price : float; count : int }

let abs n = abs n
let length (numbers : int list) = List.length numbers
let range n = List.init n Fun.id
let sum (numbers : float array) = Array.fold_left ( +. ) 0. numbers
let units items = List.fold_left (fun total item -> total + item.count) 0 items
let repeat (f : int -> int) n =
  let total = ref 0 in
  for i = 1 to n do total := !total + f i done;
  !total
