module W = CamlinternalWeak

module type S = sig
  type key
  type !'a t
  val create : int -> 'a t
  include W.TABLE with type key := key and type 'a t := 'a t
end

module type SeededS = sig
  type key
  type !'a t
  val create : ?random:bool -> int -> 'a t
  include W.TABLE with type key := key and type 'a t := 'a t
end

module type KEY = sig
  type t
  val split : t -> Obj.t list
  val join : Obj.t list -> t
  val equal : t -> t -> bool
  val hash : t -> int
end

let statistics table counts : Hashtbl.statistics =
  let lengths = W.lengths table counts in
  let longest = Array.fold_left max 0 lengths in
  let histogram = Array.make (longest + 1) 0 in
  Array.iter (fun n -> histogram.(n) <- histogram.(n) + 1) lengths;
  {
    num_bindings = Array.fold_left ( + ) 0 lengths;
    num_buckets = Array.length lengths;
    max_bucket_length = longest;
    bucket_histogram = histogram;
  }

(* These tables cannot be iterated over, so no program can tell that the seed is always 0. *)
module Seeded (K : KEY) : SeededS with type key = K.t = struct
  type key = K.t
  type 'a t = { table : W.table } [@@unboxed]

  let is key keys = K.equal key (K.join keys)
  let data (_, _, found) = Obj.obj found
  let create ?random:_ size = { table = W.create size }
  let clear t = W.clear t.table
  let reset = clear
  let copy { table } = { table = { table with buckets = Array.copy table.buckets } }
  let add t key x = W.add t.table (W.entry (K.hash key) (K.split key) x)
  let remove t key = W.remove t.table (K.hash key) (is key)
  let find_opt t key = Option.map data (W.first t.table (K.hash key) (is key))
  let find t key = match find_opt t key with Some x -> x | None -> raise Not_found
  let find_all t key = List.of_seq (Seq.map data (W.matching t.table (K.hash key) (is key)))
  let replace t key x = remove t key; add t key x
  let mem t key = Option.is_some (find_opt t key)
  let length t = t.table.size
  let stats t = statistics t.table (fun _ -> true)
  let stats_alive t = statistics t.table W.is_alive
  let clean t = W.clean t.table
  let add_seq t pairs = Seq.iter (fun (key, x) -> add t key x) pairs
  let replace_seq t pairs = Seq.iter (fun (key, x) -> replace t key x) pairs
  let of_seq pairs = let t = create 16 in replace_seq t pairs; t
end

module Plain (K : KEY) : S with type key = K.t = struct
  include Seeded (K)
  let create size = create size
end

module Unseeded (H : Hashtbl.SeededHashedType) = struct
  include H
  let hash = seeded_hash 0
end

(* One ephemeron, and lists of them, which compare keys physically. *)
let hold keys data = W.entry 0 keys data

let query entry keys =
  match W.contents entry with
  | Some (held, data) when List.equal ( == ) held keys -> Some (Obj.obj data)
  | _ -> None

module Entries = struct
  let make () : W.entry list ref = ref []
  let add entries keys data = entries := hold keys data :: !entries
  let find entries keys = List.find_map (fun entry -> query entry keys) !entries
  let length entries = List.length !entries
  let clear entries = entries := []

  let remove entries keys =
    match List.find_opt (fun entry -> Option.is_some (query entry keys)) !entries with
    | Some found -> entries := List.filter (( != ) found) !entries
    | None -> ()
end

let one key = [ Obj.repr key ]
let two a b = [ Obj.repr a; Obj.repr b ]
let many keys = List.map Obj.repr (Array.to_list keys)

module One (H : Hashtbl.HashedType) = struct
  include H
  let split = one
  let join keys = Obj.obj (List.hd keys)
end

module Two (A : Hashtbl.HashedType) (B : Hashtbl.HashedType) = struct
  type t = A.t * B.t
  let split (a, b) = two a b
  let join keys = (Obj.obj (List.hd keys), Obj.obj (List.nth keys 1))
  let equal (a, b) (c, d) = A.equal a c && B.equal b d
  let hash (a, b) = (A.hash a * 31) + B.hash b
end

module Many (H : Hashtbl.HashedType) = struct
  type t = H.t array
  let split = many
  let join keys = Array.of_list (List.map Obj.obj keys)
  let equal a b = Array.length a = Array.length b && Array.for_all2 H.equal a b
  let hash keys = Array.fold_left (fun h key -> (h * 31) + H.hash key) 0 keys
end

module K1 = struct
  type ('k, 'd) t = W.entry

  let make key = hold (one key)
  let query entry key = query entry (one key)

  module Make (H : Hashtbl.HashedType) = Plain (One (H))
  module MakeSeeded (H : Hashtbl.SeededHashedType) = Seeded (One (Unseeded (H)))

  module Bucket = struct
    include Entries
    type ('k, 'd) t = W.entry list ref
    let add entries key = add entries (one key)
    let remove entries key = remove entries (one key)
    let find entries key = find entries (one key)
  end
end

module K2 = struct
  type ('k1, 'k2, 'd) t = W.entry

  let make a b = hold (two a b)
  let query entry a b = query entry (two a b)

  module Make (A : Hashtbl.HashedType) (B : Hashtbl.HashedType) = Plain (Two (A) (B))

  module MakeSeeded (A : Hashtbl.SeededHashedType) (B : Hashtbl.SeededHashedType) =
    Seeded (Two (Unseeded (A)) (Unseeded (B)))

  module Bucket = struct
    include Entries
    type ('k1, 'k2, 'd) t = W.entry list ref
    let add entries a b = add entries (two a b)
    let remove entries a b = remove entries (two a b)
    let find entries a b = find entries (two a b)
  end
end

module Kn = struct
  type ('k, 'd) t = W.entry

  let make keys = hold (many keys)
  let query entry keys = query entry (many keys)

  module Make (H : Hashtbl.HashedType) = Plain (Many (H))
  module MakeSeeded (H : Hashtbl.SeededHashedType) = Seeded (Many (Unseeded (H)))

  module Bucket = struct
    include Entries
    type ('k, 'd) t = W.entry list ref
    let add entries keys = add entries (many keys)
    let remove entries keys = remove entries (many keys)
    let find entries keys = find entries (many keys)
  end
end
