(* Last in, first out. *)

type 'a t = { mutable items : 'a list; mutable depth : int }

exception Empty

let create () = { items = []; depth = 0 }
let copy stack = { stack with depth = stack.depth }
let length stack = stack.depth
let is_empty stack = stack.depth = 0

let[@inline] reshape stack items change =
  stack.items <- items;
  stack.depth <- stack.depth + change

let clear stack = reshape stack [] (-stack.depth)
let push x stack = reshape stack (x :: stack.items) 1
let pop stack = match stack.items with x :: rest -> reshape stack rest (-1); x | [] -> raise Empty
let pop_opt stack = match stack.items with x :: rest -> reshape stack rest (-1); Some x | [] -> None
let drop stack = ignore (pop stack)
let top stack = match stack.items with x :: _ -> x | [] -> raise Empty
let top_opt stack = match stack.items with x :: _ -> Some x | [] -> None
let iter f stack = List.iter f stack.items
let fold f start stack = List.fold_left f start stack.items
let to_seq stack = List.to_seq stack.items
let add_seq stack sequence = Seq.iter (fun x -> push x stack) sequence

let of_seq sequence =
  let stack = create () in
  add_seq stack sequence;
  stack
