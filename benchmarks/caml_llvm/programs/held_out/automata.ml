(* Turns regular expressions into automata by the subset construction, and runs them. *)
module States = Set.Make (Int)
module Subsets = Map.Make (States)

type regex = Char of char | Either of regex * regex | Then of regex * regex | Many of regex
type edge = Step of char * int | Split of int * int | Accept

let compile regex =
  let edges = Hashtbl.create 16 in
  let add edge = let id = Hashtbl.length edges in Hashtbl.replace edges id edge; id in
  let rec go next = function
    | Char c -> add (Step (c, next))
    | Either (a, b) -> let a = go next a in add (Split (a, go next b))
    | Then (a, b) -> go (go next b) a
    | Many a -> let id = add Accept in Hashtbl.replace edges id (Split (go id a, next)); id
  in
  let start = go (add Accept) regex in
  start, Array.init (Hashtbl.length edges) (Hashtbl.find edges)

let determinise (start, edges) =
  let rec close state set =
    if States.mem state set then set
    else match edges.(state) with
      | Split (a, b) -> close a (close b (States.add state set))
      | _ -> States.add state set
  in
  let follow set c =
    States.fold (fun s found -> match edges.(s) with Step (d, next) when c = d -> close next found | _ -> found)
      set States.empty
  in
  let numbers = ref Subsets.empty and count = ref 0 and pending = Queue.create () and rows = ref [] in
  let number set =
    try Subsets.find set !numbers
    with Not_found ->
      numbers := Subsets.add set !count !numbers;
      Queue.add set pending;
      incr count;
      !count - 1
  in
  ignore (number (close start States.empty));
  while not (Queue.is_empty pending) do
    let set = Queue.pop pending in
    rows := (States.mem 0 set, Array.map (fun c -> number (follow set c)) [| 'a'; 'b'; 'c' |]) :: !rows
  done;
  Array.of_list (List.rev !rows)

let matches table text =
  let step (state, hits) c =
    let next = (snd table.(state)).(Char.code c - 97) in
    next, if fst table.(next) then hits + 1 else hits
  in
  snd (String.fold_left step (0, 0) text)

let () =
  let any = Either (Char 'a', Either (Char 'b', Char 'c')) in
  let text = String.init 100_000 (fun i -> Char.chr (97 + i * i / 7 mod 3)) in
  for round = 1 to int_of_string Sys.argv.(1) do
    let tail = List.fold_left (fun r _ -> Then (r, any)) (Char 'a') (List.init (8 + round mod 3) Fun.id) in
    let table = determinise (compile (Then (Many any, tail))) in
    Printf.printf "%d %d\n" (Array.length table) (matches table text)
  done
