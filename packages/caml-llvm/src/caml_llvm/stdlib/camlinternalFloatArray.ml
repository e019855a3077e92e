(* Float.Array. A [floatarray] is laid out as a [float array], so Array does the work; only the
   names in errors differ. *)

open Stdlib

type t = floatarray

external view : t -> float array = "%identity"
external seal : float array -> t = "%identity"
external length : t -> int = "%floatarray_length"
external get : t -> int -> float = "%floatarray_safe_get"
external set : t -> int -> float -> unit = "%floatarray_safe_set"
external unsafe_get : t -> int -> float = "%floatarray_unsafe_get"
external unsafe_set : t -> int -> float -> unit = "%floatarray_unsafe_set"

let[@inline] check_part caller items start count =
  if not (CamlinternalCore.within (length items) start count) then invalid_arg caller

let create = Array.Floatarray.create

let fill items start count x =
  check_part "Float.Array.fill" items start count;
  Array.fill (view items) start count x

let make count x = seal (Array.make count x)

let init count f = if count < 0 then invalid_arg "Float.Array.init" else seal (Array.init count f)

let init_matrix rows columns f =
  if columns < 0 then invalid_arg "Float.Array.init_matrix";
  let matrix = Array.make rows (create 0) in
  Array.mapi_inplace (fun row _ -> init columns (f row)) matrix;
  matrix

let make_matrix rows columns x =
  if columns < 0 then invalid_arg "Float.Array.make_matrix";
  init_matrix rows columns (fun _ _ -> x)

let sub items start count =
  check_part "Float.Array.sub" items start count;
  seal (Array.sub (view items) start count)

let blit source from target start count =
  check_part "Float.array.blit" source from count;
  check_part "Float.array.blit" target start count;
  Array.blit (view source) from (view target) start count

let iter2 f xs ys =
  if length xs <> length ys then invalid_arg "Float.Array.iter2: arrays must have the same length";
  Array.iter2 f (view xs) (view ys)

let map2 f xs ys =
  if length xs <> length ys then invalid_arg "Float.Array.map2: arrays must have the same length";
  seal (Array.map2 f (view xs) (view ys))

let append xs ys = seal (Array.append (view xs) (view ys))
let concat arrays = seal (Array.concat (List.map view arrays))
let copy items = seal (Array.copy (view items))
let of_list elements = seal (Array.of_list elements)
let of_seq sequence = seal (Array.of_seq sequence)
let map f items = seal (Array.map f (view items))
let mapi f items = seal (Array.mapi f (view items))
let map_from_array f source = seal (Array.map f source)
let map_to_array f items = Array.map f (view items)
let fold_left f start items = Array.fold_left f start (view items)
let fold_right f items start = Array.fold_right f (view items) start
let mem x items = Array.mem x (view items)
let mem_ieee x items = Array.exists (fun y -> y = x) (view items)

let shuffle ~rand items =
  let checked bound = let i = rand bound in ignore (get items i); i in
  Array.shuffle ~rand:checked (view items)

let to_list items = Array.to_list (view items)
let to_seq items = Array.to_seq (view items)
let to_seqi items = Array.to_seqi (view items)
let iter f items = Array.iter f (view items)
let iteri f items = Array.iteri f (view items)
let map_inplace f items = Array.map_inplace f (view items)
let mapi_inplace f items = Array.mapi_inplace f (view items)
let for_all f items = Array.for_all f (view items)
let exists f items = Array.exists f (view items)
let find_opt f items = Array.find_opt f (view items)
let find_index f items = Array.find_index f (view items)
let find_map f items = Array.find_map f (view items)
let find_mapi f items = Array.find_mapi f (view items)
let sort f items = Array.sort f (view items)
let stable_sort f items = Array.stable_sort f (view items)
let fast_sort f items = Array.fast_sort f (view items)
