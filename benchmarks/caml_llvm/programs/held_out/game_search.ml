(* Alpha-beta search of connect-four, on boards that are copied at each move. *)
type player = Red | Yellow
type board = { columns : player list array; turn : player }

let other = function Red -> Yellow | Yellow -> Red
let moves board = List.filter (fun c -> List.length board.columns.(c) < 6) [3; 2; 4; 1; 5; 0; 6]

let play board column =
  let columns = Array.copy board.columns in
  columns.(column) <- columns.(column) @ [board.turn];
  { columns; turn = other board.turn }

let lines =
  let line (c, r) (dc, dr) = List.init 4 (fun i -> c + i * dc, r + i * dr) in
  List.init 42 (fun i -> i mod 7, i / 7)
  |> List.concat_map (fun start -> List.map (line start) [1, 0; 0, 1; 1, 1; 1, -1])
  |> List.filter (List.for_all (fun (c, r) -> c < 7 && r >= 0 && r < 6))

let score board =
  let worth line =
    let count (mine, theirs) (c, r) =
      match List.nth_opt board.columns.(c) r with
      | Some p when p = board.turn -> mine + 1, theirs
      | Some _ -> mine, theirs + 1
      | None -> mine, theirs
    in
    match List.fold_left count (0, 0) line with
    | n, 0 -> n * n * n
    | 0, n -> -(n * n * n)
    | _ -> 0
  in
  List.fold_left (fun sum line -> sum + worth line) 0 lines

let rec search board depth alpha beta =
  let rec best alpha choice = function
    | column :: rest when alpha < beta ->
      let value = -fst (search (play board column) (depth - 1) (-beta) (-alpha)) in
      if value > alpha then best value (Some column) rest else best alpha choice rest
    | _ -> alpha, choice
  in
  match moves board with
  | options when depth > 0 && options <> [] -> best alpha None options
  | _ -> score board, None

let () =
  for game = 1 to int_of_string Sys.argv.(1) do
    let rec go board =
      match search board 5 (-100_000) 100_000 with
      | _, Some column -> print_int column; go (play board column)
      | value, None -> Printf.printf " %d\n" value
    in
    go (play (play { columns = Array.make 7 []; turn = Red } (game mod 7)) (game / 7 mod 7))
  done
