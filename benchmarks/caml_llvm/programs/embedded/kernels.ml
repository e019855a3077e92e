(* Each takes a size and gives a checksum. `kernels.py` has the same algorithms. *)

let rec fibonacci n = if n < 2 then n else fibonacci (n - 1) + fibonacci (n - 2)

let collatz limit =
  let steps = ref 0 in
  for start = 1 to limit do
    let n = ref start in
    while !n <> 1 do
      n := if !n land 1 = 0 then !n asr 1 else (3 * !n) + 1;
      incr steps
    done
  done;
  !steps

let mandelbrot size =
  let inside = ref 0 in
  for row = 0 to size - 1 do
    for column = 0 to size - 1 do
      let cx = (2. *. float column /. float size) -. 1.5 and cy = (2. *. float row /. float size) -. 1. in
      let x = ref 0. and y = ref 0. and rounds = ref 0 in
      while !rounds < 100 && (!x *. !x) +. (!y *. !y) <= 4. do
        let next = (!x *. !x) -. (!y *. !y) +. cx in
        y := (2. *. !x *. !y) +. cy;
        x := next;
        incr rounds
      done;
      if !rounds = 100 then incr inside
    done
  done;
  !inside

let edit_distance size =
  let row = Array.init (size + 1) Fun.id in
  for i = 1 to size do
    let diagonal = ref row.(0) in
    row.(0) <- i;
    for j = 1 to size do
      let cost = if (i * i) land 7 = (j * 3) land 7 then 0 else 1 in
      let best = min (!diagonal + cost) (1 + min row.(j) row.(j - 1)) in
      diagonal := row.(j);
      row.(j) <- best
    done
  done;
  row.(size)

type tree = Leaf | Node of tree * int * tree

let search_tree count =
  let rec insert key = function
    | Leaf -> Node (Leaf, key, Leaf)
    | Node (left, here, right) ->
        if key < here then Node (insert key left, here, right) else Node (left, here, insert key right)
  in
  let rec height = function Leaf -> 0 | Node (left, _, right) -> 1 + max (height left) (height right) in
  let total = ref 0 and tree = ref Leaf and key = ref 1 in
  for i = 1 to count do
    key := !key * 48271 mod 2147483647;
    tree := insert !key !tree;
    if i mod 1000 = 0 then begin
      total := !total + height !tree;
      tree := Leaf
    end
  done;
  !total
