(* List, with labelled arguments. *)

include List

let compare_length_with items ~len = compare_length_with items len
let init ~len ~f = init len f
let equal ~eq x y = equal eq x y
let compare ~cmp x y = compare cmp x y
let iter ~f items = iter f items
let iteri ~f items = iteri f items
let map ~f items = map f items
let mapi ~f items = mapi f items
let rev_map ~f items = rev_map f items
let filter_map ~f items = filter_map f items
let concat_map ~f items = concat_map f items
let fold_left_map ~f ~init items = fold_left_map f init items
let fold_left ~f ~init items = fold_left f init items
let fold_right ~f items ~init = fold_right f items init
let iter2 ~f x y = iter2 f x y
let map2 ~f x y = map2 f x y
let rev_map2 ~f x y = rev_map2 f x y
let fold_left2 ~f ~init x y = fold_left2 f init x y
let fold_right2 ~f x y ~init = fold_right2 f x y init
let for_all ~f items = for_all f items
let exists ~f items = exists f items
let for_all2 ~f x y = for_all2 f x y
let exists2 ~f x y = exists2 f x y
let mem items ~set = mem items set
let memq items ~set = memq items set
let find ~f items = find f items
let find_opt ~f items = find_opt f items
let find_index ~f items = find_index f items
let find_map ~f items = find_map f items
let find_mapi ~f items = find_mapi f items
let filter ~f items = filter f items
let find_all ~f items = find_all f items
let filteri ~f items = filteri f items
let take_while ~f items = take_while f items
let drop_while ~f items = drop_while f items
let partition ~f items = partition f items
let partition_map ~f items = partition_map f items
let mem_assoc items ~map = mem_assoc items map
let mem_assq items ~map = mem_assq items map
let sort ~cmp items = sort cmp items
let stable_sort ~cmp items = stable_sort cmp items
let fast_sort ~cmp items = fast_sort cmp items
let sort_uniq ~cmp items = sort_uniq cmp items
let merge ~cmp x y = merge cmp x y
