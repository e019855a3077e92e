(* Weak cells, and hash tables of them. *)

open Stdlib

(* A cell keeps its data for as long as something else keeps its key. After that, a major
   collection empties it. The collector knows the order of these fields. *)
type cell = { mutable key : Obj.t; mutable data : Obj.t; mutable full : bool; mutable link : int }

let weak_tag = 249

let cell key data : cell =
  let made : cell = Obj.obj (Obj.new_block weak_tag 4) in
  made.key <- Obj.repr key;
  made.data <- Obj.repr data;
  made.full <- true;
  made

(* A collection may come between any two reads, so each field is read before `full` is. *)
let[@inline never] key_of c = let key = c.key in if c.full then Some (Obj.obj key) else None
let[@inline never] data_of c = let data = c.data in if c.full then Some (Obj.obj data) else None
let[@inline never] is_full c = c.full

(* Data under several keys is a cell within a cell. *)
let rec nest keys data = match keys with [] -> Obj.repr data | key :: rest -> Obj.repr (cell key (nest rest data))

(* The keys and the data of `count` nested cells, if all the keys are alive. *)
let rec unnest count (inner : Obj.t) : (Obj.t list * Obj.t) option =
  if count = 0 then Some ([], inner)
  else
    match (key_of (Obj.obj inner), data_of (Obj.obj inner)) with
    | Some key, Some data -> Option.map (fun (keys, data) -> (key :: keys, data)) (unnest (count - 1) data)
    | _ -> None

type entry = { hash : int; depth : int; cells : Obj.t }
type table = { initial : int; mutable buckets : entry list array; mutable size : int }

let entry hash keys data = { hash; depth = List.length keys; cells = nest keys data }
let contents entry = unnest entry.depth entry.cells
let is_alive entry = Option.is_some (contents entry)
let create size = let initial = max 16 (min size 0x100000) in { initial; buckets = Array.make initial []; size = 0 }
let index table hash = hash land max_int mod Array.length table.buckets
let bucket table hash = table.buckets.(index table hash)

let clear table =
  table.buckets <- Array.make table.initial [];
  table.size <- 0

let clean table =
  Array.map_inplace (List.filter is_alive) table.buckets;
  table.size <- Array.fold_left (fun n entries -> n + List.length entries) 0 table.buckets

let insert table entry =
  let i = index table entry.hash in
  table.buckets.(i) <- entry :: table.buckets.(i)

let add table entry =
  if table.size >= 2 * Array.length table.buckets then begin
    clean table;
    let old = table.buckets in
    if table.size >= Array.length old then begin
      table.buckets <- Array.make (2 * Array.length old) [];
      Array.iter (fun entries -> List.iter (insert table) (List.rev entries)) old
    end
  end;
  insert table entry;
  table.size <- table.size + 1

(* The live entries with this hash whose keys pass the test, the latest first. *)
let matching table hash test =
  Seq.filter_map
    (fun entry ->
      match if entry.hash = hash then contents entry else None with
      | Some (keys, data) when test keys -> Some (entry, keys, data)
      | _ -> None)
    (List.to_seq (bucket table hash))

let first table hash test = Option.map fst (Seq.uncons (matching table hash test))

let remove table hash test =
  match first table hash test with
  | None -> ()
  | Some (found, _, _) ->
      table.buckets.(index table hash) <- List.filter (( != ) found) (bucket table hash);
      table.size <- table.size - 1

let lengths table counts = Array.map (fun entries -> List.length (List.filter counts entries)) table.buckets

(* What `Ephemeron`'s seeded and unseeded tables have in common. *)
module type TABLE = sig
  type key
  type !'a t

  val clear : 'a t -> unit
  val reset : 'a t -> unit
  val copy : 'a t -> 'a t
  val add : 'a t -> key -> 'a -> unit
  val remove : 'a t -> key -> unit
  val find : 'a t -> key -> 'a
  val find_opt : 'a t -> key -> 'a option
  val find_all : 'a t -> key -> 'a list
  val replace : 'a t -> key -> 'a -> unit
  val mem : 'a t -> key -> bool
  val length : 'a t -> int
  val stats : 'a t -> Hashtbl.statistics
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
  val clean : 'a t -> unit
  val stats_alive : 'a t -> Hashtbl.statistics
end
