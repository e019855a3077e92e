(* Finalisers and alarms. They run at the first poll after a major collection. *)

open Stdlib

(* The collector knows the order of these fields. *)
type watched =
  | Nothing
  | Watched of { value : Obj.t; action : Obj.t -> unit; mutable dead : bool; mutable next : watched }

external watched : unit -> watched = "%c value caml_gc_watched()"
external set_watched : watched -> unit = "%c void caml_gc_set_watched(value)"
external take_news : unit -> bool = "%c long caml_gc_take_news()"
external is_block : 'a -> bool = "%ir.is_block"

type alarm = { ring : unit -> unit; mutable is_set : bool; mutable is_due : bool }

let alarms : alarm list ref = ref []
let due : (unit -> unit) Queue.t = Queue.create ()
let is_running = ref false

(* Unlinks the dead, and queues their finalisers, the latest first. *)
let rec reap previous entry =
  match entry with
  | Nothing -> ()
  | Watched { dead = false; next; _ } -> reap entry next
  | Watched { value; action; next; _ } ->
      (match previous with Nothing -> set_watched next | Watched before -> before.next <- next);
      Queue.add (fun () -> action value) due;
      reap previous next

let schedule alarm =
  if not alarm.is_due then begin
    alarm.is_due <- true;
    Queue.add (fun () -> alarm.is_due <- false; if alarm.is_set then alarm.ring ()) due
  end

let rec run () =
  if take_news () then begin
    reap Nothing (watched ());
    List.iter schedule (List.rev !alarms)
  end;
  if not (!is_running || Queue.is_empty due) then begin
    is_running := true;
    (try Queue.take due () with e -> is_running := false; raise e);
    is_running := false;
    run ()
  end

let release () = is_running := false

(* Out of line, so that the caller's frame and registers need never hold the value. *)
let[@inline never] watch (action : 'a -> unit) (value : 'a) =
  if not (is_block value) then invalid_arg "Gc.finalise";
  CamlinternalPoll.finalisers := run;
  set_watched
    (Watched { value = Obj.repr value; action = Obj.magic action; dead = false; next = watched () })

let create_alarm ring =
  CamlinternalPoll.finalisers := run;
  (* The alarm is not to ring for a collection that is over. *)
  CamlinternalPoll.run ();
  let alarm = { ring; is_set = true; is_due = false } in
  alarms := alarm :: !alarms;
  alarm

let delete_alarm alarm =
  alarm.is_set <- false;
  alarms := List.filter (fun other -> other != alarm) !alarms
