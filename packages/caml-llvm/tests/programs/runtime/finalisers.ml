(* Finalisers and alarms run without being asked for, in a program that only allocates. *)

let until name flag garbage =
  while not !flag do garbage () done;
  print_endline name

let watched () =
  let flag = ref false in
  Gc.finalise (fun text -> flag := Bytes.get text 0 = 'x') (Bytes.make 10 'x');
  flag

let () = until "large arrays" (watched ()) (fun () -> ignore (Array.make 100_000 0))
let () = until "lists" (watched ()) (fun () -> let _ = List.init 100 Fun.id in ())

let[@inline never] watch_many count =
  for i = 1 to 1000 do Gc.finalise_last (fun () -> incr count) (ref i) done

let () =
  let count = ref 0 in
  watch_many count;
  let rec churn n = if !count < 1000 then (ignore (List.init 100 (( + ) n)); churn (n + 1)) in
  churn 0;
  print_endline "all of many"

let () =
  let rings = ref 0 in
  let alarm = Gc.create_alarm (fun () -> incr rings) in
  while !rings < 3 do ignore (Array.make 1000 0) done;
  Gc.delete_alarm alarm;
  let before = !rings in
  Gc.full_major ();
  Printf.printf "alarm %b\n" (!rings = before)

(* An alarm's exception stops a computation that would never end. *)
let () =
  let alarm = Gc.create_alarm (fun () -> raise Exit) in
  try
    let rec grow list = grow (0 :: list) in
    grow []
  with Exit -> Gc.delete_alarm alarm; print_endline "stopped"

let[@inline never] fill cell = Weak.set cell 0 (Some (Bytes.make 10 'w'))

let () =
  let cell = Weak.create 1 in
  fill cell;
  while Weak.check cell 0 do ignore (List.init 100 Fun.id) done;
  print_endline "weak"

(* Finalisers don't nest, unless one says that they may. *)
let[@inline never] register release name =
  Gc.finalise
    (fun _ ->
      print_string ("<" ^ name);
      if release then Gc.finalise_release ();
      Gc.full_major ();
      print_string ">")
    (ref name)

let () =
  List.iter
    (fun release ->
      List.iter (register release) [ "a"; "a" ];
      Gc.full_major ();
      print_newline ())
    [ false; true ]
