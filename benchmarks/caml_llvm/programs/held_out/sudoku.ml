(* Completes sudoku grids, trying the cell with the fewest candidates first. *)
exception Solved

let peers =
  Array.init 81 (fun cell ->
      List.init 81 Fun.id
      |> List.filter (fun other ->
          other <> cell
          && (other / 9 = cell / 9 || other mod 9 = cell mod 9
              || (other / 27 = cell / 27 && other mod 9 / 3 = cell mod 9 / 3))))

let candidates grid cell =
  let taken = List.fold_left (fun set peer -> set lor (1 lsl grid.(peer))) 0 peers.(cell) in
  List.filter (fun digit -> taken land (1 lsl digit) = 0) [1; 2; 3; 4; 5; 6; 7; 8; 9]

let rec search grid steps =
  incr steps;
  let best = ref None in
  Array.iteri
    (fun cell digit ->
       if digit = 0 then
         let options = candidates grid cell in
         match !best with
         | Some (_, fewest) when List.length fewest <= List.length options -> ()
         | _ -> best := Some (cell, options))
    grid;
  match !best with
  | None -> raise Solved
  | Some (cell, options) ->
    List.iter (fun digit -> grid.(cell) <- digit; search grid steps) options;
    grid.(cell) <- 0

let puzzle round =
  Array.init 81 (fun cell ->
      let row = cell / 9 and column = cell mod 9 in
      if (cell * cell * 7 + cell * round) mod 83 < 22 then 1 + (row * 3 + row / 3 + column + round) mod 9 else 0)

let () =
  for round = 1 to int_of_string Sys.argv.(1) do
    let grid = puzzle round and steps = ref 0 in
    (try search grid steps with Solved -> ());
    Printf.printf "%d %s\n" !steps (String.init 81 (fun cell -> Char.chr (48 + grid.(cell))))
  done
