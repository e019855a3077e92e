(* Functions on functions. *)

external id : 'a -> 'a = "%identity"

let const x _ = x
let compose f g x = f (g x)
let flip f x y = f y x
let negate test x = not (test x)

exception Finally_raised of exn

let protect ~finally work =
  let clean_up () = try finally () with e -> raise (Finally_raised e) in
  match work () with
  | result -> clean_up (); result
  | exception e -> clean_up (); raise e
