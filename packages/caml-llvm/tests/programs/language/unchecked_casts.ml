(* A generic container whose spare room holds a dummy is no array of floats. *)
type 'a vector = { items : 'a array; mutable size : int }

let create () = { items = Array.make 4 (Obj.magic 0); size = 0 }
let push v x = v.items.(v.size) <- x; v.size <- v.size + 1
let pop v = v.size <- v.size - 1; let x = v.items.(v.size) in v.items.(v.size) <- Obj.magic 0; x

let () =
  let v = create () in
  push v 1.5; push v 1e300;
  let last = pop v in
  Printf.printf "%g %g\n" last (pop v)
