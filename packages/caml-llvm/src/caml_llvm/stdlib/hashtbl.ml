(* Hash tables. *)

module Table = CamlinternalTable

type ('k, 'v) t = ('k, 'v) Table.t

type statistics = {
  num_bindings : int;
  num_buckets : int;
  max_bucket_length : int;
  bucket_histogram : int array;
}

(* What needs no knowledge of keys. *)
module Common = struct
  let clear = Table.clear
  let reset = Table.reset
  let copy = Table.copy
  let length = Table.length
  let iter = Table.iter
  let fold = Table.fold
  let filter_map_inplace = Table.filter_map_inplace
  let to_seq = Table.to_seq
  let to_seq_keys = Table.to_seq_keys
  let to_seq_values = Table.to_seq_values

  let stats table =
    let lengths = Table.chain_lengths table in
    let longest = Array.fold_left max 0 lengths in
    let histogram = Array.make (longest + 1) 0 in
    Array.iter (fun n -> histogram.(n) <- histogram.(n) + 1) lengths;
    {
      num_bindings = length table;
      num_buckets = Array.length lengths;
      max_bucket_length = longest;
      bucket_histogram = histogram;
    }
end

include Common

let hash = CamlinternalRaw.hash
let seeded_hash = CamlinternalRaw.seeded_hash
let seeded_hash_param = CamlinternalRaw.hash_within
let hash_param meaningful total value = seeded_hash_param meaningful total 0 value
let randomize () = Table.randomized := true
let is_randomized () = !Table.randomized

(* Tables with structural keys *)

let code (table : _ t) key = if table.seed = 0 then hash key else seeded_hash table.seed key
let[@inline] same x y = compare x y = 0
let create = Table.create
let locate table key = Table.locate same table (code table key) key
let find table key = Table.value_of (locate table key)
let find_opt table key = Table.value_opt (locate table key)
let mem table key = locate table key != Table.End
let find_all table key = Table.find_all same table (code table key) key
let add table key value = Table.add table (code table key) key value
let replace table key value = Table.replace same table (code table key) key value
let remove table key = Table.remove same table (code table key) key
let add_seq table pairs = Seq.iter (fun (key, value) -> add table key value) pairs
let replace_seq table pairs = Seq.iter (fun (key, value) -> replace table key value) pairs

let of_seq pairs =
  let table = create 16 in
  replace_seq table pairs;
  table

let rebuild ?random (table : _ t) =
  Table.rebuild code (match Table.fresh_seed random with 0 -> table.seed | seed -> seed) table

(* Tables with keys of one type *)

module type HashedType =
  sig type t val equal : t -> t -> bool val hash : t -> int end

module type S =
  sig
    type key
    type !'a t
    val create : int -> 'a t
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
    val iter : (key -> 'a -> unit) -> 'a t -> unit
    val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
    val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
    val length : 'a t -> int
    val stats : 'a t -> statistics
    val to_seq : 'a t -> (key * 'a) Seq.t
    val to_seq_keys : 'a t -> key Seq.t
    val to_seq_values : 'a t -> 'a Seq.t
    val add_seq : 'a t -> (key * 'a) Seq.t -> unit
    val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
    val of_seq : (key * 'a) Seq.t -> 'a t
  end

module type SeededHashedType =
  sig type t val equal : t -> t -> bool val seeded_hash : int -> t -> int end

module type SeededS =
  sig
    type key
    type !'a t
    val create : ?random:bool -> int -> 'a t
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
    val iter : (key -> 'a -> unit) -> 'a t -> unit
    val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
    val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
    val length : 'a t -> int
    val stats : 'a t -> statistics
    val to_seq : 'a t -> (key * 'a) Seq.t
    val to_seq_keys : 'a t -> key Seq.t
    val to_seq_values : 'a t -> 'a Seq.t
    val add_seq : 'a t -> (key * 'a) Seq.t -> unit
    val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
    val of_seq : (key * 'a) Seq.t -> 'a t
  end

module MakeSeeded (H : SeededHashedType) = struct
  type key = H.t
  type nonrec 'v t = (key, 'v) t

  include Common

  let[@inline] code (table : _ t) key = H.seeded_hash table.seed key
  let create = Table.create
  let locate table key = Table.locate H.equal table (code table key) key
  let find table key = Table.value_of (locate table key)
  let find_opt table key = Table.value_opt (locate table key)
  let mem table key = locate table key != Table.End
  let find_all table key = Table.find_all H.equal table (code table key) key
  let add table key value = Table.add table (code table key) key value
  let replace table key value = Table.replace H.equal table (code table key) key value
  let remove table key = Table.remove H.equal table (code table key) key
  let add_seq table pairs = Seq.iter (fun (key, value) -> add table key value) pairs
  let replace_seq table pairs = Seq.iter (fun (key, value) -> replace table key value) pairs

  let of_seq pairs =
    let table = create 16 in
    replace_seq table pairs;
    table
end

module Make (H : HashedType) = struct
  include MakeSeeded (struct
    type t = H.t

    let equal = H.equal
    let[@inline] seeded_hash _ key = H.hash key
  end)

  let create wanted = Table.create_seeded 0 wanted
end
