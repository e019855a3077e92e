(* Immutable sets of ordered elements. *)

open CamlinternalSet

module type OrderedType = sig type t val compare : t -> t -> int end

module type S =
  sig
    type elt
    type t
    val empty : t
    val add : elt -> t -> t
    val singleton : elt -> t
    val remove : elt -> t -> t
    val union : t -> t -> t
    val inter : t -> t -> t
    val disjoint : t -> t -> bool
    val diff : t -> t -> t
    val cardinal : t -> int
    val elements : t -> elt list
    val min_elt : t -> elt
    val min_elt_opt : t -> elt option
    val max_elt : t -> elt
    val max_elt_opt : t -> elt option
    val choose : t -> elt
    val choose_opt : t -> elt option
    val find : elt -> t -> elt
    val find_opt : elt -> t -> elt option
    val find_first : (elt -> bool) -> t -> elt
    val find_first_opt : (elt -> bool) -> t -> elt option
    val find_last : (elt -> bool) -> t -> elt
    val find_last_opt : (elt -> bool) -> t -> elt option
    val iter : (elt -> unit) -> t -> unit
    val fold : (elt -> 'acc -> 'acc) -> t -> 'acc -> 'acc
    val map : (elt -> elt) -> t -> t
    val filter : (elt -> bool) -> t -> t
    val filter_map : (elt -> elt option) -> t -> t
    val partition : (elt -> bool) -> t -> t * t
    val split : elt -> t -> t * bool * t
    val is_empty : t -> bool
    val mem : elt -> t -> bool
    val equal : t -> t -> bool
    val compare : t -> t -> int
    val subset : t -> t -> bool
    val for_all : (elt -> bool) -> t -> bool
    val exists : (elt -> bool) -> t -> bool
    val to_list : t -> elt list
    val of_list : elt list -> t
    val to_seq_from : elt -> t -> elt Seq.t
    val to_seq : t -> elt Seq.t
    val to_rev_seq : t -> elt Seq.t
    val add_seq : elt Seq.t -> t -> t
    val of_seq : elt Seq.t -> t
  end

module Make (Ord : OrderedType) : S with type elt = Ord.t = struct
  type elt = Ord.t
  type t = elt tree

  let empty = Leaf
  let is_empty set = set == Leaf
  let singleton = singleton

  (* Searching. A search gives a subtree, whose root is the answer. *)

  let[@inline] root = function Fork n -> n.item | Leaf -> raise Not_found
  let[@inline] root_opt = function Fork n -> Some n.item | Leaf -> None

  let rec locate item (set : t) =
    match set with
    | Leaf -> Leaf
    | Fork n ->
        let c = Ord.compare item n.item in
        if c = 0 then set else locate item (descend (c < 0) n.left n.right)

  let mem item set = locate item set != Leaf
  let find item set = root (locate item set)
  let find_opt item set = root_opt (locate item set)
  let min_elt set = root (leftmost set)
  let min_elt_opt set = root_opt (leftmost set)
  let max_elt set = root (rightmost set)
  let max_elt_opt set = root_opt (rightmost set)
  let choose = min_elt
  let choose_opt = min_elt_opt

  let rec first test best = function
    | Leaf -> best
    | Fork n as set -> if test n.item then first test set n.left else first test best n.right

  let rec last test best = function
    | Leaf -> best
    | Fork n as set -> if test n.item then last test set n.right else last test best n.left

  let find_first test set = root (first test Leaf set)
  let find_first_opt test set = root_opt (first test Leaf set)
  let find_last test set = root (last test Leaf set)
  let find_last_opt test set = root_opt (last test Leaf set)

  (* Changing one element *)

  let rec add item (set : t) =
    match set with
    | Leaf -> singleton item
    | Fork n ->
        let c = Ord.compare item n.item in
        if c <> 0 then with_side set (c < 0) (add item (descend (c < 0) n.left n.right))
        else set

  let rec remove item (set : t) =
    match set with
    | Leaf -> Leaf
    | Fork n ->
        let c = Ord.compare item n.item in
        if c <> 0 then with_side set (c < 0) (remove item (descend (c < 0) n.left n.right))
        else close_gap n.left n.right

  (* Two sets *)

  let rec split item (set : t) =
    match set with
    | Leaf -> (Leaf, false, Leaf)
    | Fork n ->
        let c = Ord.compare item n.item in
        if c = 0 then (n.left, true, n.right)
        else if c < 0 then
          let below, found, above = split item n.left in
          (below, found, rejoin set above n.right)
        else
          let below, found, above = split item n.right in
          (rejoin set n.left below, found, above)

  (* The root of the taller set divides the other. *)
  let rec union first second =
    match (first, second) with
    | Leaf, set | set, Leaf -> set
    | Fork _, Fork { height = 1; item; _ } -> add item first
    | Fork { height = 1; item; _ }, Fork _ -> add item second
    | Fork a, Fork b ->
        if a.height >= b.height then
          let below, _, above = split a.item second in
          join (union a.left below) a.item (union a.right above)
        else
          let below, _, above = split b.item first in
          join (union below b.left) b.item (union above b.right)

  (* The elements of [first] that are in [second], or else those that aren't. *)
  let rec select shared first second =
    match first with
    | Fork { height = 1; item; _ } -> if mem item second = shared then first else Leaf
    | Fork n when second != Leaf ->
        let below, found, above = split n.item second in
        let right = select shared n.right above in
        let left = select shared n.left below in
        if found = shared then rejoin first left right else append left right
    | _ -> if shared then Leaf else first

  let inter first second = select true first second
  let diff first second = select false first second

  let rec disjoint first second =
    match first with
    | Fork n when second != Leaf ->
        first != second
        &&
        let below, found, above = split n.item second in
        (not found) && disjoint n.left below && disjoint n.right above
    | _ -> true

  (* Where the roots differ, half of [part] and its root lie on one side of [whole]. *)
  let rec subset part whole =
    match (part, whole) with
    | Leaf, _ -> true
    | _, Leaf -> false
    | Fork p, Fork w ->
        let c = Ord.compare p.item w.item in
        if c = 0 then subset p.left w.left && subset p.right w.right
        else if c < 0 then mem p.item w.left && subset p.left w.left && subset p.right whole
        else mem p.item w.right && subset p.right w.right && subset p.left whole

  let compare first second =
    let rec along xs ys =
      match (xs, ys) with
      | Visit (x, right1, xs), Visit (y, right2, ys) ->
          let c = Ord.compare x y in
          if c = 0 then along (ascending right1 xs) (ascending right2 ys) else c
      | _ -> Stdlib.compare (xs != Finished) (ys != Finished)
    in
    along (ascending first Finished) (ascending second Finished)

  let equal first second = compare first second = 0

  (* Traversal *)

  let rec iter f = function Leaf -> () | Fork n -> iter f n.left; f n.item; iter f n.right

  let rec fold f set total =
    match set with Leaf -> total | Fork n -> fold f n.right (f n.item (fold f n.left total))

  let cardinal = cardinal

  let rec exists test = function
    | Leaf -> false
    | Fork n -> test n.item || exists test n.left || exists test n.right

  let for_all test set = not (exists (fun item -> not (test item)) set)

  let rec filter test = function
    | Leaf -> Leaf
    | Fork n as set ->
        let left = filter test n.left in
        let kept = test n.item in
        let right = filter test n.right in
        if not kept then append left right
        else if left == n.left && right == n.right then set
        else join left n.item right

  let rec partition test = function
    | Leaf -> (Leaf, Leaf)
    | Fork n ->
        let left_in, left_out = partition test n.left in
        let passed = test n.item in
        let right_in, right_out = partition test n.right in
        if passed then (join left_in n.item right_in, append left_out right_out)
        else (append left_in right_in, join left_out n.item right_out)

  (* For parts that may be out of order. *)
  let join_any left item right =
    if
      (left == Leaf || Ord.compare (max_elt left) item < 0)
      && (right == Leaf || Ord.compare item (min_elt right) < 0)
    then join left item right
    else union left (add item right)

  let rec filter_map f = function
    | Leaf -> Leaf
    | Fork n as set -> (
        let left = filter_map f n.left in
        let image = f n.item in
        let right = filter_map f n.right in
        match image with
        | Some item when item == n.item && left == n.left && right == n.right -> set
        | Some item -> join_any left item right
        | None -> bridge join_any left right)

  let map f set = filter_map (fun item -> Some (f item)) set

  (* Lists and sequences *)

  let elements set =
    let rec onto later = function
      | Leaf -> later
      | Fork n -> onto (n.item :: onto later n.right) n.left
    in
    onto [] set

  let to_list = elements

  let of_list items =
    if List.compare_length_with items 5 <= 0 then List.fold_left (fun set x -> add x set) Leaf items
    else
      let sorted = Array.of_list (List.sort_uniq Ord.compare items) in
      of_sorted sorted 0 (Array.length sorted)

  let add_seq items set = Seq.fold_left (fun set item -> add item set) set items
  let of_seq items = add_seq items Leaf
  let to_seq set = seq_of ascending (ascending set Finished)
  let to_rev_seq set = seq_of descending (descending set Finished)

  let to_seq_from low set =
    let rec enter later = function
      | Leaf -> later
      | Fork n ->
          let c = Ord.compare n.item low in
          if c < 0 then enter later n.right
          else enter (Visit (n.item, n.right, later)) (if c = 0 then Leaf else n.left)
    in
    seq_of ascending (enter Finished set)
end
