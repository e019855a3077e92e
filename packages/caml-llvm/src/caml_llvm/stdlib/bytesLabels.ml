(* Bytes, with labelled arguments. *)

include Bytes

let init data ~f = init data f
let sub data ~pos ~len = sub data pos len
let sub_string data ~pos ~len = sub_string data pos len
let extend data ~left ~right = extend data left right
let fill x ~pos ~len y = fill x pos len y
let blit ~src ~src_pos ~dst ~dst_pos ~len = blit src src_pos dst dst_pos len
let blit_string ~src ~src_pos ~dst ~dst_pos ~len = blit_string src src_pos dst dst_pos len
let concat ~sep data = concat sep data
let iter ~f data = iter f data
let iteri ~f data = iteri f data
let map ~f data = map f data
let mapi ~f data = mapi f data
let fold_left ~f ~init data = fold_left f init data
let fold_right ~f data ~init = fold_right f data init
let for_all ~f data = for_all f data
let exists ~f data = exists f data
let split_on_char ~sep data = split_on_char sep data
let unsafe_blit ~src ~src_pos ~dst ~dst_pos ~len = unsafe_blit src src_pos dst dst_pos len
let unsafe_blit_string ~src ~src_pos ~dst ~dst_pos ~len =
  unsafe_blit_string src src_pos dst dst_pos len
let unsafe_fill x ~pos ~len y = unsafe_fill x pos len y
