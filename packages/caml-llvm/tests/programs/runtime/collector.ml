(* Shapes of heap that a generational, conservative collector can get wrong. *)

type tree = Leaf | Node of { mutable left : tree; key : int; weight : float; mutable right : tree }

let state = ref 12345

let random bound =
  state := ((!state * 1103515245) + 12345) land 0x3FFFFFFF;
  (!state lsr 8) mod bound

let show label n = print_endline (label ^ " " ^ string_of_int n)

let rec insert t key =
  match t with
  | Leaf -> Node { left = Leaf; key; weight = 1e300 /. float (key + 1); right = Leaf }
  | Node n ->
      if key < n.key then n.left <- insert n.left key else n.right <- insert n.right key;
      t

let rec total = function
  | Leaf -> 0
  | Node n -> total n.left + n.key + int_of_float (n.weight /. 1e297) + total n.right

let () =
  let t = ref Leaf in
  for _ = 1 to 5000 do t := insert !t (random 100000) done;
  show "old blocks that point to young ones" (total !t)

let () =
  let slots = Array.make 3000 (Some [ 0 ]) in
  for i = 1 to 40000 do
    slots.(random 3000) <- (if i mod 7 = 0 then None else Some (List.init (random 5) (( + ) i)))
  done;
  let copy = Array.append (Array.sub slots 100 2000) (Array.init 400 (fun i -> Some [ i ])) in
  Array.blit (Array.init 300 (fun i -> Some [ i; i ])) 0 copy 1000 300;
  let sum acc = function None -> acc | Some l -> List.fold_left ( + ) acc l in
  show "large arrays" (Array.fold_left sum 0 copy)

let () =
  let rec down n =
    if n = 0 then 0
    else
      let cell = Sys.opaque_identity (ref (n, string_of_int n)) in
      let below = down (n - 1) in
      below + fst !cell + String.length (snd !cell)
  in
  show "a deep stack of young blocks" (down 50000)

let () =
  let kept = Array.make 50 "" in
  for i = 1 to 3000 do
    let s = String.make (random 6000) (Char.chr (65 + (i mod 26))) in
    kept.(random 50) <- s
  done;
  let sum acc s = String.fold_left (fun acc c -> acc + Char.code c) acc s in
  show "strings of every size" (Array.fold_left sum 0 kept)

let () =
  let sum = ref 0 in
  for _ = 1 to 2000 do
    let a = Array.init 9 (fun i -> [ i ]) and shift = Sys.opaque_identity (-1000) in
    for i = 1000 to 1008 do
      a.(i + shift) <- i :: a.(i + shift);
      sum := !sum + List.length (Sys.opaque_identity a.(i + shift))
    done
  done;
  show "an array held only by an index" !sum

let () =
  let finalised = ref 0 and kept = Sys.opaque_identity (ref 1) in
  Gc.finalise (fun _ -> print_endline "finalised while reachable") kept;
  for i = 1 to 1000 do Gc.finalise (fun r -> finalised := !finalised + min !r 1) (ref i) done;
  Gc.full_major ();
  Gc.full_major ();
  show "nearly all finalised" (Bool.to_int (!finalised > 980) * !(Sys.opaque_identity kept))
