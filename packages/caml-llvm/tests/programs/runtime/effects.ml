open Effect
open Effect.Deep

type _ Effect.t += Yield : int -> unit t | Ask : string t | Fork : (unit -> unit) -> unit t | Pause : unit t

let rec walk depth n =
  if depth = 0 then perform (Yield n)
  else begin
    walk (depth - 1) (2 * n);
    walk (depth - 1) ((2 * n) + 1)
  end

let to_seq f () =
  match f () with () -> Seq.Nil | effect Yield n, k -> Seq.Cons (n, fun () -> continue k ())

let () = Printf.printf "generator %d\n" (Seq.fold_left ( + ) 0 (to_seq (fun () -> walk 12 1)))

let () =
  let inner () = try perform Ask ^ perform Ask with effect Yield _, k -> continue k () in
  print_endline (try inner () with effect Ask, k -> continue k (String.make 2 'x') ^ "!")

let () =
  let guarded () = Fun.protect ~finally:(fun () -> print_endline "cleaned") (fun () -> perform Ask) in
  print_endline
    (match guarded () with s -> s | exception Exit -> "exit" | effect Ask, k -> discontinue k Exit)

let () =
  try ignore (try perform Ask with effect Ask, k -> continue k "a" ^ continue k "b")
  with Continuation_already_resumed -> print_endline "once only"

let () =
  let ask () = try perform Ask with Unhandled Ask -> "unhandled" in
  print_endline (ask ());
  print_endline (try ask () with effect Pause, k -> continue k ())

let () =
  let queue = Queue.create () and sum = ref 0 in
  let next () = match Queue.take_opt queue with Some k -> continue k () | None -> () in
  let rec spawn f =
    match f () with
    | () -> next ()
    | effect Pause, k -> Queue.push k queue; next ()
    | effect Fork g, k -> Queue.push k queue; spawn g
  in
  let task i () =
    let mine = List.init 5 (( + ) i) in
    List.iter (fun n -> perform Pause; sum := !sum + n) mine
  in
  spawn (fun () -> for i = 1 to 2000 do perform (Fork (task i)) done);
  Printf.printf "scheduler %d\n" !sum

let () =
  let dropped = ref 0 in
  for i = 1 to 20000 do
    match to_seq (fun () -> walk 3 i) () with Seq.Cons (n, _) -> dropped := !dropped + n | Seq.Nil -> ()
  done;
  Printf.printf "dropped %d\n" !dropped

let () =
  let rec depth n = if n = 0 then String.length (perform Ask) else 1 + depth (n - 1) in
  Printf.printf "deep %d\n" (try depth 1_000_000 with effect Ask, k -> continue k "abc")

let () =
  let open Effect.Shallow in
  let rec count : type a. (a, unit) continuation -> a -> int -> int =
   fun k v n ->
    continue_with k v
      {
        retc = (fun () -> n);
        exnc = raise;
        effc =
          (fun (type b) (e : b Effect.t) ->
            match e with Yield _ -> Some (fun (k : (b, _) continuation) -> count k () (n + 1)) | _ -> None);
      }
  in
  Printf.printf "shallow %d\n" (count (fiber (fun () -> walk 10 1)) () 0)
