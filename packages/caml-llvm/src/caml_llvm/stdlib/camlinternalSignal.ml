(* Signal handlers. A program that can install one calls [poll] in each of its own functions and
   loops, and wherever the library says "%poll". *)

open Stdlib

external recorder : unit -> int = "%c long caml_signal_recorder()"
external next : unit -> int = "%c long caml_next_signal()"

(* Sys puts here what runs the handler of a signal, given the system's number for it. *)
let handle = ref (fun (_ : int) -> ())

let rec poll () = match next () with 0 -> () | number -> !handle number; poll ()
