(* The calls that the user's code is in the middle of. Only a program that can read a backtrace keeps
   this trail; see lower/trail.py. *)

open CamlinternalRaw

external is_kept : unit -> bool = "%keeps_trail"
external ( + ) : int -> int -> int = "%addint"
external ( - ) : int -> int -> int = "%subint"
external ( < ) : int -> int -> bool = "%lessthan"
external ( == ) : 'a -> 'a -> bool = "%eq"
external ( = ) : string -> string -> bool = "%equal"

type location = {
  filename : string;
  line_number : int;
  start_char : int;
  end_char : int;
  end_line : int;
  end_col : int;
}

(* The compiler makes these, as static data. *)
type site = { id : int; name : string; is_raise : bool; location : location }

external put : site array -> int -> site -> unit = "%ir.int_array_set"

(* Each fiber has its own. *)
type t = { mutable sites : site array; mutable depth : int; mutable parent : t option }

let create () = { sites = [||]; depth = 0; parent = None }

type state = {
  mutable current : t;
  mutable is_recording : bool;
  mutable raised : exn;  (* By the library, since a handler last ran. *)
  mutable backtrace : site array;
}

let state = { current = create (); is_recording = false; raised = cast (); backtrace = [||] }

let[@inline never] grow trail =
  let larger = array_of_zeros (trail.depth + trail.depth + 32) 0 in
  array_blit trail.sites 0 larger 0 trail.depth;
  trail.sites <- larger

let[@inline] push trail site =
  let depth = trail.depth in
  if depth == array_length trail.sites then grow trail;
  put trail.sites depth site;
  trail.depth <- depth + 1

let[@inline] current () = state.current
let[@inline] depth trail = trail.depth
let[@inline] cut trail depth = trail.depth <- depth

(* At most [count] of the sites above [floor], the innermost first. *)
let innermost trail floor count : site array =
  let count = if count < trail.depth - floor then count else trail.depth - floor in
  let found = array_of_zeros (if count < 0 then 0 else count) 0 in
  for i = 0 to count - 1 do
    put found i (array_at trail.sites (trail.depth - 1 - i))
  done;
  found

external append : site array -> site array -> site array = "%ir.array_append"

(* The same through the parents, up to the trail [last]. *)
let rec callstack trail last count =
  let own = innermost trail 0 count in
  match (trail.parent, last) with
  | Some _, Some last when trail == last -> own
  | Some parent, _ when array_length own < count ->
      append own (callstack parent last (count - array_length own))
  | _ -> own

let[@inline] raising e = state.raised <- e; e

let raising_at site e =
  push state.current site;
  raising e

let restore backtrace e =
  if state.is_recording then state.backtrace <- backtrace;
  state.raised <- cast ();
  e

(* An exception leaves the trail as it was, so its handler can still see the way that it came. *)
let[@inline never] caught trail floor e =
  (if state.is_recording then
     match e with
     | _ when e == state.raised -> state.backtrace <- innermost trail floor trail.depth
     | Invalid_argument text when text = "index out of bounds" -> state.backtrace <- [||]
     | _ -> ());
  state.raised <- cast ();
  cut trail floor
