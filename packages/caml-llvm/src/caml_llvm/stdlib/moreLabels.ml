(* Hashtbl, Map and Set, with labelled arguments. *)

module Hashtbl = struct
  include Hashtbl

  let add table ~key ~data = add table key data
  let replace table ~key ~data = replace table key data
  let iter ~f table = iter f table
  let filter_map_inplace ~f table = filter_map_inplace f table
  let fold ~f table ~init = fold f table init

  module type S = sig
    include S

    val add : 'a t -> key:key -> data:'a -> unit
    val replace : 'a t -> key:key -> data:'a -> unit
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val filter_map_inplace : f:(key:key -> data:'a -> 'a option) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
  end

  module type SeededS = sig
    include SeededS

    val add : 'a t -> key:key -> data:'a -> unit
    val replace : 'a t -> key:key -> data:'a -> unit
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val filter_map_inplace : f:(key:key -> data:'a -> 'a option) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
  end

  module Make (H : HashedType) = struct
    include Make (H)

    let add table ~key ~data = add table key data
    let replace table ~key ~data = replace table key data
    let iter ~f table = iter f table
    let filter_map_inplace ~f table = filter_map_inplace f table
    let fold ~f table ~init = fold f table init
  end

  module MakeSeeded (H : SeededHashedType) = struct
    include MakeSeeded (H)

    let add table ~key ~data = add table key data
    let replace table ~key ~data = replace table key data
    let iter ~f table = iter f table
    let filter_map_inplace ~f table = filter_map_inplace f table
    let fold ~f table ~init = fold f table init
  end
end

module Map = struct
  include Map

  module type S = sig
    include S

    val add : key:key -> data:'a -> 'a t -> 'a t
    val add_to_list : key:key -> data:'a -> 'a list t -> 'a list t
    val update : key:key -> f:('a option -> 'a option) -> 'a t -> 'a t
    val merge : f:(key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
    val union : f:(key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
    val find_first : f:(key -> bool) -> 'a t -> key * 'a
    val find_first_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    val find_last : f:(key -> bool) -> 'a t -> key * 'a
    val find_last_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
    val map : f:('a -> 'b) -> 'a t -> 'b t
    val mapi : f:(key -> 'a -> 'b) -> 'a t -> 'b t
    val filter : f:(key -> 'a -> bool) -> 'a t -> 'a t
    val filter_map : f:(key -> 'a -> 'b option) -> 'a t -> 'b t
    val partition : f:(key -> 'a -> bool) -> 'a t -> 'a t * 'a t
    val equal : cmp:('a -> 'a -> bool) -> 'a t -> 'a t -> bool
    val compare : cmp:('a -> 'a -> int) -> 'a t -> 'a t -> int
    val for_all : f:(key -> 'a -> bool) -> 'a t -> bool
    val exists : f:(key -> 'a -> bool) -> 'a t -> bool
  end

  module Make (Ord : OrderedType) = struct
    include Make (Ord)

    let add ~key ~data items = add key data items
    let add_to_list ~key ~data items = add_to_list key data items
    let update ~key ~f items = update key f items
    let merge ~f x y = merge f x y
    let union ~f x y = union f x y
    let find_first ~f items = find_first f items
    let find_first_opt ~f items = find_first_opt f items
    let find_last ~f items = find_last f items
    let find_last_opt ~f items = find_last_opt f items
    let iter ~f items = iter f items
    let fold ~f items ~init = fold f items init
    let map ~f items = map f items
    let mapi ~f items = mapi f items
    let filter ~f items = filter f items
    let filter_map ~f items = filter_map f items
    let partition ~f items = partition f items
    let equal ~cmp x y = equal cmp x y
    let compare ~cmp x y = compare cmp x y
    let for_all ~f items = for_all f items
    let exists ~f items = exists f items
  end
end

module Set = struct
  include Set

  module type S = sig
    include S

    val find_first : f:(elt -> bool) -> t -> elt
    val find_first_opt : f:(elt -> bool) -> t -> elt option
    val find_last : f:(elt -> bool) -> t -> elt
    val find_last_opt : f:(elt -> bool) -> t -> elt option
    val iter : f:(elt -> unit) -> t -> unit
    val fold : f:(elt -> 'acc -> 'acc) -> t -> init:'acc -> 'acc
    val map : f:(elt -> elt) -> t -> t
    val filter : f:(elt -> bool) -> t -> t
    val filter_map : f:(elt -> elt option) -> t -> t
    val partition : f:(elt -> bool) -> t -> t * t
    val for_all : f:(elt -> bool) -> t -> bool
    val exists : f:(elt -> bool) -> t -> bool
  end

  module Make (Ord : OrderedType) = struct
    include Make (Ord)

    let find_first ~f items = find_first f items
    let find_first_opt ~f items = find_first_opt f items
    let find_last ~f items = find_last f items
    let find_last_opt ~f items = find_last_opt f items
    let iter ~f items = iter f items
    let fold ~f items ~init = fold f items init
    let map ~f items = map f items
    let filter ~f items = filter f items
    let filter_map ~f items = filter_map f items
    let partition ~f items = partition f items
    let for_all ~f items = for_all f items
    let exists ~f items = exists f items
  end
end
