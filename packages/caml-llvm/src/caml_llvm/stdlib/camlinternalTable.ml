(* Hash tables with chained buckets, apart from how keys are hashed and compared.

   The number of buckets and the order within each are OCaml's, since iteration shows them. A cell
   also keeps its key's hash code: a search then reads only the key that it wants, and growing
   reads none. *)

open Stdlib
open CamlinternalRaw

type ('k, 'v) chain =
  | End
  | Cell of { code : int; mutable next : ('k, 'v) chain; mutable key : 'k; mutable value : 'v }

type ('k, 'v) t = {
  mutable count : int;
  mutable buckets : ('k, 'v) chain array;
  seed : int;
  initial : int;
  mutable watched : bool;  (* A traversal may be under way, so growing must not relink cells. *)
}

let randomized = ref false

let create_seeded seed wanted =
  let size = ref 16 in
  while !size < wanted && !size * 2 <= max_array_length do
    size := !size * 2
  done;
  { count = 0; buckets = array_make !size End; seed; initial = !size; watched = false }

let[@inline] fresh_seed random =
  if match random with Some choice -> choice | None -> !randomized then
    CamlinternalSystem.entropy () land 0x3FFF_FFFF
  else 0

let[@inline] create ?random wanted = create_seeded (fresh_seed random) wanted
let length table = table.count

let clear table =
  if table.count > 0 then begin
    table.count <- 0;
    for i = 0 to array_length table.buckets - 1 do
      array_put table.buckets i End
    done
  end

let reset table =
  if array_length table.buckets = table.initial then clear table
  else begin
    table.count <- 0;
    table.buckets <- array_make table.initial End
  end

let rec copy_chain = function
  | End -> End
  | Cell { code; next; key; value } -> Cell { code; key; value; next = copy_chain next }

let copy_buckets buckets =
  let copies = array_make (array_length buckets) End in
  for i = 0 to array_length buckets - 1 do
    array_put copies i (copy_chain (array_at buckets i))
  done;
  copies

let copy table = { table with buckets = copy_buckets table.buckets }

(* Makes [chain] follow [previous], or start bucket [i] if that is [End]. *)
let[@inline] link buckets i previous chain =
  match previous with
  | End -> array_put buckets i chain
  | Cell cell -> if cell.next != chain then cell.next <- chain

(* Doubling deals the cells of bucket [i] between [i] and [i + half], by one bit of their codes. *)
let[@inline never] grow table =
  let old = if table.watched then copy_buckets table.buckets else table.buckets in
  let half = array_length old in
  let buckets = array_make (2 * half) End in
  for i = 0 to half - 1 do
    let rec deal low high chain =
      match chain with
      | End -> link buckets i low End; link buckets (i + half) high End
      | Cell { code; next; _ } ->
          if code land half = 0 then (link buckets i low chain; deal chain high next)
          else (link buckets (i + half) high chain; deal low chain next)
    in
    deal End End (array_at old i)
  done;
  table.buckets <- buckets

let[@inline] index table code = code land (array_length table.buckets - 1)
let[@inline] bucket table code = array_at table.buckets (index table code)

let add table code key value =
  let buckets = table.buckets and i = index table code in
  array_put buckets i (Cell { code; next = array_at buckets i; key; value });
  table.count <- table.count + 1;
  if table.count > 2 * array_length buckets then grow table

(* The chain from its first cell for [key]. *)
let[@inline] seek equal code key chain =
  let rest = ref chain in
  while
    match !rest with
    | Cell cell when cell.code <> code || not (equal key cell.key) -> rest := cell.next; true
    | _ -> false
  do () done;
  !rest

let[@inline] locate equal table code key = seek equal code key (bucket table code)
let[@inline] value_of = function Cell cell -> cell.value | End -> raise Not_found
let[@inline] value_opt = function Cell cell -> Some cell.value | End -> None

let[@inline] find_all equal table code key =
  let[@tail_mod_cons] rec from chain =
    match seek equal code key chain with End -> [] | Cell cell -> cell.value :: from cell.next
  in
  from (bucket table code)

let[@inline] replace equal table code key value =
  match locate equal table code key with
  | End -> add table code key value
  | Cell cell ->
      if cell.key != key then cell.key <- key;
      cell.value <- value

let[@inline] remove equal table code key =
  let rec after previous = function
    | End -> ()
    | Cell cell when cell.code = code && equal cell.key key ->
        table.count <- table.count - 1;
        link table.buckets (index table code) previous cell.next
    | Cell { next; _ } as chain -> after chain next
  in
  after End (bucket table code)

(* Traversal. If [f] raises, [watched] stays set, which costs only a copy on growing. *)

let fold f table start =
  let buckets = table.buckets and was_watched = table.watched in
  table.watched <- true;
  let rec from i chain total =
    match chain with
    | Cell { next; key; value; _ } -> from i next (f key value total)
    | End -> if i < array_length buckets then from (i + 1) (array_at buckets i) total else total
  in
  let total = from 0 End start in
  table.watched <- was_watched;
  total

let iter f table = fold (fun key value () -> f key value) table ()

let filter_map_inplace f table =
  let buckets = table.buckets and was_watched = table.watched in
  table.watched <- true;
  for i = 0 to array_length buckets - 1 do
    let rec after kept = function
      | End -> link buckets i kept End
      | Cell cell as chain -> (
          let next = cell.next in
          match f cell.key cell.value with
          | None -> table.count <- table.count - 1; after kept next
          | Some value -> cell.value <- value; link buckets i kept chain; after chain next)
    in
    after End (array_at buckets i)
  done;
  table.watched <- was_watched

let[@inline] seq_of element table =
  let buckets = table.buckets in
  let rec from i chain () =
    match chain with
    | Cell { next; key; value; _ } -> Seq.Cons (element key value, from i next)
    | End -> if i < array_length buckets then from (i + 1) (array_at buckets i) () else Seq.Nil
  in
  from 0 End

let to_seq table = seq_of (fun key value -> (key, value)) table
let to_seq_keys table = seq_of (fun key _ -> key) table
let to_seq_values table = seq_of (fun _ value -> value) table

let chain_lengths table =
  let rec count n = function End -> n | Cell cell -> count (n + 1) cell.next in
  Array.map (count 0) table.buckets

(* A table of the same size with a new seed, in which equal keys keep their order. *)
let rebuild hash seed table =
  let fresh = { (create_seeded seed (array_length table.buckets)) with initial = table.initial } in
  let rec restore = function
    | [] -> fresh
    | (key, value) :: earlier -> add fresh (hash fresh key) key value; restore earlier
  in
  restore (fold (fun key value earlier -> (key, value) :: earlier) table [])
