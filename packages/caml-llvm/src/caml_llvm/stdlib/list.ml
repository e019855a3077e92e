(* Lists. Functions that build one do so front to back, which the optimiser makes a loop. *)

type 'a t = 'a list = [] | ( :: ) of 'a * 'a list

let length items =
  let rec count n = function [] -> n | _ :: rest -> count (n + 1) rest in
  count 0 items

let rec compare_lengths xs ys =
  match (xs, ys) with
  | _ :: xs, _ :: ys -> compare_lengths xs ys
  | [], [] -> 0
  | [], _ -> -1
  | _, [] -> 1

let rec compare_length_with items n =
  match items with
  | [] -> Stdlib.compare 0 n
  | _ :: rest -> if n > 0 then compare_length_with rest (n - 1) else 1

let is_empty = function [] -> true | _ -> false
let cons x rest = x :: rest
let hd = function x :: _ -> x | [] -> failwith "hd"
let tl = function _ :: rest -> rest | [] -> failwith "tl"
let rec skip n = function _ :: rest when n > 0 -> skip (n - 1) rest | items -> items

let nth items n =
  if n < 0 then invalid_arg "List.nth";
  match skip n items with x :: _ -> x | [] -> failwith "nth"

let nth_opt items n =
  if n < 0 then invalid_arg "List.nth";
  match skip n items with x :: _ -> Some x | [] -> None

let rec rev_append items tail =
  match items with [] -> tail | x :: rest -> rev_append rest (x :: tail)

let rev items = rev_append items []
let append = ( @ )

let init count f =
  if count < 0 then invalid_arg "List.init";
  let[@tail_mod_cons] rec from i = if i = count then [] else let x = f i in x :: from (i + 1) in
  from 0

(* Traversal *)

let rec iter f = function [] -> () | x :: rest -> f x; iter f rest

let iteri f items =
  let rec from i = function [] -> () | x :: rest -> f i x; from (i + 1) rest in
  from 0 items

let rec fold_left f total = function [] -> total | x :: rest -> fold_left f (f total x) rest

let rec fold_right f items total =
  match items with [] -> total | x :: rest -> f x (fold_right f rest total)

let[@tail_mod_cons] rec map f = function [] -> [] | x :: rest -> let y = f x in y :: map f rest

let mapi f items =
  let[@tail_mod_cons] rec from i = function
    | [] -> []
    | x :: rest -> let y = f i x in y :: from (i + 1) rest
  in
  from 0 items

let rev_map f items = fold_left (fun mapped x -> f x :: mapped) [] items

let[@tail_mod_cons] rec filter_map f = function
  | [] -> []
  | x :: rest -> ( match f x with Some y -> y :: filter_map f rest | None -> filter_map f rest)

let concat_map f items =
  let[@tail_mod_cons] rec emit pending items =
    match (pending, items) with
    | y :: more, _ -> y :: emit more items
    | [], x :: rest -> emit (f x) rest
    | [], [] -> []
  in
  emit [] items

let concat lists = concat_map (fun items -> items) lists
let flatten = concat

let fold_left_map f start items =
  let total = ref start in
  let mapped = map (fun x -> let next, y = f !total x in total := next; y) items in
  (!total, mapped)

(* Two lists at once *)

let[@inline] both_ended caller xs ys =
  if not (is_empty xs && is_empty ys) then invalid_arg caller

let rec fold_pairs caller f total xs ys =
  match (xs, ys) with
  | x :: xs, y :: ys -> fold_pairs caller f (f total x y) xs ys
  | _ -> both_ended caller xs ys; total

let fold_left2 f total xs ys = fold_pairs "List.fold_left2" f total xs ys
let iter2 f xs ys = fold_pairs "List.iter2" (fun () x y -> f x y) () xs ys
let rev_map2 f xs ys = fold_pairs "List.rev_map2" (fun mapped x y -> f x y :: mapped) [] xs ys

(* OCaml takes the pairs two at a time, so it may find a mismatch one call sooner. *)
let map2 f xs ys =
  let[@tail_mod_cons] rec from even xs ys =
    match (xs, ys) with
    | x :: xs, y :: ys when not even || is_empty xs = is_empty ys ->
        let z = f x y in
        z :: from (not even) xs ys
    | _ -> both_ended "List.map2" xs ys; []
  in
  from true xs ys

let rec fold_right2 f xs ys total =
  match (xs, ys) with
  | x :: xs, y :: ys -> f x y (fold_right2 f xs ys total)
  | _ -> both_ended "List.fold_right2" xs ys; total

let rec for_all2 test xs ys =
  match (xs, ys) with
  | x :: xs, y :: ys -> test x y && for_all2 test xs ys
  | _ -> both_ended "List.for_all2" xs ys; true

let rec exists2 test xs ys =
  match (xs, ys) with
  | x :: xs, y :: ys -> test x y || exists2 test xs ys
  | _ -> both_ended "List.exists2" xs ys; false

let rec combine xs ys =
  match (xs, ys) with
  | x :: xs, y :: ys -> (x, y) :: combine xs ys
  | _ -> both_ended "List.combine" xs ys; []

let split pairs = (map fst pairs, map snd pairs)

(* Searching *)

(* The rest of the list from the first element that passes. *)
let rec seek test = function x :: rest when not (test x) -> seek test rest | items -> items

let exists test items = not (is_empty (seek test items))
let drop_while test items = seek (fun x -> not (test x)) items
let for_all test items = is_empty (drop_while test items)
let find test items = match seek test items with x :: _ -> x | [] -> raise Not_found
let find_opt test items = match seek test items with x :: _ -> Some x | [] -> None
let rec mem x = function [] -> false | y :: rest -> Stdlib.compare y x = 0 || mem x rest
let rec memq x = function [] -> false | y :: rest -> y == x || memq x rest

let find_mapi f items =
  let rec from i = function
    | [] -> None
    | x :: rest -> ( match f i x with None -> from (i + 1) rest | found -> found)
  in
  from 0 items

let find_map f items = find_mapi (fun _ x -> f x) items
let find_index test items = find_mapi (fun i x -> if test x then Some i else None) items

(* Parts *)

let[@tail_mod_cons] rec filter test = function
  | [] -> []
  | x :: rest -> if test x then x :: filter test rest else filter test rest

let find_all = filter

let filteri test items =
  let index = ref (-1) in
  filter (fun x -> incr index; test !index x) items

let take count items =
  if count < 0 then invalid_arg "List.take";
  let[@tail_mod_cons] rec first n = function
    | x :: rest when n > 0 -> x :: first (n - 1) rest
    | _ -> []
  in
  first count items

let drop count items = if count < 0 then invalid_arg "List.drop" else skip count items

let[@tail_mod_cons] rec take_while test = function
  | x :: rest when test x -> x :: take_while test rest
  | _ -> []

let partition test items =
  let failed = ref [] in
  let passed = filter (fun x -> test x || (failed := x :: !failed; false)) items in
  (passed, rev !failed)

let partition_map f items =
  let rights = ref [] in
  let keep_left x =
    match f x with
    | Either.Left y -> Some y
    | Either.Right y -> rights := y :: !rights; None
  in
  let lefts = filter_map keep_left items in
  (lefts, rev !rights)

(* Association lists *)

let rec seek_key key = function
  | (k, _) :: rest when Stdlib.compare k key <> 0 -> seek_key key rest
  | pairs -> pairs

let rec seek_same key = function (k, _) :: rest when k != key -> seek_same key rest | pairs -> pairs
let[@inline] first_value = function (_, value) :: _ -> value | [] -> raise Not_found
let[@inline] first_value_opt = function (_, value) :: _ -> Some value | [] -> None
let assoc key pairs = first_value (seek_key key pairs)
let assoc_opt key pairs = first_value_opt (seek_key key pairs)
let mem_assoc key pairs = not (is_empty (seek_key key pairs))
let assq key pairs = first_value (seek_same key pairs)
let assq_opt key pairs = first_value_opt (seek_same key pairs)
let mem_assq key pairs = not (is_empty (seek_same key pairs))

let rec remove_first test = function
  | [] -> []
  | x :: rest -> if test x then rest else x :: remove_first test rest

let remove_assoc key pairs = remove_first (fun (k, _) -> Stdlib.compare k key = 0) pairs
let remove_assq key pairs = remove_first (fun (k, _) -> k == key) pairs

(* Sorting *)

let stable_sort order = function
  | ([] | [ _ ]) as items -> items
  | items ->
      let cells = Array.of_list items in
      CamlinternalSort.stable_as_list order cells;
      Array.to_list cells

let sort = stable_sort
let fast_sort = stable_sort

let sort_uniq order = function
  | ([] | [ _ ]) as items -> items
  | items -> CamlinternalSort.distinct order (Array.of_list items)

let rec merge order xs ys =
  match (xs, ys) with
  | x :: more_xs, y :: more_ys ->
      if order x y > 0 then y :: merge order xs more_ys else x :: merge order more_xs ys
  | [], rest | rest, [] -> rest

(* Sequences *)

let rec to_seq items () =
  match items with [] -> Seq.Nil | x :: rest -> Seq.Cons (x, to_seq rest)

let[@tail_mod_cons] rec of_seq sequence =
  match sequence () with Seq.Nil -> [] | Seq.Cons (x, rest) -> x :: of_seq rest

(* Comparison *)

let rec equal same xs ys =
  match (xs, ys) with
  | x :: xs, y :: ys -> same x y && equal same xs ys
  | _ -> is_empty xs && is_empty ys

let rec compare order xs ys =
  match (xs, ys) with
  | x :: xs, y :: ys -> ( match order x y with 0 -> compare order xs ys | c -> c)
  | _ -> compare_lengths xs ys
