(* List and Array: results, errors, and the order in which they call back. *)
let attempt show f = print_endline (try show (f ()) with e -> "! " ^ Printexc.to_string e)
let ints l = String.concat "," (List.map string_of_int l)
let l f = attempt ints f
let a f = l (fun () -> Array.to_list (f ()))
let i f = attempt string_of_int f
let b f = attempt string_of_bool f
let o f = l (fun () -> Option.to_list (f ()))
let see x = print_int x; print_char ' '; x
let even x = see x land 1 = 0
let plus x y = see x + y
let xs = [ 3; 1; 4; 1; 5; 9; 2 ] and short = [ 7; 8; 9 ]

let () =
  let open List in
  i (fun () -> hd []); l (fun () -> tl []); i (fun () -> nth xs 7); o (fun () -> nth_opt xs (-1));
  l (fun () -> [ length xs; compare_lengths xs short; compare_length_with xs 7; compare_length_with [] (-1);
                 compare_length_with xs (-1); compare Int.compare short xs; compare Int.compare [] xs ]);
  l (fun () -> init 5 see); l (fun () -> init (-1) see);
  l (fun () -> map see xs @ rev_map see short @ mapi plus short);
  l (fun () -> filter even xs @ filteri (fun i x -> even (i + x)) xs);
  l (fun () -> concat_map (fun x -> init (see x mod 3) Fun.id) xs @ flatten [ []; short; []; [ 1 ] ]);
  l (fun () -> filter_map (fun x -> if even x then Some (-x) else None) xs);
  l (fun () -> let total, l = fold_left_map (fun t x -> (t + see x, t)) 0 xs in total :: l);
  i (fun () -> fold_right plus xs (fold_left plus 0 short));
  iter (fun (p, q) ->
      l (fun () -> map2 plus p q); l (fun () -> rev_map2 plus p q);
      i (fun () -> fold_right2 (fun x y t -> plus x y + t) p q 0);
      i (fun () -> iter2 (fun x y -> ignore (plus x y)) p q; fold_left2 (fun t x y -> t + x * y) 0 p q);
      b (fun () -> for_all2 (fun x y -> see x < 10) p q); b (fun () -> exists2 (fun x _ -> even x) p q);
      l (fun () -> snd (split (combine p q))); b (fun () -> equal (fun x y -> see x > 0) p q))
    [ (xs, short); (short, short); ([ 1; 2 ], short); (short, [ 1 ]) ];
  b (fun () -> for_all even xs || exists even xs && mem 9 xs && not (memq 0 xs) && mem nan [ nan ]);
  i (fun () -> find even [ 1 ]); o (fun () -> find_opt even xs); o (fun () -> find_index even xs);
  o (fun () -> find_mapi (fun i x -> if even x then Some (i * x) else None) xs);
  l (fun () -> take 2 xs @ take 9 short @ drop 5 xs @ drop 9 xs); l (fun () -> take (-1) xs); l (fun () -> drop (-1) xs);
  l (fun () -> take_while (Fun.negate even) xs @ drop_while (Fun.negate even) xs);
  l (fun () -> let p, q = partition even xs in p @ q);
  l (fun () -> let p, q = partition_map (fun x -> if even x then Left x else Right (-x)) xs in p @ q);
  let pairs = mapi (fun i x -> (x, i)) xs in
  i (fun () -> assoc 1 pairs + assq 9 pairs); i (fun () -> assoc 0 pairs); o (fun () -> assq_opt 0 pairs);
  l (fun () -> map snd (remove_assoc 1 pairs @ remove_assq 0 pairs));
  l (fun () -> merge Int.compare [ 1; 4; 9 ] [ 2; 4; 5 ] @ of_seq (Seq.map see (to_seq short)))

let () =
  let open Array in
  let v = of_list xs and w = of_list short in
  a (fun () -> make (-1) 0); a (fun () -> init (-1) see); a (fun () -> init 3 see); a (fun () -> sub v 5 3);
  i (fun () -> length (create_float (-1)));
  List.iter (fun (r, c) ->
      a (fun () -> concat (to_list (make_matrix r c 1)));
      a (fun () -> concat (to_list (init_matrix r c (fun i j -> see (10 * i + j))))))
    [ (2, 3); (0, -1); (-1, 2); (2, 0) ];
  a (fun () -> concat [ [||]; sub v 1 2; [||]; append w (copy w); [||] ]);
  a (fun () -> let c = copy v in blit c 0 c 2 4; fill c 0 2 0; map_inplace succ c; mapi_inplace ( * ) c; c);
  a (fun () -> blit v 0 w 1 3; w); a (fun () -> fill v 1 max_int 0; v);
  a (fun () -> append (map see w) (mapi plus w)); a (fun () -> map2 plus v w); a (fun () -> fst (split (combine v w)));
  i (fun () -> iter2 (fun _ _ -> ()) v w; 0); b (fun () -> for_all2 ( = ) v w); b (fun () -> exists2 ( = ) v w);
  i (fun () -> fold_right plus w (fold_left plus 0 w));
  a (fun () -> snd (fold_left_map (fun t x -> (t + x, see t)) 0 v));
  b (fun () -> exists even v && not (for_all even v) && mem 9 v && not (memq 0 v));
  o (fun () -> find_opt even v); o (fun () -> find_index even v); o (fun () -> find_map (fun _ -> None) v);
  a (fun () -> of_seq (Seq.map (fun (i, x) -> i * x) (to_seqi (init 20 Fun.id))));
  a (fun () -> let c = copy v in shuffle ~rand:(fun n -> see n / 2) c; c); a (fun () -> shuffle ~rand:Fun.id w; w);
  let floats = concat [ map float v; of_seq (List.to_seq [ 0.5; 1e300 ]); init 2 float; of_list [ -1. ] ] in
  sort Float.compare floats;
  iter (Printf.printf "%g ") floats

(* Every sort compares what OCaml's does, in its order, and leaves ties as it does. *)
let () =
  let trace = ref 0 and seed = ref 1 in
  let note n = trace := (!trace * 31 + n) land 0xFFFFFFF in
  let order (x, i) (y, j) = note i; note j; Int.compare x y in
  let in_place sort items = let v = Array.of_list items in sort order v; Array.to_list v in
  List.iter (fun sort ->
      for size = 0 to 40 do
        List.iter (fun range ->
            let items = List.init size (fun i -> seed := (!seed * 75 + 74) mod 65537; (!seed mod range, i)) in
            List.iter (fun (_, i) -> note i) (sort items))
          [ 2; 5; 1000 ]
      done;
      i (fun () -> !trace))
    [ List.sort order; List.sort_uniq order; in_place Array.sort; in_place Array.stable_sort ]

let () =
  let open StdLabels in
  l (fun () -> List.fold_left ~init:[] xs ~f:(fun t x -> x :: t) |> List.sort_uniq ~cmp:compare);
  a (fun () -> Array.sub ~len:2 (Array.init 5 ~f:succ) ~pos:1);
  print_endline (String.concat ~sep:"+" (String.split_on_char "a b" ~sep:' '))
