(* Sorting, always on arrays.

   A comparison may count its calls, draw random numbers or leave ties, so each sort compares the
   same pairs in the same order as OCaml's sort of that name. The speed comes from elsewhere:
   merges allocate nothing, and choose their next element without a branch. *)

open Stdlib
open CamlinternalRaw

(* Without a branch to guess at, the processor would not fetch the elements to come by itself. *)
let[@inline] look_ahead sample items i =
  if not (is_int sample || is_float sample) then prefetch (array_at items i)

let[@inline] either test (x : 'a) (y : 'a) =
  if is_float x then if test then x else y else choose test x y

(* Merges the runs [low, middle) and [middle, high) of [source] into [target], least first. *)
let merge_upward order source target low middle high =
  let left = ref low and right = ref middle and out = ref low in
  while !left < middle && !right < high do
    let x = array_at source !left and y = array_at source !right in
    let swapped = order x y > 0 in
    array_put target !out (either swapped y x);
    let ahead = choose swapped !right !left + 8 in
    if ahead < high then look_ahead x source ahead;
    left := !left + 1 - to_bit swapped;
    right := !right + to_bit swapped;
    incr out
  done;
  let rest = if !left < middle then !left else !right in
  for i = 0 to high - !out - 1 do
    array_put target (!out + i) (array_at source (rest + i))
  done

(* The same, greatest first. *)
let merge_downward order source target low middle high =
  let left = ref (middle - 1) and right = ref (high - 1) and out = ref (high - 1) in
  while !left >= low && !right >= middle do
    let x = array_at source !left and y = array_at source !right in
    let swapped = order x y > 0 in
    array_put target !out (either swapped x y);
    let ahead = choose swapped !left !right - 8 in
    if ahead >= low then look_ahead x source ahead;
    left := !left - to_bit swapped;
    right := !right - 1 + to_bit swapped;
    decr out
  done;
  let rest = if !left >= low then low else middle in
  for i = 0 to !out - low do
    array_put target (low + i) (array_at source (rest + i))
  done

let insertion order items low high =
  for next = low + 1 to high - 1 do
    let x = array_at items next and hole = ref next in
    while !hole > low && order (array_at items (!hole - 1)) x > 0 do
      array_put items !hole (array_at items (!hole - 1));
      decr hole
    done;
    array_put items !hole x
  done

(* In both merge sorts, [target] and [spare] start out alike, and swap roles at each level. *)

let stable order items =
  let rec sort target spare low high =
    if high - low <= 5 then insertion order target low high
    else begin
      let middle = (low + high) lsr 1 in
      sort spare target middle high;
      sort spare target low middle;
      merge_upward order spare target low middle high
    end
  in
  let count = array_length items in
  sort items (if count <= 5 then items else array_slice items 0 count) 0 count

(* A list is built from its far end, so the levels of a list sort alternate in direction. *)
let stable_as_list order items =
  let rec sort downward target spare low high =
    if high - low > 3 then begin
      let middle = (low + high) lsr 1 in
      sort (not downward) spare target low middle;
      sort (not downward) spare target middle high;
      if downward then merge_downward order spare target low middle high
      else merge_upward order spare target low middle high
    end
    else begin
      let x = array_at target low and y = array_at target (low + 1) in
      let swapped = order x y > 0 in
      array_put target low (either swapped y x);
      array_put target (low + 1) (either swapped x y);
      if high - low = 3 then begin
        let z = array_at target (low + 2) in
        let before i = order (array_at target (low + i)) z > 0 in
        let rank =
          if downward then if before 1 then 1 - to_bit (before 0) else 2
          else if before 0 then 0
          else 2 - to_bit (before 1)
        in
        if rank < 2 then array_put target (low + 2) (array_at target (low + 1));
        if rank < 1 then array_put target (low + 1) (array_at target low);
        array_put target (low + rank) z
      end
    end
  in
  let count = array_length items in
  if count > 1 then sort true items (array_slice items 0 count) 0 count

(* The distinct elements of at least two, as a sorted list. Runs shrink, so these are lists:
   [sign] is 1 for a rising one and -1 for a falling one. *)
let distinct order items =
  let[@inline] side sign x y = sign * compare (order x y) 0 in
  let rec pour source merged =
    match source with [] -> merged | x :: rest -> pour rest (x :: merged)
  in
  let rec merge sign left right merged =
    match (left, right) with
    | x :: left_rest, y :: right_rest ->
        let c = side sign x y in
        merge sign
          (choose (c <= 0) left_rest left)
          (choose (c >= 0) right_rest right)
          (choose (c <= 0) x y :: merged)
    | [], rest | rest, [] -> pour rest merged
  in
  let two sign x y =
    match side sign x y with 0 -> [ x ] | -1 -> [ x; y ] | _ -> [ y; x ]
  in
  let rec sort sign low high =
    if high - low > 3 then
      let middle = (low + high) lsr 1 in
      let left = sort (-sign) low middle in
      merge (-sign) left (sort (-sign) middle high) []
    else
      let y = array_at items (low + 1) and z = array_at items (high - 1) in
      match two sign (array_at items low) y with
      | run when high - low = 2 -> run
      | [ first; second ] as run -> (
          match side sign second z with
          | 0 -> run
          | -1 -> [ first; second; z ]
          | _ -> two sign first z @ [ second ])
      | _ -> two sign y z
  in
  sort 1 0 (array_length items)

(* Heapsort with three children to a node. *)
let heap order items =
  (* Given a node's first child, which exists, its greatest. *)
  let[@inline] greatest size first =
    let best = ref first in
    if first + 1 < size then begin
      best := first + to_bit (order (array_at items first) (array_at items (first + 1)) < 0);
      if first + 2 < size then
        let last = first + 2 in
        best := choose (order (array_at items !best) (array_at items last) < 0) last !best
    end;
    !best
  in
  let count = array_length items in
  for root = ((count + 1) / 3) - 1 downto 0 do
    let x = array_at items root in
    let rec sink hole =
      if (3 * hole) + 1 >= count then hole
      else
        let child = greatest count ((3 * hole) + 1) in
        if order (array_at items child) x > 0 then begin
          array_put items hole (array_at items child);
          sink child
        end
        else hole
    in
    array_put items (sink root) x
  done;
  for size = count - 1 downto 1 do
    let x = array_at items size and hole = ref 0 in
    array_put items size (array_at items 0);
    (* The hole goes all the way down, since [x] seldom has far to climb back. *)
    while (3 * !hole) + 1 < size do
      let child = greatest size ((3 * !hole) + 1) in
      array_put items !hole (array_at items child);
      hole := child
    done;
    while !hole > 0 && order (array_at items ((!hole - 1) / 3)) x < 0 do
      let parent = (!hole - 1) / 3 in
      array_put items !hole (array_at items parent);
      hole := parent
    done;
    array_put items !hole x
  done
