(* Hashtbl, Map and Set under random operations. Orders and shapes are OCaml's too. *)
let trace = ref 0
let note n = trace := (!trace * 31 + n) land 0xFFFFFFF
let report name = Printf.printf "%s %d\n" name !trace; trace := 0
let seed = ref 7
let draw n = seed := (!seed * 75 + 74) mod 65537; !seed mod n
let noted test x = note x; test x
let some = function Some n -> note n | None -> note (-1)

let () =
  let open Hashtbl in
  let table = create 1 in
  let dump table = iter (fun (k, _) v -> note k; note v) table; note (length table) in
  for round = 1 to 1500 do
    let key = (draw 300, "k") in
    match draw 10 with
    | 0 | 1 | 2 -> add table key round
    | 3 | 4 -> replace table key round
    | 5 -> remove table key
    | 6 -> List.iter note (find_all table key); some (find_opt table key)
    | 7 -> note (try find table key with Not_found -> Bool.to_int (mem table key))
    | _ -> if round mod 20 = 0 then dump table
  done;
  report "operations";
  filter_map_inplace (fun _ v -> if noted (fun v -> v mod 3 = 0) v then None else Some (v + 1)) table;
  dump (copy table); dump (of_seq (to_seq table)); dump (rebuild table); Seq.iter note (to_seq_values table);
  let { num_buckets; max_bucket_length; bucket_histogram; _ } = stats table in
  note num_buckets; note max_bucket_length; Array.iter note bucket_histogram;
  report "whole";
  iter (fun (k, s) v -> note k; if s = "k" then add table (k, "new") v; replace table (k, s) 0) table;
  dump table;
  report "growing during a traversal";
  clear table; note (stats table).num_buckets; reset table; note (stats table).num_buckets;
  List.iter note [ hash "text"; hash 1.5; hash [ 1; 2 ]; seeded_hash 5 (Some 'a'); hash_param 2 9 [ 1; 2; 3 ] ];
  let module Folded = Make (struct
    type t = string
    let equal a b = String.lowercase_ascii a = String.lowercase_ascii b
    let hash s = -hash (String.lowercase_ascii s)
  end) in
  let words = Folded.of_seq (Seq.map (fun w -> (w, 1)) (List.to_seq [ "One"; "two"; "ONE"; "three"; "Two" ])) in
  Folded.remove words "THREE";
  Folded.iter (fun w _ -> print_string w) words;
  report ""

(* Every word of a value, whatever its type. *)
let rec shape v =
  if Obj.is_int v then note (Obj.obj v) else for i = 0 to Obj.size v - 1 do shape (Obj.field v i) done

module S = Set.Make (Int)

let () =
  let open S in
  let random () = of_list (List.init (draw 9 * draw 9) (fun _ -> draw 99)) in
  let check name f =
    for _ = 1 to 25 do
      let a = random () in
      shape (Obj.repr (f a (random ()) (draw 99)))
    done;
    report name
  in
  check "add" (fun a b _ -> fold add b a);
  check "remove" (fun a b _ -> fold remove b a);
  check "union" (fun a b _ -> union a b);
  check "inter" (fun a b _ -> inter a b);
  check "diff" (fun a b _ -> diff a b);
  check "split" (fun a _ x -> let l, found, r = split x a in note (Bool.to_int found); shape (Obj.repr l); r);
  check "filter" (fun a _ x -> note (Bool.to_int (filter (fun _ -> true) a == a)); filter (noted (fun y -> y mod 3 > 0)) a);
  check "partition" (fun a _ x -> let p, q = partition (noted (fun y -> y mod 3 > 0)) a in shape (Obj.repr p); q);
  check "map" (fun a _ x -> map (noted (fun y -> y * x mod 50)) a);
  check "filter_map" (fun a _ x -> filter_map (noted (fun y -> if y mod 4 = 0 then None else Some (y lxor x))) a);
  check "queries" (fun a b x ->
      List.iter (fun b -> note (Bool.to_int b))
        [ mem x a; subset a b; subset (inter a b) b; disjoint a b; equal a b; exists (noted (( < ) x)) a; for_all (noted (( < ) x)) b ];
      List.iter some [ min_elt_opt a; max_elt_opt a; choose_opt b; find_first_opt (noted (( < ) x)) a; find_last_opt (noted (( > ) x)) a ];
      List.iter note (compare a b :: cardinal a :: elements a);
      of_seq (Seq.append (to_seq_from x a) (to_rev_seq b)))

module M = Map.Make (Int)

let () =
  let open M in
  let random () = of_list (List.init (draw 9 * draw 9) (fun i -> (draw 99, i))) in
  let check name f =
    for _ = 1 to 25 do
      let a = random () in
      shape (Obj.repr (f a (random ()) (draw 99)))
    done;
    report name
  in
  let keep k v = note k; if v mod 3 = 0 then None else Some (v + k) in
  check "remove" (fun a b _ -> fold (fun k _ -> remove k) b a);
  check "update" (fun a b _ -> fold (fun k v -> update k (fun old -> keep k (v + Option.value old ~default:0))) b a);
  check "merge" (fun a b _ -> merge (fun k x y -> keep k (Option.value x ~default:1 - Option.value y ~default:2)) a b);
  check "union" (fun a b _ -> union (fun k x y -> keep k (x - y)) a b);
  check "filter_map" (fun a _ _ -> filter_map keep (mapi (fun k v -> note k; v + 1) a));
  check "partition" (fun a _ _ -> fst (partition (fun k v -> keep k v <> None) (filter (fun k _ -> k mod 5 > 0) a)));
  check "split" (fun a _ x -> let l, found, r = split x a in some found; shape (Obj.repr l); r);
  check "queries" (fun a b x ->
      some (find_opt x a); note (compare Int.compare a b); note (Bool.to_int (equal ( = ) a a && add x 1 empty <> empty));
      List.iter (fun p -> some (Option.map snd p)) [ min_binding_opt a; max_binding_opt a; find_first_opt (( < ) x) a ];
      shape (Obj.repr (bindings (fold (fun k -> add_to_list (k mod 4)) a empty)));
      of_seq (Seq.append (to_seq_from x a) (to_rev_seq b)))

let () =
  let open MoreLabels in
  let module M = Map.Make (String) in
  let table = Hashtbl.create 1 in
  M.iter (M.add ~key:"a" ~data:1 M.empty) ~f:(fun ~key ~data -> Hashtbl.add table ~key ~data);
  Hashtbl.fold table ~init:() ~f:(fun ~key ~data () -> Printf.printf "%s=%d\n" key data)
