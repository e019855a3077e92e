(* Sequences whose elements are computed on demand. *)

type 'a t = unit -> 'a node
and +'a node = Nil | Cons of 'a * 'a t

(* Consuming *)

let is_empty items = match items () with Nil -> true | Cons _ -> false
let uncons items = match items () with Nil -> None | Cons (x, rest) -> Some (x, rest)

let rec fold_left f total items =
  match items () with Nil -> total | Cons (x, rest) -> fold_left f (f total x) rest

let rec iter f items = match items () with Nil -> () | Cons (x, rest) -> f x; iter f rest
let length items = fold_left (fun count _ -> count + 1) 0 items
let iteri f items = ignore (fold_left (fun i x -> f i x; i + 1) 0 items)

let fold_lefti f start items =
  let index = ref (-1) in
  fold_left (fun total x -> incr index; f total !index x) start items

(* The node of the first element that passes. *)
let rec seek test items =
  match items () with Cons (x, rest) when not (test x) -> seek test rest | node -> node

let exists test items = seek test items != Nil
let for_all test items = seek (fun x -> not (test x)) items == Nil
let find test items = match seek test items with Nil -> None | Cons (x, _) -> Some x

let find_mapi f items =
  let rec from i items =
    match items () with
    | Nil -> None
    | Cons (x, rest) -> ( match f i x with None -> from (i + 1) rest | found -> found)
  in
  from 0 items

let find_map f items = find_mapi (fun _ x -> f x) items
let find_index test items = find_mapi (fun i x -> if test x then Some i else None) items

(* Consuming two. The second is left alone once the first has ended. *)

let[@inline] step2 xs ys ended next =
  match xs () with
  | Nil -> ended
  | Cons (x, xs) -> ( match ys () with Nil -> ended | Cons (y, ys) -> next x xs y ys)

let rec fold_left2 f total xs ys =
  step2 xs ys total (fun x xs y ys -> fold_left2 f (f total x y) xs ys)

let iter2 f xs ys = fold_left2 (fun () x y -> f x y) () xs ys
let rec for_all2 test xs ys = step2 xs ys true (fun x xs y ys -> test x y && for_all2 test xs ys)
let exists2 test xs ys = not (for_all2 (fun x y -> not (test x y)) xs ys)

let rec compare order xs ys =
  let left = xs () in
  match (left, ys ()) with
  | Cons (x, xs), Cons (y, ys) -> ( match order x y with 0 -> compare order xs ys | c -> c)
  | Nil, Nil -> 0
  | Nil, Cons _ -> -1
  | Cons _, Nil -> 1

let equal same xs ys = compare (fun x y -> if same x y then 0 else 1) xs ys = 0

(* Making *)

let empty () = Nil
let cons x rest () = Cons (x, rest)
let return x () = Cons (x, empty)
let rec repeat x () = Cons (x, repeat x)
let rec forever f () = Cons (f (), forever f)
let rec ints n () = Cons (n, ints (n + 1))

let init count f =
  if count < 0 then invalid_arg "Seq.init";
  let rec from i () = if i = count then Nil else Cons (f i, from (i + 1)) in
  from 0

let rec unfold f state () =
  match f state with None -> Nil | Some (x, next) -> Cons (x, unfold f next)

let iterate f start =
  let rec after x () = let y = f x in Cons (y, after y) in
  cons start (after start)

let rec append front back () =
  match front () with Nil -> back () | Cons (x, rest) -> Cons (x, append rest back)

let cycle items () =
  let rec again () = append items again () in
  match items () with Nil -> Nil | Cons (x, rest) -> Cons (x, append rest again)

let rec of_dispenser next () =
  match next () with None -> Nil | Some x -> Cons (x, of_dispenser next)

let to_dispenser items =
  let remaining = ref items in
  fun () -> match !remaining () with Nil -> None | Cons (x, rest) -> remaining := rest; Some x

(* Transforming *)

let rec map f items () = match items () with Nil -> Nil | Cons (x, rest) -> Cons (f x, map f rest)

let mapi f items =
  let rec from i items () =
    match items () with Nil -> Nil | Cons (x, rest) -> Cons (f i x, from (i + 1) rest)
  in
  from 0 items

let rec filter test items () =
  match seek test items with Nil -> Nil | Cons (x, rest) -> Cons (x, filter test rest)

let rec filter_map f items () =
  match items () with
  | Nil -> Nil
  | Cons (x, rest) -> (
      match f x with Some y -> Cons (y, filter_map f rest) | None -> filter_map f rest ())

let scan f start items =
  let rec after total items () =
    match items () with
    | Nil -> Nil
    | Cons (x, rest) -> let total = f total x in Cons (total, after total rest)
  in
  cons start (after start items)

let take count items =
  if count < 0 then invalid_arg "Seq.take";
  let rec first n items () =
    if n = 0 then Nil
    else match items () with Nil -> Nil | Cons (x, rest) -> Cons (x, first (n - 1) rest)
  in
  first count items

let drop count items =
  if count < 0 then invalid_arg "Seq.drop";
  let rec skip n items =
    match items () with Cons (_, rest) when n > 0 -> skip (n - 1) rest | node -> node
  in
  if count = 0 then items else fun () -> skip count items

let rec take_while test items () =
  match items () with Cons (x, rest) when test x -> Cons (x, take_while test rest) | _ -> Nil

let drop_while test items () = seek (fun x -> not (test x)) items

let rec group same items () =
  match items () with
  | Nil -> Nil
  | Cons (x, rest) ->
      let others = group same (drop_while (same x) rest) in
      Cons (cons x (take_while (same x) rest), others)

let rec memoize items =
  let node = lazy (match items () with Nil -> Nil | Cons (x, rest) -> Cons (x, memoize rest)) in
  fun () -> Lazy.force node

exception Forced_twice

let rec once items =
  let spent = ref false in
  fun () ->
    if !spent then raise Forced_twice;
    spent := true;
    match items () with Nil -> Nil | Cons (x, rest) -> Cons (x, once rest)

(* Combining *)

let flat_map f items =
  let rec emit inner outer () =
    match inner () with Cons (y, inner) -> Cons (y, emit inner outer) | Nil -> advance outer ()
  and advance outer () =
    match outer () with Nil -> Nil | Cons (x, outer) -> emit (f x) outer ()
  in
  advance items

let concat_map = flat_map
let concat sequences = flat_map (fun items -> items) sequences
let rec map2 f xs ys () = step2 xs ys Nil (fun x xs y ys -> Cons (f x y, map2 f xs ys))
let zip xs ys = map2 (fun x y -> (x, y)) xs ys

let rec interleave xs ys () =
  match xs () with Nil -> ys () | Cons (x, rest) -> Cons (x, interleave ys rest)

let sorted_merge order xs ys () =
  let rec merge left right =
    match (left, right) with
    | Cons (x, xs), Cons (y, ys) ->
        if order x y <= 0 then Cons (x, fun () -> merge (xs ()) right)
        else Cons (y, fun () -> merge left (ys ()))
    | Nil, node | node, Nil -> node
  in
  let left = xs () in
  merge left (ys ())

let unzip pairs = (map fst pairs, map snd pairs)
let split = unzip
let partition test items = (filter test items, filter (fun x -> not (test x)) items)

let partition_map f items =
  let side pick = filter_map (fun x -> pick (f x)) items in
  (side Either.find_left, side Either.find_right)

(* The first elements of the rows that have one, and what is left of those rows. *)
let first_column rows = unzip (filter_map uncons rows)

let rec transpose rows () =
  let column, rest = first_column rows in
  if is_empty column then (ignore (is_empty rest); Nil) else Cons (column, transpose rest)

(* Pairs come by diagonals, so that each comes in time even if both sequences are endless. *)
let map_product f xs ys =
  let rec diagonals begun waiting () =
    match waiting () with
    | Nil -> transpose begun ()
    | Cons (row, waiting) -> (
        let node = row () and column, rest = first_column begun in
        match node with
        | Nil -> Cons (column, diagonals rest waiting)
        | Cons (z, row) -> Cons (cons z column, diagonals (cons row rest) waiting))
  in
  concat (diagonals empty (map (fun x -> map (f x) ys) xs))

let product xs ys = map_product (fun x y -> (x, y)) xs ys
