(* The collector's counters and controls. It sizes itself, so the settings are
   only remembered. The caller of a [@wipes_caller] function has its dead values wiped out. *)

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

type alarm = CamlinternalFinalise.alarm

open struct
  (* The runtime knows the order of these constructors. *)
  type counter = Young | Promoted | Minors | Majors | Heap | Live | Old | Young_free

  external count : counter -> int = "%c long caml_gc_statistic(long)"
  external collect : bool -> unit = "%c void caml_gc_collect(long)"
  external poll : unit -> unit = "%poll"

  let words counter = float_of_int (count counter)
  let forced = ref 0
  let compacted = ref 0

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
end

let[@wipes_caller] minor () =
  collect false;
  poll ()

let[@wipes_caller] full_major () =
  collect true;
  incr forced;
  poll ()

let major = full_major

let[@wipes_caller] compact () =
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

let[@wipes_caller] stat () =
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

let[@wipes_caller] finalise action value = CamlinternalFinalise.watch action value
let[@wipes_caller] finalise_last (action : unit -> unit) value = finalise (fun _ -> action ()) value
let finalise_release = CamlinternalFinalise.release
let create_alarm : (unit -> unit) -> alarm = CamlinternalFinalise.create_alarm
let delete_alarm : alarm -> unit = CamlinternalFinalise.delete_alarm
let eventlog_pause () = ()
let eventlog_resume () = ()

module Memprof = CamlinternalMemprof
