(* Formatted output. The compiler expands most calls with a literal format, and skips all this. *)

open CamlinternalFormat

let kfprintf finish channel format =
  let print pieces =
    play pieces ~text:(output_string channel) ~flush:(fun () -> flush channel)
      ~call:(fun print -> print channel);
    finish channel
  in
  collect print format

let kbprintf finish buffer format =
  let print pieces =
    play pieces ~text:(Buffer.add_string buffer) ~flush:ignore ~call:(fun print -> print buffer);
    finish buffer
  in
  collect print format

let ksprintf finish format =
  let print pieces =
    let buffer = CamlinternalBuffer.create 64 in
    let text part = CamlinternalBuffer.add_string buffer part in
    play pieces ~text ~flush:ignore ~call:(fun print -> text (print ()));
    finish (CamlinternalBuffer.contents buffer)
  in
  collect print format

let ikfprintf finish sink format = discard (fun () -> finish sink) format
let ikbprintf = ikfprintf
let kprintf = ksprintf
let fprintf channel format = kfprintf ignore channel format
let bprintf buffer format = kbprintf ignore buffer format
let ifprintf sink format = ikfprintf ignore sink format
let ibprintf = ifprintf
let printf format = fprintf stdout format
let eprintf format = fprintf stderr format
let sprintf format = ksprintf (fun text -> text) format
