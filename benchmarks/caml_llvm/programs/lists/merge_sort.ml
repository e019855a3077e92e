(* Top-down merge sort of integers read from standard input, on a list type of its own. *)
type chain = End | Link of (int * chain)

let read_chain count =
  let rec go left so_far = if left = 0 then so_far else go (left - 1) (Link (read_int (), so_far)) in
  go count End

let rec each action = function
  | End -> ()
  | Link (item, others) -> action item; each action others

let rec deal cards one other =
  match cards with
  | End -> (one, other)
  | Link (card, others) -> deal others other (Link (card, one))

let rec combine xs ys =
  match xs, ys with
  | End, all | all, End -> all
  | Link (x, more_xs), Link (y, more_ys) ->
    if x <= y then Link (x, combine more_xs ys) else Link (y, combine xs more_ys)

let rec sort = function
  | (End | Link (_, End)) as short -> short
  | long ->
    let one, other = deal long End End in
    combine (sort one) (sort other)

let () = read_int () |> read_chain |> sort |> each print_int
