(* Immutable maps over ordered keys. *)

open CamlinternalMap

module type OrderedType = sig type t val compare : t -> t -> int end

module type S =
  sig
    type key
    type +!'a t
    val empty : 'a t
    val add : key -> 'a -> 'a t -> 'a t
    val add_to_list : key -> 'a -> 'a list t -> 'a list t
    val update : key -> ('a option -> 'a option) -> 'a t -> 'a t
    val singleton : key -> 'a -> 'a t
    val remove : key -> 'a t -> 'a t
    val merge : (key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
    val union : (key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
    val cardinal : 'a t -> int
    val bindings : 'a t -> (key * 'a) list
    val min_binding : 'a t -> key * 'a
    val min_binding_opt : 'a t -> (key * 'a) option
    val max_binding : 'a t -> key * 'a
    val max_binding_opt : 'a t -> (key * 'a) option
    val choose : 'a t -> key * 'a
    val choose_opt : 'a t -> (key * 'a) option
    val find : key -> 'a t -> 'a
    val find_opt : key -> 'a t -> 'a option
    val find_first : (key -> bool) -> 'a t -> key * 'a
    val find_first_opt : (key -> bool) -> 'a t -> (key * 'a) option
    val find_last : (key -> bool) -> 'a t -> key * 'a
    val find_last_opt : (key -> bool) -> 'a t -> (key * 'a) option
    val iter : (key -> 'a -> unit) -> 'a t -> unit
    val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
    val map : ('a -> 'b) -> 'a t -> 'b t
    val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t
    val filter : (key -> 'a -> bool) -> 'a t -> 'a t
    val filter_map : (key -> 'a -> 'b option) -> 'a t -> 'b t
    val partition : (key -> 'a -> bool) -> 'a t -> 'a t * 'a t
    val split : key -> 'a t -> 'a t * 'a option * 'a t
    val is_empty : 'a t -> bool
    val mem : key -> 'a t -> bool
    val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
    val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
    val for_all : (key -> 'a -> bool) -> 'a t -> bool
    val exists : (key -> 'a -> bool) -> 'a t -> bool
    val to_list : 'a t -> (key * 'a) list
    val of_list : (key * 'a) list -> 'a t
    val to_seq : 'a t -> (key * 'a) Seq.t
    val to_rev_seq : 'a t -> (key * 'a) Seq.t
    val to_seq_from : key -> 'a t -> (key * 'a) Seq.t
    val add_seq : (key * 'a) Seq.t -> 'a t -> 'a t
    val of_seq : (key * 'a) Seq.t -> 'a t
  end

module Make (Ord : OrderedType) : S with type key = Ord.t = struct
  type key = Ord.t
  type 'v t = (key, 'v) tree

  let empty = Leaf
  let is_empty map = map == Leaf
  let singleton = singleton

  (* Searching. A search gives a subtree, whose root is the answer. *)

  let[@inline] binding = function Fork n -> (n.key, n.value) | Leaf -> raise Not_found
  let[@inline] binding_opt = function Fork n -> Some (n.key, n.value) | Leaf -> None
  let[@inline] value_opt = function Fork n -> Some n.value | Leaf -> None

  let rec locate key (map : _ t) =
    match map with
    | Leaf -> Leaf
    | Fork n ->
        let c = Ord.compare key n.key in
        if c = 0 then map else locate key (descend (c < 0) n.left n.right)

  let find key map = match locate key map with Fork n -> n.value | Leaf -> raise Not_found
  let find_opt key map = value_opt (locate key map)
  let mem key map = locate key map != Leaf
  let min_binding map = binding (leftmost map)
  let min_binding_opt map = binding_opt (leftmost map)
  let max_binding map = binding (rightmost map)
  let max_binding_opt map = binding_opt (rightmost map)
  let choose = min_binding
  let choose_opt = min_binding_opt

  let rec first test best = function
    | Leaf -> best
    | Fork n as map -> if test n.key then first test map n.left else first test best n.right

  let rec last test best = function
    | Leaf -> best
    | Fork n as map -> if test n.key then last test map n.right else last test best n.left

  let find_first test map = binding (first test Leaf map)
  let find_first_opt test map = binding_opt (first test Leaf map)
  let find_last test map = binding (last test Leaf map)
  let find_last_opt test map = binding_opt (last test Leaf map)

  (* Changing one binding *)

  let rec add key value (map : _ t) =
    match map with
    | Leaf -> singleton key value
    | Fork n ->
        let c = Ord.compare key n.key in
        if c <> 0 then with_side map (c < 0) (add key value (descend (c < 0) n.left n.right))
        else if value == n.value then map
        else Fork { n with key; value }

  let rec update key change (map : _ t) =
    match map with
    | Leaf -> ( match change None with Some value -> singleton key value | None -> Leaf)
    | Fork n -> (
        let c = Ord.compare key n.key in
        if c <> 0 then with_side map (c < 0) (update key change (descend (c < 0) n.left n.right))
        else
          match change (Some n.value) with
          | None -> close_gap n.left n.right
          | Some value -> if value == n.value then map else Fork { n with key; value })

  let rec remove key (map : _ t) =
    match map with
    | Leaf -> Leaf
    | Fork n ->
        let c = Ord.compare key n.key in
        if c <> 0 then with_side map (c < 0) (remove key (descend (c < 0) n.left n.right))
        else close_gap n.left n.right

  let add_to_list key x map =
    update key (function Some rest -> Some (x :: rest) | None -> Some [ x ]) map

  (* Traversal *)

  let rec iter f = function Leaf -> () | Fork n -> iter f n.left; f n.key n.value; iter f n.right

  let rec fold f map total =
    match map with Leaf -> total | Fork n -> fold f n.right (f n.key n.value (fold f n.left total))

  let cardinal = cardinal

  let rec exists test = function
    | Leaf -> false
    | Fork n -> test n.key n.value || exists test n.left || exists test n.right

  let for_all test map = not (exists (fun key value -> not (test key value)) map)

  let rec mapi f = function
    | Leaf -> Leaf
    | Fork n ->
        let left = mapi f n.left in
        let value = f n.key n.value in
        Fork { left; key = n.key; value; right = mapi f n.right; height = n.height }

  let map f map = mapi (fun _ value -> f value) map

  let rec filter test = function
    | Leaf -> Leaf
    | Fork n as map ->
        let left = filter test n.left in
        let kept = test n.key n.value in
        let right = filter test n.right in
        if not kept then append left right
        else if left == n.left && right == n.right then map
        else join left n.key n.value right

  let rec filter_map f = function
    | Leaf -> Leaf
    | Fork n ->
        let left = filter_map f n.left in
        let value = f n.key n.value in
        join_opt left n.key value (filter_map f n.right)

  let rec partition test = function
    | Leaf -> (Leaf, Leaf)
    | Fork n ->
        let left_in, left_out = partition test n.left in
        let passed = test n.key n.value in
        let right_in, right_out = partition test n.right in
        if passed then (join left_in n.key n.value right_in, append left_out right_out)
        else (append left_in right_in, join left_out n.key n.value right_out)

  (* Two maps *)

  let rec split key (map : _ t) =
    match map with
    | Leaf -> (Leaf, None, Leaf)
    | Fork n ->
        let c = Ord.compare key n.key in
        if c = 0 then (n.left, Some n.value, n.right)
        else if c < 0 then
          let below, found, above = split key n.left in
          (below, found, rejoin map above n.right)
        else
          let below, found, above = split key n.right in
          (rejoin map n.left below, found, above)

  (* The root of the taller map divides the other. [f] sees the keys from the greatest down. *)
  let rec merge f first second =
    let[@inline] around key x y left1 left2 right1 right2 =
      let right = merge f right1 right2 in
      let value = f key x y in
      join_opt (merge f left1 left2) key value right
    in
    match (first, second) with
    | Fork n, _ when n.height >= height second ->
        let below, found, above = split n.key second in
        around n.key (Some n.value) found n.left below n.right above
    | _, Fork n ->
        let below, found, above = split n.key first in
        around n.key found (Some n.value) below n.left above n.right
    | _ -> Leaf

  let rec union f first second =
    match (first, second) with
    | Leaf, map | map, Leaf -> map
    | Fork a, Fork b ->
        if a.height >= b.height then
          let below, found, above = split a.key second in
          let left = union f a.left below in
          let right = union f a.right above in
          let value = match found with None -> Some a.value | Some y -> f a.key a.value y in
          join_opt left a.key value right
        else
          let below, found, above = split b.key first in
          let left = union f below b.left in
          let right = union f above b.right in
          let value = match found with None -> Some b.value | Some x -> f b.key x b.value in
          join_opt left b.key value right

  let compare order first second =
    let rec along xs ys =
      match (xs, ys) with
      | Visit (k1, x, right1, xs), Visit (k2, y, right2, ys) ->
          let c = match Ord.compare k1 k2 with 0 -> order x y | c -> c in
          if c = 0 then along (ascending right1 xs) (ascending right2 ys) else c
      | _ -> Stdlib.compare (xs != Finished) (ys != Finished)
    in
    along (ascending first Finished) (ascending second Finished)

  let equal same first second = compare (fun x y -> if same x y then 0 else 1) first second = 0

  (* Lists and sequences *)

  let bindings map =
    let rec onto later = function
      | Leaf -> later
      | Fork n -> onto ((n.key, n.value) :: onto later n.right) n.left
    in
    onto [] map

  let to_list = bindings
  let of_list pairs = List.fold_left (fun map (key, value) -> add key value map) Leaf pairs
  let add_seq pairs map = Seq.fold_left (fun map (key, value) -> add key value map) map pairs
  let of_seq pairs = add_seq pairs Leaf
  let to_seq map = seq_of ascending (ascending map Finished)
  let to_rev_seq map = seq_of descending (descending map Finished)

  let to_seq_from low map =
    let rec enter later = function
      | Leaf -> later
      | Fork n ->
          let c = Ord.compare n.key low in
          if c < 0 then enter later n.right
          else enter (Visit (n.key, n.value, n.right, later)) (if c = 0 then Leaf else n.left)
    in
    seq_of ascending (enter Finished map)
end
