(* k-means on points in eight dimensions, as arrays of floats. *)
type cluster = { mutable members : int; sum : float array }

let distance a b =
  let total = ref 0. in
  Array.iteri (fun i x -> let d = x -. b.(i) in total := !total +. d *. d) a;
  !total

let nearest centres point =
  let closer (best, least, i) centre =
    let d = distance point centre in
    if d < least then i, d, i + 1 else best, least, i + 1
  in
  let best, least, _ = Array.fold_left closer (0, infinity, 0) centres in
  best, least

let improve points centres =
  let clusters = Array.map (fun centre -> { members = 0; sum = Array.map (fun _ -> 0.) centre }) centres in
  let assign error point =
    let index, d = nearest centres point in
    let cluster = clusters.(index) in
    cluster.members <- cluster.members + 1;
    Array.iteri (fun i x -> cluster.sum.(i) <- cluster.sum.(i) +. x) point;
    error +. d
  in
  let error = List.fold_left assign 0. points in
  Array.map (fun c -> Array.map (fun x -> x /. float_of_int (max 1 c.members)) c.sum) clusters, error

let () =
  Random.init 5;
  let points = List.init 20_000 (fun i -> Array.init 8 (fun axis -> float_of_int (i * axis mod 7) +. Random.float 3.)) in
  let centres = ref (Array.of_list (List.filteri (fun i _ -> i < 16) points)) in
  for _ = 1 to int_of_string Sys.argv.(1) do
    let better, error = improve points !centres in
    centres := better;
    Printf.printf "%.4f\n" error
  done
