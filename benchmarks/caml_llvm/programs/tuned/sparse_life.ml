(* The game of life on an unbounded board, with Hashtbl on pairs. *)
let offsets = [-1, -1; -1, 0; -1, 1; 0, -1; 0, 1; 1, -1; 1, 0; 1, 1]

let step alive =
  let neighbours = Hashtbl.create 1024 in
  Hashtbl.iter
    (fun (x, y) () ->
       List.iter
         (fun (dx, dy) ->
            let cell = x + dx, y + dy in
            let count = try Hashtbl.find neighbours cell with Not_found -> 0 in
            Hashtbl.replace neighbours cell (count + 1))
         offsets)
    alive;
  let next = Hashtbl.create 1024 in
  Hashtbl.iter
    (fun cell count -> if count = 3 || (count = 2 && Hashtbl.mem alive cell) then Hashtbl.add next cell ())
    neighbours;
  next

let () =
  let board = ref (Hashtbl.create 16) and seed = ref 1 in
  for x = 0 to 149 do
    for y = 0 to 149 do
      seed := (!seed * 1103515245 + 12345) land 0x3fffffff;
      if (!seed lsr 12) mod 3 = 0 then Hashtbl.add !board (x, y) ()
    done
  done;
  for generation = 1 to int_of_string Sys.argv.(1) do
    board := step !board;
    if generation mod 50 = 0 then Printf.printf "%d\n" (Hashtbl.length !board)
  done
