(* OCaml's side of a module that Python has loaded. *)

open Stdlib
open CamlinternalRaw
module Output = CamlinternalOutput

type any

(* Holds what a Python callable raised. *)
exception Python_error of any

(* Unwinds a call that must end in Python's exception, as after Ctrl-C. *)
exception Interrupted

external ready : unit -> unit = "%c void caml_host_ready()"
external return : unit -> unit = "%c void caml_host_return(value)"
external escape : exn -> unit = "%c void caml_host_escape(value)"
external request : any -> any -> any = "%c value caml_host_call_back(value, value)"
external has_failed : unit -> bool = "%c int caml_host_has_failed()"

let ready () = ready ()
let return () = return ()
let escape e = escape e
let python_error error = Python_error error
let apply f x = f x

let flush () =
  if Output.stdout.used > 0 then Output.flush_quietly Output.stdout;
  if Output.stderr.used > 0 then Output.flush_quietly Output.stderr

let call_back target arguments : any =
  flush ();
  let reply = request target arguments in
  if has_failed () then raise (cast reply) else reply
