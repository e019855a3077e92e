(* Shortest paths and neighbourhoods of a random graph, with Map and Set. *)
module Ints = Set.Make (Int)
module By_node = Map.Make (Int)
module Frontier = Set.Make (struct type t = int * int let compare = compare end)

let seed = ref 42
let random bound =
  seed := (!seed * 1103515245 + 12345) land 0x3fffffff;
  (!seed lsr 8) mod bound

let random_graph nodes =
  let graph = ref By_node.empty in
  for _ = 1 to 5 * nodes do
    let source = random nodes in
    let target = random nodes in
    let edge = target, 1 + random 100 in
    graph := By_node.update source (fun old -> Some (edge :: Option.value old ~default:[])) !graph
  done;
  !graph

let edges graph node = Option.value (By_node.find_opt node graph) ~default:[]

let distances graph start =
  let rec search frontier settled =
    match Frontier.min_elt_opt frontier with
    | None -> settled
    | Some ((distance, node) as nearest) ->
      let frontier = Frontier.remove nearest frontier in
      if By_node.mem node settled then search frontier settled
      else
        let reach frontier (next, cost) =
          if By_node.mem next settled then frontier
          else Frontier.add (distance + cost, next) frontier
        in
        search (List.fold_left reach frontier (edges graph node)) (By_node.add node distance settled)
  in
  search (Frontier.singleton (0, start)) By_node.empty

let rec within graph steps nodes =
  if steps = 0 then nodes
  else
    let around node found = Ints.union found (Ints.of_list (List.map fst (edges graph node))) in
    within graph (steps - 1) (Ints.fold around nodes nodes)

let () =
  let nodes = 10_000 in
  let graph = random_graph nodes in
  for start = 1 to int_of_string Sys.argv.(1) do
    let found = distances graph start in
    let near = within graph 5 (Ints.singleton start) in
    let other = within graph 5 (Ints.singleton (start + 1)) in
    Printf.printf "%d %d %d\n"
      (By_node.fold (fun _ distance sum -> sum + distance) found 0)
      (Ints.cardinal (Ints.inter near other))
      (Ints.cardinal (Ints.filter (fun node -> node mod 3 = 0) (Ints.diff near other)))
  done
