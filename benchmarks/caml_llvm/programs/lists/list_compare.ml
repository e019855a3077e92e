(* Structural comparison of a long list, read from standard input, with itself. *)
type 'a chain = End | Link of ('a * 'a chain)

let read_chain count =
  let rec go left so_far = if left = 0 then so_far else go (left - 1) (Link (read_int (), so_far)) in
  go count End

let order a b = if a > b then "greater" else if a = b then "equal" else "less"

let () =
  let numbers = read_chain (read_int ()) in
  print_endline (order numbers numbers)
