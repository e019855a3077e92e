(* More handlers at once than there are stacks, with young blocks in their frames. *)
open Effect
open Effect.Deep

type _ Effect.t += Pause : unit t | Ask : int t

let ready = Queue.create ()
let total = ref 0

let rec descend id depth =
  if depth = 0 then (perform Pause; [])
  else
    let mine = string_of_int (id * depth) in
    let rest = descend id (depth - 1) in
    if depth mod 7 = 0 then perform Pause;
    mine :: rest

let task id () =
  match String.length (String.concat "" (descend id (id mod 23))) with
  | length -> total := !total * 31 land 0xffffff + length
  | effect Pause, k ->
    if id mod 101 = 0 then ()
    else if id mod 103 = 0 then (try discontinue k Exit with Exit -> incr total)
    else Queue.add (fun () -> continue k ()) ready

let rec nested depth =
  if depth = 0 then perform Ask
  else match 1 + nested (depth - 1) with n -> n | effect Pause, k -> continue k ()

let () =
  for _ = 1 to 2 do
    for id = 1 to 1500 do Queue.add (task id) ready done;
    while not (Queue.is_empty ready) do Queue.pop ready () done;
    Gc.full_major ();
    Printf.printf "%d\n" !total
  done;
  Printf.printf "%d\n" (match nested 1500 with n -> n | effect Ask, k -> continue k 7)
