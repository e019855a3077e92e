(* What interrupts a program: signal handlers, Memprof's callbacks, finalisers and alarms. A program
   that can have any calls [poll] in its own functions and loops, and wherever the library says
   "%poll". *)

open Stdlib

external is_interrupted : unit -> bool = "%ir.is_interrupted"
external wipe_stale : unit -> unit = "%ir.wipe_stale"
external set_interrupted : bool -> unit = "%c void caml_set_interrupted(long)"

(* A module puts here what runs its pending actions, once it can have some. *)
let signals = ref (fun () -> ())
let samples = ref (fun () -> ())
let finalisers = ref (fun () -> ())

let[@inline never] run () =
  set_interrupted false;
  try !signals (); !samples (); !finalisers ()
  with e -> set_interrupted true; raise e

(* A loop that waits for a finaliser must not hold the value in a register that it never uses. *)
let[@inline] poll () = if is_interrupted () then (wipe_stale (); run ())

(* A block that waited for the call in its maker's frame would linger there, and never seem dead. *)
let[@inline never] run_holding block = run (); block
