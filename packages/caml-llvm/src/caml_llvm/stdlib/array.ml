(* Arrays. *)

open CamlinternalRaw

type 'a t = 'a array

external length : 'a array -> int = "%array_length"
external get : 'a array -> int -> 'a = "%array_safe_get"
external set : 'a array -> int -> 'a -> unit = "%array_safe_set"
external unsafe_get : 'a array -> int -> 'a = "%array_unsafe_get"
external unsafe_set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
external append : 'a array -> 'a array -> 'a array = "%ir.array_append"

let[@inline] check_length caller count =
  if count < 0 || count > max_array_length then invalid_arg caller

let[@inline] check_part caller items start count =
  if not (CamlinternalCore.within (length items) start count) then invalid_arg caller

(* Making *)

let[@inline] make count x = check_length "Array.make" count; array_make count x

let create_float count : float array =
  check_length "Float.Array.create" count;
  float_array_create count

module Floatarray = struct
  let create count : floatarray = cast (create_float count)

  external length : floatarray -> int = "%floatarray_length"
  external get : floatarray -> int -> float = "%floatarray_safe_get"
  external set : floatarray -> int -> float -> unit = "%floatarray_safe_set"
  external unsafe_get : floatarray -> int -> float = "%floatarray_unsafe_get"
  external unsafe_set : floatarray -> int -> float -> unit = "%floatarray_unsafe_set"
end

(* The first element tells whether the array is one of floats. *)
let tabulate count f =
  if count = 0 then [||]
  else begin
    let first = f 0 in
    let items = array_blank count first in
    unsafe_set items 0 first;
    for i = 1 to count - 1 do
      unsafe_set items i (f i)
    done;
    items
  end

let init count f =
  if count < 0 then invalid_arg "Array.init";
  check_length "Array.make" count;
  tabulate count f

let make_matrix rows columns x =
  if columns < 0 then invalid_arg "Array.make_matrix";
  let matrix = make rows [||] in
  for row = 0 to rows - 1 do
    unsafe_set matrix row (make columns x)
  done;
  matrix

let init_matrix rows columns f =
  if columns < 0 then invalid_arg "Array.init_matrix";
  let matrix = make rows [||] in
  for row = 0 to rows - 1 do
    unsafe_set matrix row (init columns (fun column -> f row column))
  done;
  matrix

let copy items = array_slice items 0 (length items)
let sub items start count = check_part "Array.sub" items start count; array_slice items start count

let concat arrays =
  let rec place at = function
    | [] -> [||]
    | part :: rest when length part = 0 -> place at rest
    | part :: rest ->
        let stop = at + length part in
        let later = place stop rest in
        let whole = if length later = 0 then array_blank stop (unsafe_get part 0) else later in
        array_blit part 0 whole at (length part);
        whole
  in
  place 0 arrays

let fill items start count x =
  check_part "Array.fill" items start count;
  for i = start to start + count - 1 do
    unsafe_set items i x
  done

let blit source from target start count =
  check_part "Array.blit" source from count;
  check_part "Array.blit" target start count;
  array_blit source from target start count

(* Traversal *)

let iteri f items =
  for i = 0 to length items - 1 do
    f i (unsafe_get items i)
  done

let iter f items =
  for i = 0 to length items - 1 do
    f (unsafe_get items i)
  done

let map f items = tabulate (length items) (fun i -> f (unsafe_get items i))
let mapi f items = tabulate (length items) (fun i -> f i (unsafe_get items i))
let map_inplace f items = iteri (fun i x -> unsafe_set items i (f x)) items
let mapi_inplace f items = iteri (fun i x -> unsafe_set items i (f i x)) items

let fold_left f start items =
  let rec from i total =
    if i = length items then total else from (i + 1) (f total (unsafe_get items i))
  in
  from 0 start

let fold_right f items start =
  let rec from i total = if i < 0 then total else from (i - 1) (f (unsafe_get items i) total) in
  from (length items - 1) start

let fold_left_map f start items =
  let total = ref start in
  let mapped = map (fun x -> let next, y = f !total x in total := next; y) items in
  (!total, mapped)

(* Searching *)

(* The first index below [count] that passes, or else [count]. *)
let[@inline] seek count test =
  let i = ref 0 in
  while !i < count && not (test !i) do
    incr i
  done;
  !i

let[@inline] position test items = seek (length items) (fun i -> test (unsafe_get items i))
let exists test items = position test items < length items
let for_all test items = position (fun x -> not (test x)) items = length items
let mem x items = exists (fun y -> compare y x = 0) items
let memq x items = exists (fun y -> y == x) items

let find_index test items =
  let i = position test items in
  if i < length items then Some i else None

let find_mapi f items =
  let rec from i =
    if i = length items then None
    else match f i (unsafe_get items i) with None -> from (i + 1) | found -> found
  in
  from 0

let find_map f items = find_mapi (fun _ x -> f x) items
let find_opt test items = find_mapi (fun _ x -> if test x then Some x else None) items

(* Two arrays at once *)

let[@inline] common_length message xs ys =
  if length xs = length ys then length xs else invalid_arg message

let iter2 f xs ys =
  for i = 0 to common_length "Array.iter2: arrays must have the same length" xs ys - 1 do
    f (unsafe_get xs i) (unsafe_get ys i)
  done

let map2 f xs ys =
  let count = common_length "Array.map2: arrays must have the same length" xs ys in
  tabulate count (fun i -> f (unsafe_get xs i) (unsafe_get ys i))

let for_all2 test xs ys =
  let count = common_length "Array.for_all2" xs ys in
  seek count (fun i -> not (test (unsafe_get xs i) (unsafe_get ys i))) = count

let exists2 test xs ys =
  let count = common_length "Array.exists2" xs ys in
  seek count (fun i -> test (unsafe_get xs i) (unsafe_get ys i)) < count

let combine xs ys =
  tabulate (common_length "Array.combine" xs ys) (fun i -> (unsafe_get xs i, unsafe_get ys i))

let split pairs = (map fst pairs, map snd pairs)

(* Order *)

let sort = CamlinternalSort.heap
let stable_sort = CamlinternalSort.stable
let fast_sort = stable_sort

let shuffle ~rand items =
  for last = length items - 1 downto 1 do
    let chosen = rand (last + 1) in
    if chosen < 0 || chosen > last then
      invalid_arg
        ("Array.shuffle: 'rand " ^ string_of_int (last + 1) ^ "' returned " ^ string_of_int chosen
       ^ ", out of expected range [0; " ^ string_of_int last ^ "]");
    let x = unsafe_get items last in
    unsafe_set items last (unsafe_get items chosen);
    unsafe_set items chosen x
  done

(* Lists and sequences *)

let to_list items = fold_right (fun x rest -> x :: rest) items []

let of_list = function
  | [] -> [||]
  | first :: _ as elements ->
      let rec count n = function [] -> n | _ :: rest -> count (n + 1) rest in
      let items = array_blank (count 0 elements) first in
      let rec store i = function
        | [] -> items
        | x :: rest -> unsafe_set items i x; store (i + 1) rest
      in
      store 0 elements

let[@inline] indexed_seq element items =
  let rec from i () =
    if i < length items then Seq.Cons (element i (unsafe_get items i), from (i + 1)) else Seq.Nil
  in
  from 0

let to_seq items = indexed_seq (fun _ x -> x) items
let to_seqi items = indexed_seq (fun i x -> (i, x)) items

let of_seq sequence =
  let rec store items count sequence =
    match sequence () with
    | Seq.Nil -> array_slice items 0 count
    | Seq.Cons (x, rest) ->
        let items =
          if count < length items then items else append items (array_blank (count + 8) x)
        in
        unsafe_set items count x;
        store items (count + 1) rest
  in
  store [||] 0 sequence
