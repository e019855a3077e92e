(* Atomic references. A program has one thread, so these are plain ones. *)

type 'a t = { mutable current : 'a }

let make current = { current }
let make_contended = make
let get cell = cell.current
let set cell x = cell.current <- x

let exchange cell x =
  let before = cell.current in
  cell.current <- x;
  before

let compare_and_set cell expected x = cell.current == expected && (cell.current <- x; true)
let fetch_and_add cell n = exchange cell (cell.current + n)
let incr cell = cell.current <- cell.current + 1
let decr cell = cell.current <- cell.current - 1
