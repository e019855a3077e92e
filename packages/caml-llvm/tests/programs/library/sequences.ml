(* Seq, Queue, Stack, Dynarray, Lazy and the small modules. *)
let attempt show f = print_endline (try show (f ()) with e -> "! " ^ Printexc.to_string e)
let list items = String.concat "," (List.map string_of_int items)
let l f = attempt list f
let i f = attempt string_of_int f

(* Says when each of its nodes is forced. *)
let loud from count =
  let rec at n () = Printf.printf "<%d>" n; if n = from + count then Seq.Nil else Seq.Cons (n, at (n + 1)) in
  at from

let () =
  let open Seq in
  let s f = l (fun () -> List.of_seq (take 7 (f ()))) in
  let a = loud 0 4 and b = loud 10 2 and odd n = n land 1 = 1 and pair (x, y) = 100 * x + y in
  let flat rows = flat_map (fun row -> append row (return (-1))) rows in
  s (fun () -> init (-1) Fun.id); s (fun () -> take (-1) a); s (fun () -> drop (-1) a);
  s (fun () -> drop 2 a); s (fun () -> drop 9 a); s (fun () -> take 2 a); s (fun () -> cycle b); s (fun () -> cycle empty);
  s (fun () -> iterate (fun n -> print_int n; 2 * n) 1); s (fun () -> scan ( + ) 5 a); s (fun () -> mapi ( * ) (filter odd a));
  s (fun () -> take_while (( > ) 2) a); s (fun () -> drop_while (( > ) 2) a);
  s (fun () -> flat (group (fun x y -> x / 2 = y / 2) a));
  s (fun () -> let m = memoize b in append m m); s (fun () -> let o = once b in append o o);
  s (fun () -> map pair (zip a b)); s (fun () -> map2 ( + ) b a); s (fun () -> interleave a b);
  s (fun () -> sorted_merge (fun x y -> Int.compare (x mod 10) (y mod 10)) a b);
  s (fun () -> flat (transpose (List.to_seq [ a; empty; b ]))); s (fun () -> flat (transpose (List.to_seq [ b ])));
  s (fun () -> map pair (product a b)); s (fun () -> map_product ( + ) b (loud 20 2)); s (fun () -> map pair (product (ints 0) (ints 0)));
  s (fun () -> let p, q = partition odd a in append p q);
  s (fun () -> of_dispenser (to_dispenser b)); s (fun () -> unfold (fun n -> if n > 2 then None else Some (n, n + 1)) 0);
  s (fun () -> concat (init 3 (fun n -> take n (repeat n))));
  i (fun () -> compare Int.compare a (loud 0 3)); i (fun () -> Bool.to_int (equal ( = ) b (loud 10 2)));
  i (fun () -> fold_left2 (fun t x y -> t + x * y) 0 a b); i (fun () -> fold_lefti (fun t i x -> t + i * x) (length b) b);
  i (fun () -> Bool.to_int (exists2 ( > ) a b)); i (fun () -> Bool.to_int (for_all odd a)); i (fun () -> Option.get (find_index odd b))

let () =
  let q = Queue.of_seq (List.to_seq [ 1; 2; 3 ]) and r = Queue.create () in
  let twin = Queue.copy q in
  Queue.(transfer q r; transfer twin r; drop r; add (take r) r; iter (fun n -> if n = 1 then add 9 r) r);
  l (fun () -> Queue.length q :: Queue.length r :: List.of_seq (Queue.to_seq r));
  i (fun () -> Queue.peek q); i (fun () -> Queue.clear r; Queue.push 4 r; Queue.fold ( + ) 0 r);
  let s = Stack.of_seq (List.to_seq [ 1; 2; 3 ]) in
  let twin = Stack.copy s in
  l (fun () -> Stack.drop s; Stack.push 7 s; Stack.length s :: List.of_seq (Seq.append (Stack.to_seq s) (Stack.to_seq twin)));
  i (fun () -> Stack.clear s; Stack.pop s)

let () =
  let open Dynarray in
  let d f = l (fun () -> let v = of_list [ 1; 2; 3 ] in f v; capacity v :: to_list v) in
  d (fun v -> add_last v 4); d (fun v -> for n = 1 to 600 do add_last v n done; truncate v 2);
  d (fun v -> append v (copy v); append_array v [| 8; 9; 10 |]; append_list v [ 0 ]; remove_last v; fit_capacity v);
  d (fun v -> ignore (get v 3)); d (fun v -> set v (-1) 0); d (fun v -> clear v; ignore (get v 0));
  d (fun v -> reset v; ignore (get_last v)); d (fun v -> clear v; ignore (pop_last v));
  d (fun v -> truncate v (-1)); d (fun v -> ensure_capacity v (-1)); d (fun v -> set_capacity v (-1));
  d (fun v -> ensure_capacity v max_int); d (fun _ -> ignore (make (-1) 0)); d (fun v -> append v v);
  d (fun v -> set_capacity v 2); d (fun v -> reset v; ensure_extra_capacity v 20; add_last v 5);
  List.iter (fun (src_pos, dst_pos, len) -> d (fun v -> blit ~src:v ~src_pos ~dst:v ~dst_pos ~len))
    [ (0, 2, 3); (1, 0, 2); (0, 0, -1); (2, 0, 2); (0, 4, 1) ];
  d (fun v -> iter (add_last v) v); d (fun v -> ignore (map (fun _ -> remove_last v) v));
  d (fun v -> Seq.iter (add_last v) (to_seq v)); d (fun v -> Seq.iter (fun n -> if n < 3 then add_last v 5) (to_seq_reentrant v));
  d (fun v -> Seq.iter (fun n -> print_int n; truncate v 1) (to_seq_rev_reentrant v));
  d (fun v -> append v (filter (( < ) 1) (mapi ( * ) v)); append_seq v (to_seq_rev (init 2 Fun.id)));
  i (fun () -> compare Int.compare (of_list [ 9 ]) (of_list [ 1; 2; 3 ]));
  let floats = create () in
  for n = 1 to 20 do add_last floats (1e30 ** float n) done;
  Printf.printf "%g\n" (let last = pop_last floats in log last +. (to_array floats).(1))

exception Many of int * string * float * int list

let () =
  let rec loop = lazy (Lazy.force loop + 1) and failing = lazy (print_string "once "; failwith "no") in
  i (fun () -> Lazy.force loop); i (fun () -> Lazy.force failing); i (fun () -> Lazy.force failing);
  Lazy.(Printf.printf "%b %b %g\n" (is_val (map succ (from_val 1))) (is_val (map_val succ (from_val 1))) (force (from_val 0.5)));
  i (fun () -> Option.get None); i (fun () -> Result.get_ok (Error 1)); i (fun () -> Result.get_error (Ok 1));
  l (fun () -> [ Option.compare compare None (Some 1); Result.compare ~ok:compare ~error:compare (Error 0) (Ok 1);
                 Either.compare ~left:compare ~right:compare (Left 5) (Right 1); Bool.compare true false ]);
  i (fun () -> Fun.protect ~finally:(fun () -> print_string "finally ") (fun () -> raise Exit));
  i (fun () -> Fun.protect ~finally:(fun () -> raise Not_found) (fun () -> 1));
  let cell = Atomic.make 1 in
  i (fun () -> Atomic.(incr cell; ignore (compare_and_set cell 2 5); fetch_and_add cell 2 * 10) + 0);
  List.iter (fun e -> i (fun () -> raise e))
    [ Many (-1, "a\"b", 2., [ 1 ]); Stack_overflow; Out_of_memory; Match_failure ("f.ml", 1, 2); Assert_failure ("f.ml", 3, 4); Sys_error "x" ];
  Printexc.register_printer (function Many _ -> Some "many" | Exit -> raise Not_found | _ -> None);
  i (fun () -> raise (Many (0, "", 0., []))); i (fun () -> raise Exit);
  print_endline Obj.Extension_constructor.(name (of_val (Failure "")) ^ name (of_val Queue.Empty));
  let id : int Type.Id.t = Type.Id.make () in
  Printf.printf "%b %b\n" (Type.Id.provably_equal id id <> None) (Type.Id.provably_equal id (Type.Id.make ()) <> None)

type _ Effect.t += Ask : int * string -> unit Effect.t

let () = i (fun () -> raise (Effect.Unhandled (Ask (1, "a"))))

(* Dynarray.blit's messages, also where the end of a region overflows. *)
let () =
  List.iter
    (fun (src_pos, dst_pos, len) ->
      let src = Dynarray.make 3 1 and dst = Dynarray.make 2 0 in
      try Dynarray.blit ~src ~src_pos ~dst ~dst_pos ~len
      with Invalid_argument message -> print_endline message)
    [ (0, 0, -1); (2, 0, 2); (0, 3, 1); (1, 3, max_int); (1, 0, max_int); (1, 1, max_int); (max_int, 0, 1) ]
