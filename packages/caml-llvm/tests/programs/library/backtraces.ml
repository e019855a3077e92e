(* What a program sees of backtraces without -g, apart from the lines of the library itself. *)

open Printexc

let show name backtrace = Printf.printf "-- %s\n%s" name (raw_backtrace_to_string backtrace)
let attempt name f = try ignore (f ()); print_endline "no exception" with _ -> show name (get_raw_backtrace ())
let[@inline never] divide a b = a / b
let[@inline never] average list = 1 + divide (List.fold_left ( + ) 0 list) (List.length list)
let[@inline never] own x = if x > 0 then raise Exit else x
let[@inline never] here count = get_callstack count
let[@inline never] rec deep n = if n = 0 then here 3 else Sys.opaque_identity (deep (n - 1))
let[@inline never] rec loop n = if n = 0 then here 2 else loop (n - 1)

let[@inline never] parse text =
  1 + int_of_string
        (text ^ "?")

let () =
  Printf.printf "%b\n" (backtrace_status ());
  attempt "not recording" (fun () -> average []);
  record_backtrace true;
  attempt "the program's own raise" (fun () -> own 1);
  attempt "division" (fun () -> average []);
  attempt "left as it was" (fun () -> own 1);
  attempt "bounds" (fun () -> (Sys.opaque_identity [||]).(1));
  attempt "primitive" (fun () -> parse "x");
  attempt "up to the first handler" (fun () -> try average [] with Exit -> 0);
  let saved = here 1 in
  attempt "given" (fun () -> raise_with_backtrace Exit saved);
  record_backtrace false;
  show "switched off" (get_raw_backtrace ());
  show "none asked" (here 0);
  show "deep" (deep 100_000);
  show "tail calls" (loop 100_000);
  print_string (get_backtrace ())

let () =
  let stack = deep 1 in
  let describe slot =
    let { filename; line_number; start_char; end_char; end_line; end_col } = Option.get (Slot.location slot) in
    Printf.printf "%s %s %d %d %d %d %d %b %b\n" (Option.get (Slot.name slot)) filename line_number
      start_char end_char end_line end_col (Slot.is_raise slot) (Slot.is_inline slot)
  in
  Array.iter describe (Option.get (backtrace_slots stack));
  describe (convert_raw_backtrace_slot (get_raw_backtrace_slot stack 1));
  Array.iter describe (Option.get (backtrace_slots_of_raw_entry (raw_backtrace_entries stack).(0)));
  Printf.printf "%d %b %b\n" (raw_backtrace_length stack) (here 1 = here 1) (backtrace_slots (here 0) = None);
  (try ignore (get_raw_backtrace_slot stack 3) with Invalid_argument text -> print_endline text);
  record_backtrace true;
  (try ignore (parse "y") with Failure _ -> describe (Option.get (backtrace_slots (get_raw_backtrace ()))).(0));
  try ignore (List.assoc 1 []) with Not_found -> Printf.printf "%b\n" (get_backtrace () <> "")

(* Each fiber has its own calls. *)
type _ Effect.t += Pause : unit Effect.t

let[@inline never] pause () = Effect.perform Pause; show "resumed" (here 3)
let[@inline never] worker () = pause (); print_endline "done"

let () =
  match worker () with
  | () -> ()
  | effect Pause, k ->
      show "suspended" (Effect.Deep.get_callstack k 2);
      show "handler" (here 2);
      Effect.Deep.continue k ()

(* The call that [@tail_mod_cons] makes last leaves no frame. *)
let[@tail_mod_cons] rec depths n =
  if n = 0 then [ Printexc.(raw_backtrace_length (get_callstack 100)) ] else 0 :: depths (n - 1)

let () = Printf.printf "%b\n" (List.nth (depths 50) 50 < 10)
