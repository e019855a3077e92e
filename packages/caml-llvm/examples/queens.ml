(* Counts the ways to place n queens, and draws the first.
   caml-llvm run queens.ml -- 10 *)

let attacks column placed =
  let rec scan distance = function
    | [] -> false
    | other :: rest -> other = column || abs (other - column) = distance || scan (distance + 1) rest
  in
  scan 1 placed

let rec solutions size placed =
  if List.length placed = size then Seq.return placed
  else
    Seq.init size Fun.id
    |> Seq.filter (fun column -> not (attacks column placed))
    |> Seq.concat_map (fun column -> solutions size (column :: placed))

let draw size =
  List.iter (fun column ->
      print_endline (String.concat " " (List.init size (fun i -> if i = column then "Q" else "."))))

let () =
  let size = if Array.length Sys.argv > 1 then int_of_string Sys.argv.(1) else 8 in
  Seq.iter (draw size) (Seq.take 1 (solutions size []));
  Printf.printf "%d solutions for %d queens\n" (Seq.length (solutions size [])) size
