(* Queens and subset sums, searched by raising and catching exceptions. *)
exception Dead_end
exception Found of int list

let rec first_success attempt = function
  | [] -> raise Dead_end
  | choice :: others -> (try attempt choice with Dead_end -> first_success attempt others)

let queens size =
  let columns = List.init size Fun.id in
  let rec place row placed =
    if row = size then placed
    else
      first_success
        (fun column ->
           List.iteri
             (fun above other -> if other = column || abs (other - column) = above + 1 then raise Dead_end)
             placed;
           place (row + 1) (column :: placed))
        columns
  in
  place 0 []

let subset_sum numbers target =
  let rec search chosen missing = function
    | _ when missing = 0 -> raise (Found chosen)
    | [] -> raise Dead_end
    | _ when missing < 0 -> raise Dead_end
    | n :: others ->
      (try search (n :: chosen) (missing - n) others with Dead_end -> search chosen missing others)
  in
  try search [] target numbers with Found chosen -> Some chosen | Dead_end -> None

let () =
  for round = 1 to int_of_string Sys.argv.(1) do
    let board = queens (14 + round mod 5) in
    let numbers = List.init 19 (fun i -> 2 * (1000 + (i * i * 37 + round) mod 900)) in
    let chosen = Option.value (subset_sum numbers (30_000 + round)) ~default:[] in
    Printf.printf "%d %d\n" (List.hd board) (List.length chosen)
  done
