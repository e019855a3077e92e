(* Arrays that grow and shrink. Slots past [count] hold nothing, and keep nothing alive. *)

open CamlinternalRaw
open CamlinternalMessage

(* [slots] is made when an element first shows whether it must be an array of floats; until then
   it may be shorter than [capacity]. *)
type 'a t = { mutable count : int; mutable slots : 'a array; mutable capacity : int }

let number = string_of_int
let[@inline never] fail caller problem = invalid_arg ("Dynarray." ^ caller ^ ": " ^ problem)

let[@inline] check_size caller what n =
  if n < 0 then fail caller ("negative " ^ what ^ " " ^ number n ^ " requested")

let[@inline never] out_of_bounds caller i { count; capacity; _ } =
  if i < 0 || (i >= capacity && caller = "get") then invalid_arg "index out of bounds";
  fail caller
    ("index " ^ number i ^ " out of bounds "
    ^ if count = 0 then "(empty dynarray)" else "(0.." ^ number (count - 1) ^ ")")

let[@inline never] length_changed caller before after =
  fail caller
    ("a length change from " ^ number before ^ " to " ^ number after ^ " occurred during iteration")

let[@inline] wrap slots = { count = array_length slots; slots; capacity = array_length slots }
let create () = { count = 0; slots = [||]; capacity = 0 }
let make count x = check_size "make" "length" count; wrap (Array.make count x)
let init count f = check_size "init" "length" count; wrap (Array.init count f)
let length items = items.count
let is_empty items = items.count = 0
let to_array items = array_slice items.slots 0 items.count
let of_array source = wrap (Array.copy source)
let of_list source = wrap (Array.of_list source)
let copy items = wrap (to_array items)

let[@inline] get items i =
  if i < 0 || i >= items.count then out_of_bounds "get" i items;
  array_at items.slots i

let[@inline] set items i x =
  if i < 0 || i >= items.count then out_of_bounds "set" i items;
  array_put items.slots i x

let find_last items =
  if items.count = 0 then None else Some (array_at items.slots (items.count - 1))

let get_last items =
  if items.count = 0 then fail "get_last" "empty array" else array_at items.slots (items.count - 1)

(* Capacity *)

let capacity items = items.capacity

let reallocate items sample =
  let slots = array_blank items.capacity sample in
  if items.count > 0 then array_blit items.slots 0 slots 0 items.count;
  items.slots <- slots

let set_capacity items wanted =
  check_size "set_capacity" "capacity" wanted;
  if wanted <> items.capacity then begin
    items.capacity <- wanted;
    items.count <- min items.count wanted;
    if items.count = 0 then items.slots <- [||] else reallocate items (array_at items.slots 0)
  end

let ensure_capacity items wanted =
  check_size "ensure_capacity" "capacity" wanted;
  if wanted > max_array_length then
    fail "ensure_capacity"
      ("cannot grow to requested length " ^ number wanted ^ " (max_array_length is "
     ^ number max_array_length ^ ")");
  let now = items.capacity in
  let usual = max 8 (if now > 512 then now + (now / 2) else 2 * now) in
  if wanted > now then set_capacity items (max wanted usual)

let ensure_extra_capacity items extra = ensure_capacity items (items.count + extra)
let fit_capacity items = set_capacity items items.count
let reset items = set_capacity items 0

let[@inline never] make_room items wanted sample =
  ensure_capacity items wanted;
  if array_length items.slots < wanted then reallocate items sample

(* Adding *)

let[@inline] add_last items x =
  let i = items.count in
  if i >= array_length items.slots then make_room items (i + 1) x;
  array_put items.slots i x;
  items.count <- i + 1

let overwrite items start source from count =
  if count > 0 then begin
    make_room items (start + count) (array_at source from);
    array_blit source from items.slots start count;
    items.count <- max items.count (start + count)
  end

let append_array items source = overwrite items items.count source 0 (array_length source)
let append_list items source = List.iter (fun x -> add_last items x) source
let append_seq items source = Seq.iter (fun x -> add_last items x) source
let append_iter items iter source = iter (fun x -> add_last items x) source

let append items other =
  let count = other.count in
  overwrite items items.count other.slots 0 count;
  if other.count <> count then length_changed "append" count other.count

let blit ~src ~src_pos ~dst ~dst_pos ~len =
  let region side start size =
    fail "blit"
      ("invalid " ^ side ^ " region (" ^ number start ^ ".." ^ number (start + len) ^ ") in " ^ side
     ^ " dynarray of length " ^ number size)
  in
  if len < 0 then fail "blit" ("invalid blit length (" ^ number len ^ ")");
  if src_pos < 0 || src_pos + len > src.count then region "source" src_pos src.count;
  if dst_pos < 0 || dst_pos > dst.count then region "target" dst_pos dst.count;
  ensure_capacity dst (dst_pos + len);
  (* The sum above may have overflowed. *)
  if not (CamlinternalCore.within src.count src_pos len) then invalid_arg "Array.blit";
  overwrite dst dst_pos src.slots src_pos len

let of_seq source =
  let items = create () in
  append_seq items source;
  items

(* Removing *)

external erase : 'a array -> int -> int -> unit = "%ir.int_array_set"

let[@inline] pop items =
  let last = items.count - 1 in
  let x = array_at items.slots last in
  if not (is_int x || is_float x) then erase items.slots last 0;
  items.count <- last;
  x

let pop_last items = if items.count = 0 then raise Not_found else pop items
let pop_last_opt items = if items.count = 0 then None else Some (pop items)
let remove_last items = if items.count > 0 then ignore (pop items)

let truncate items count =
  check_size "truncate" "length" count;
  while items.count > count do
    ignore (pop items)
  done

let clear items = truncate items 0

(* Traversal, during which the length must not change *)

let[@inline never] missing i count =
  invalid_arg
    ("Invalid dynarray (unsynchronized concurrent length change): missing element at \
      position " ^ number i ^ " < length " ^ number count)

(* Calls [body] with the length and a way to read elements. *)
let[@inline] reading caller items body =
  let count = items.count in
  let[@inline] at i = if i < items.count then array_at items.slots i else missing i count in
  let result = body count at in
  if items.count <> count then length_changed caller count items.count;
  result

let[@inline] fold_named caller f start items =
  reading caller items (fun count at ->
      let rec from i total = if i = count then total else from (i + 1) (f total i (at i)) in
      from 0 start)

let[@inline] fold_back caller f items start =
  reading caller items (fun count at ->
      let rec from i total = if i < 0 then total else from (i - 1) (f (at i) total) in
      from (count - 1) start)

let[@inline] search caller f items =
  reading caller items (fun count at ->
      let rec from i =
        if i = count then None else match f i (at i) with None -> from (i + 1) | found -> found
      in
      from 0)

let[@inline] holds caller test items =
  search caller (fun _ x -> if test x then Some () else None) items != None

let iter f items = fold_named "iter" (fun () _ x -> f x) () items
let iteri f items = fold_named "iteri" (fun () i x -> f i x) () items
let fold_left f start items = fold_named "fold_left" (fun total _ x -> f total x) start items
let fold_right f items start = fold_back "fold_right" f items start
let to_list items = fold_back "to_list" List.cons items []
let map f items = reading "map" items (fun count at -> init count (fun i -> f (at i)))
let mapi f items = reading "mapi" items (fun count at -> init count (fun i -> f i (at i)))

let filter test items =
  fold_named "filter" (fun kept _ x -> if test x then add_last kept x; kept) (create ()) items

let filter_map f items =
  let keep kept _ x = (match f x with Some y -> add_last kept y | None -> ()); kept in
  fold_named "filter_map" keep (create ()) items

let exists test items = holds "exists" test items
let for_all test items = not (holds "for_all" (fun x -> not (test x)) items)
let mem x items = holds "mem" (fun y -> Stdlib.compare y x = 0) items
let memq x items = holds "memq" (fun y -> y == x) items
let find_opt test items = search "find_opt" (fun _ x -> if test x then Some x else None) items
let find_index test items = search "find_index" (fun i x -> if test x then Some i else None) items
let find_map f items = search "find_map" (fun _ x -> f x) items
let find_mapi f items = search "find_mapi" f items

let[@inline] compare_named caller order xs ys =
  if xs.count <> ys.count then xs.count - ys.count
  else
    reading caller ys (fun _ at ->
        let differ i x = match order x (at i) with 0 -> None | c -> Some c in
        match search caller differ xs with Some c -> c | None -> 0)

let compare order xs ys = compare_named "compare" order xs ys
let equal same xs ys = compare_named "equal" (fun x y -> if same x y then 0 else 1) xs ys = 0

(* Sequences *)

let stepping check items start step =
  let rec from i () =
    check ();
    if i >= 0 && i < items.count then Seq.Cons (array_at items.slots i, from (i + step))
    else if step < 0 && i >= 0 then from (items.count - 1) ()
    else Seq.Nil
  in
  from start

let unchanged caller items =
  let count = items.count in
  fun () -> if items.count <> count then length_changed caller count items.count

let to_seq items = stepping (unchanged "to_seq" items) items 0 1
let to_seq_rev items = stepping (unchanged "to_seq_rev" items) items (items.count - 1) (-1)
let to_seq_reentrant items = stepping ignore items 0 1
let to_seq_rev_reentrant items = stepping ignore items (items.count - 1) (-1)
