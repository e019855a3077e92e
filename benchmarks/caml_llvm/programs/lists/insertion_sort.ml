(* Insertion sort of integers read from standard input, on a list type of its own. *)
type chain = End | Link of (int * chain)

let read_chain count =
  let rec go left so_far = if left = 0 then so_far else go (left - 1) (Link (read_int (), so_far)) in
  go count End

let rec each action = function
  | End -> ()
  | Link (item, others) -> action item; each action others

let rec place item = function
  | Link (first, others) when item > first -> Link (first, place item others)
  | sorted -> Link (item, sorted)

let rec sort = function
  | End -> End
  | Link (item, others) -> place item (sort others)

let () = read_int () |> read_chain |> sort |> each print_int
