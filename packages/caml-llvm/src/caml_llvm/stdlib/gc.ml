(* The collector's counters and controls. It sizes itself, so the settings are
   only remembered. Finalisers and alarms run when the program asks for a major
   collection. *)

type stat = {
  minor_words : float;
  promoted_words : float;
  major_words : float;
  minor_collections : int;
  major_collections : int;
  heap_words : int;
  heap_chunks : int;
  live_words : int;
  live_blocks : int;
  free_words : int;
  free_blocks : int;
  largest_free : int;
  fragments : int;
  compactions : int;
  top_heap_words : int;
  stack_size : int;
  forced_major_collections : int;
}

type control = {
  minor_heap_size : int;
  major_heap_increment : int;
  space_overhead : int;
  verbose : int;
  max_overhead : int;
  stack_limit : int;
  allocation_policy : int;
  window_size : int;
  custom_major_ratio : int;
  custom_minor_ratio : int;
  custom_minor_max_size : int;
}

type alarm = { mutable ring : (unit -> unit) option }

open struct
  (* The runtime knows the order of these constructors and fields. *)
  type counter = Young | Promoted | Minors | Majors | Heap | Live | Old | Young_free

  type watched =
    | Nothing
    | Watched of { value : Obj.t; action : Obj.t -> unit; mutable dead : bool; mutable next : watched }

  external count : counter -> int = "%c long caml_gc_statistic(long)"
  external collect : bool -> unit = "%c void caml_gc_collect(long)"
  external watched : unit -> watched = "%c value caml_gc_watched()"
  external set_watched : watched -> unit = "%c void caml_gc_set_watched(value)"
  external is_block : 'a -> bool = "%ir.is_block"

  let words counter = float_of_int (count counter)
  let forced = ref 0
  let compacted = ref 0
  let alarms : alarm list ref = ref []
  let due : (unit -> unit) list ref = ref []

  let settings =
    ref
      {
        minor_heap_size = 262144;
        major_heap_increment = 0;
        space_overhead = 120;
        verbose = 0;
        max_overhead = 0;
        stack_limit = 134217728;
        allocation_policy = 0;
        window_size = 0;
        custom_major_ratio = 44;
        custom_minor_ratio = 100;
        custom_minor_max_size = 70000;
      }

  (* Unlinks the dead, and gives their finalisers, the oldest first. *)
  let rec reap previous entry found =
    match entry with
    | Nothing -> found
    | Watched { dead = false; next; _ } -> reap entry next found
    | Watched { value; action; next; _ } ->
        (match previous with Nothing -> set_watched next | Watched before -> before.next <- next);
        reap previous next ((fun () -> action value) :: found)

  let rec run_due () =
    match !due with
    | [] -> ()
    | action :: rest ->
        due := rest;
        action ();
        run_due ()
end

let minor () = collect false

let full_major () =
  collect true;
  incr forced;
  due := !due @ List.rev (reap Nothing (watched ()) []);
  run_due ();
  List.iter (fun alarm -> match alarm.ring with Some ring -> ring () | None -> ()) !alarms

let major = full_major

let compact () =
  incr compacted;
  full_major ()

let major_slice (_ : int) =
  minor ();
  0

let minor_words () = words Young
let counters () = (words Young, words Promoted, words Old)
let allocated_bytes () = 8. *. (words Young +. words Old -. words Promoted)
let get_minor_free () = count Young_free
let get () = !settings
let set control = settings := control

let quick_stat () =
  {
    minor_words = words Young;
    promoted_words = words Promoted;
    major_words = words Old;
    minor_collections = count Minors;
    major_collections = count Majors;
    heap_words = max (count Heap) (count Live);
    heap_chunks = 0;
    live_words = count Live;
    live_blocks = 0;
    free_words = max 0 (count Heap - count Live);
    free_blocks = 0;
    largest_free = 0;
    fragments = 0;
    compactions = !compacted;
    top_heap_words = max (count Heap) (count Live);
    stack_size = 0;
    forced_major_collections = !forced;
  }

let stat () =
  full_major ();
  quick_stat ()

let print_stat channel =
  let s = stat () in
  let section rows =
    List.iter (fun (name, n) -> output_string channel (name ^ ": " ^ string_of_int n ^ "\n")) rows
  in
  section
    [
      ("minor_collections", s.minor_collections);
      ("major_collections", s.major_collections);
      ("compactions", s.compactions);
      ("forced_major_collections", s.forced_major_collections);
      ("minor_words", int_of_float s.minor_words);
      ("promoted_words", int_of_float s.promoted_words);
      ("major_words", int_of_float s.major_words);
      ("top_heap_words", s.top_heap_words);
      ("heap_words", s.heap_words);
      ("live_words", s.live_words);
      ("free_words", s.free_words);
    ]

let finalise (action : 'a -> unit) (value : 'a) : unit =
  if not (is_block value) then invalid_arg "Gc.finalise";
  set_watched
    (Watched { value = Obj.repr value; action = Obj.magic action; dead = false; next = watched () })

let finalise_last (action : unit -> unit) value = finalise (fun _ -> action ()) value
let finalise_release () = ()

let create_alarm ring =
  let alarm = { ring = Some ring } in
  alarms := !alarms @ [ alarm ];
  alarm

let delete_alarm alarm =
  alarm.ring <- None;
  alarms := List.filter (fun other -> other != alarm) !alarms

let eventlog_pause () = ()
let eventlog_resume () = ()
