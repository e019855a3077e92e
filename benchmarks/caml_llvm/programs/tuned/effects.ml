(* A generator, a state handler and a round-robin scheduler, with effect handlers. *)
open Effect
open Effect.Deep

type _ Effect.t += Emit : int -> unit t | Get : int t | Put : int -> unit t | Pause : unit t

type tree = Leaf | Node of tree * int * tree

let rec tree depth n = if depth = 0 then Leaf else Node (tree (depth - 1) (2 * n), n, tree (depth - 1) (2 * n + 1))
let rec walk = function Leaf -> () | Node (left, n, right) -> walk left; perform (Emit n); walk right

let to_seq producer () =
  match producer () with
  | () -> Seq.Nil
  | effect Emit n, k -> Seq.Cons (n, fun () -> continue k ())

let with_state start body =
  let state : int ref = ref start in
  match body () with
  | () -> !state
  | effect Get, k -> continue k !state
  | effect Put n, k -> state := n; continue k ()

let schedule tasks =
  let ready = Queue.create () in
  let next () = match Queue.take_opt ready with Some resume -> resume () | None -> () in
  let start task () =
    match task () with
    | () -> next ()
    | effect Pause, k -> Queue.add (fun () -> continue k ()) ready; next ()
  in
  List.iter (fun task -> Queue.add (start task) ready) tasks;
  next ()

let () =
  let numbers = tree 15 1 in
  for round = 1 to int_of_string Sys.argv.(1) do
    let sum = Seq.fold_left ( + ) 0 (to_seq (fun () -> walk numbers)) in
    let state = with_state round (fun () -> for i = 1 to 20_000 do perform (Put (perform Get lxor i)) done) in
    let turns = ref 0 in
    schedule (List.init 200 (fun id () -> for _ = 1 to 100 do turns := !turns * 3 land 0xffff + id; perform Pause done));
    Printf.printf "%d %d %d\n" sum state !turns
  done
