(* Gc.Memprof. The runtime picks blocks and follows them; this turns its events into callbacks. *)

open Stdlib

type allocation_source = CamlinternalRaw.allocation_source = Normal | Marshal | Custom

type allocation = {
  n_samples : int;
  size : int;
  source : allocation_source;
  callstack : Printexc.raw_backtrace;
}

type ('minor, 'major) tracker = {
  alloc_minor : allocation -> 'minor option;
  alloc_major : allocation -> 'major option;
  promote : 'minor -> 'major option;
  dealloc_minor : 'minor -> unit;
  dealloc_major : 'major -> unit;
}

let null_tracker =
  let nothing _ = None in
  { alloc_minor = nothing; alloc_major = nothing; promote = nothing;
    dealloc_minor = ignore; dealloc_major = ignore }

type t = { mutable is_discarded : bool }
type profile = Profile : t * int * ('minor, 'major) tracker -> profile

type block =
  | Untracked
  | Young : t * ('minor, 'major) tracker * 'minor -> block
  | Old : t * ('minor, 'major) tracker * 'major -> block

(* The runtime knows the order of these constructors. *)
type event = Born_young | Born_old | Promoted | Died
type _ field = Count : int field | Size : int field | Source : allocation_source field

external set_rate : int -> unit = "%c void caml_sampler_set_rate(long)"
external hold : unit -> unit = "%c void caml_sampler_hold()"
external release : unit -> unit = "%c void caml_sampler_release()"
external next_event : unit -> int = "%c long caml_sample_next_event()"
external field : int -> 'a field -> 'a = "%c long caml_sample_field(long, long)"
external forget : int -> unit = "%c void caml_sample_forget(long)"
external forget_unannounced : unit -> unit = "%c void caml_sample_forget_unannounced()"
external event_of_int : int -> event = "%identity"

let sampling : profile option ref = ref None
let in_callback = ref false

(* By the runtime's index. *)
let blocks : block array ref = ref [||]

let take index =
  let length = Array.length !blocks in
  if index >= length then blocks := Array.append !blocks (Array.make (index + 1) Untracked);
  let block = !blocks.(index) in
  !blocks.(index) <- Untracked;
  block

let describe index depth =
  { n_samples = field index Count; size = field index Size; source = field index Source;
    callstack = Printexc.get_callstack depth }

let old profile tracker = function Some data -> Old (profile, tracker, data) | None -> Untracked

let after event index =
  match (event, take index, !sampling) with
  | Born_young, _, Some (Profile (profile, depth, tracker)) -> (
      match tracker.alloc_minor (describe index depth) with
      | Some data -> Young (profile, tracker, data)
      | None -> Untracked)
  | Born_old, _, Some (Profile (profile, depth, tracker)) ->
      old profile tracker (tracker.alloc_major (describe index depth))
  | _, (Young ({ is_discarded = true }, _, _) | Old ({ is_discarded = true }, _, _)), _ -> Untracked
  | Promoted, Young (profile, tracker, data), _ -> old profile tracker (tracker.promote data)
  | Died, Young (_, tracker, data), _ -> tracker.dealloc_minor data; Untracked
  | Died, Old (_, tracker, data), _ -> tracker.dealloc_major data; Untracked
  | _ -> Untracked

let rec deliver () =
  match next_event () with
  | 0 -> ()
  | code ->
      let index = code / 4 in
      (match after (event_of_int (code mod 4)) index with
      | Untracked -> forget index
      | block -> !blocks.(index) <- block);
      deliver ()

let run () =
  if not !in_callback then begin
    let finish () = in_callback := false; release () in
    hold ();
    in_callback := true;
    match deliver () with
    | () -> finish ()
    (* Under ocamlopt, the exception would have kept the later blocks from being allocated. *)
    | exception e -> forget_unannounced (); finish (); raise e
  end

(* The runtime's form of a rate: -log2 (1 - rate), with 56 bits after the point. *)
let fixed_point rate =
  let scaled = Float.ldexp (-.Float.log1p (-.rate) /. log 2.) 56 in
  if scaled >= 0x1p62 then max_int else int_of_float (ceil scaled)

let start ~sampling_rate ?(callstack_size = max_int) tracker =
  if not (sampling_rate >= 0. && sampling_rate <= 1.) || callstack_size < 0 then
    invalid_arg "Gc.Memprof.start";
  if Option.is_some !sampling then failwith "Gc.Memprof.start: already started.";
  let profile = { is_discarded = false } in
  sampling := Some (Profile (profile, callstack_size, tracker));
  CamlinternalPoll.samples := run;
  set_rate (fixed_point sampling_rate);
  profile

let stop () =
  run ();
  if Option.is_none !sampling then failwith "Gc.Memprof.stop: no profile running.";
  set_rate 0;
  forget_unannounced ();
  sampling := None

let discard profile =
  if profile.is_discarded then failwith "Gc.Memprof.discard: profile already discarded.";
  (match !sampling with
  | Some (Profile (current, _, _)) when current == profile ->
      failwith "Gc.Memprof.discard: profile not stopped."
  | _ -> ());
  profile.is_discarded <- true
