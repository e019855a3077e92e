(* Array, with labelled arguments. *)

include Array

let init items ~f = init items f
let make_matrix ~dimx ~dimy items = make_matrix dimx dimy items
let init_matrix ~dimx ~dimy ~f = init_matrix dimx dimy f
let sub items ~pos ~len = sub items pos len
let fill x ~pos ~len y = fill x pos len y
let blit ~src ~src_pos ~dst ~dst_pos ~len = blit src src_pos dst dst_pos len
let iter ~f items = iter f items
let iteri ~f items = iteri f items
let map ~f items = map f items
let map_inplace ~f items = map_inplace f items
let mapi ~f items = mapi f items
let mapi_inplace ~f items = mapi_inplace f items
let fold_left ~f ~init items = fold_left f init items
let fold_left_map ~f ~init items = fold_left_map f init items
let fold_right ~f items ~init = fold_right f items init
let iter2 ~f x y = iter2 f x y
let map2 ~f x y = map2 f x y
let for_all ~f items = for_all f items
let exists ~f items = exists f items
let for_all2 ~f x y = for_all2 f x y
let exists2 ~f x y = exists2 f x y
let mem items ~set = mem items set
let memq items ~set = memq items set
let find_opt ~f items = find_opt f items
let find_index ~f items = find_index f items
let find_map ~f items = find_map f items
let find_mapi ~f items = find_mapi f items
let sort ~cmp items = sort cmp items
let stable_sort ~cmp items = stable_sort cmp items
let fast_sort ~cmp items = fast_sort cmp items
