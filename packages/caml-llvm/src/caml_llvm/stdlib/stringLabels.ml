(* String, with labelled arguments. *)

include String

let init text ~f = init text f
let blit ~src ~src_pos ~dst ~dst_pos ~len = blit src src_pos dst dst_pos len
let concat ~sep text = concat sep text
let sub text ~pos ~len = sub text pos len
let split_on_char ~sep text = split_on_char sep text
let map ~f text = map f text
let mapi ~f text = mapi f text
let fold_left ~f ~init text = fold_left f init text
let fold_right ~f text ~init = fold_right f text init
let for_all ~f text = for_all f text
let exists ~f text = exists f text
let iter ~f text = iter f text
let iteri ~f text = iteri f text
let unsafe_blit ~src ~src_pos ~dst ~dst_pos ~len = unsafe_blit src src_pos dst dst_pos len
