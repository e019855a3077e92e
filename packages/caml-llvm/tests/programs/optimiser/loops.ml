(* Recursion made into loops, and loops without their bounds checks, act in the same order. *)
let n = Sys.opaque_identity 5
let show value = print_int value; print_newline ()
let show_list items = List.iter (Printf.printf "%d ") items; print_newline ()
let noisy value = Printf.printf "<%d>" value; value

let rec last_first = function [] -> [] | x :: rest -> noisy x :: last_first rest
let rec first_first = function [] -> [] | x :: rest -> let y = noisy x in y :: -y :: first_first rest
let level = ref 0
let rec read_late k = if k = 0 then [] else (incr level; let rest = read_late (k - 1) in !level :: rest)
let rec shared k = if k = 0 then [] else let rest = shared (k - 1) in List.length rest :: rest
let rec failing k = if k = 0 then failwith "bottom" else 100 / (k - 1) :: failing (k - 1)
let () =
  show_list (last_first [1; 2; n]);
  show_list (first_first [1; 2; n]);
  show_list (read_late n);
  show_list (shared n);
  try show_list (failing n) with Failure text -> print_endline text

type chain = End | Link of (int * chain)
let rec upto a b = if a > b then End else Link (a, upto (a + 1) b)
let rec sum = function End -> 0 | Link (x, rest) -> x + sum rest
let rec product k = if k = 0 then 1 else product (k - 1) * (2 * k + 1)
let rec zigzag k = if k = 0 then 1 else if k mod 2 = 0 then 3 + zigzag (k - 1) else 2 * zigzag (k - 1)
let rec minus k = if k = 0 then 0 else k - minus (k - 1)
let () = show (sum (upto 1 (n * 2000))); show (product (n * 20)); show (zigzag 9); show (minus 9)

type tree = Leaf | Node of tree * int * tree
let rec insert x = function
  | Leaf -> Node (Leaf, x, Leaf)
  | Node (l, y, r) as same -> if x < y then Node (insert x l, y, r) else if x > y then Node (l, y, insert x r) else same
let rec mirror = function Leaf -> Leaf | Node (l, x, r) -> Node (mirror r, x, mirror l)
let rec items tree rest = match tree with Leaf -> rest | Node (l, x, r) -> items l (x :: items r rest)
let () = show_list (items (mirror (List.fold_right insert [3; 9; n; 1; 7; 3; 8] Leaf)) [])

let rec runaway k = 1 + runaway (k + 1)
let () = try show (runaway n) with Stack_overflow -> print_endline "overflow"

let attempt loop =
  let a = Array.make 8 0 in
  (try loop a with Invalid_argument text -> print_string (text ^ ": "));
  show_list (Array.to_list a)
let () =
  attempt (fun a -> for i = 0 to n + 2 do a.(i) <- i done);
  attempt (fun a -> for i = 0 to n + 3 do a.(i) <- i done);
  attempt (fun a -> for i = n downto -1 do a.(i) <- i done);
  attempt (fun a -> for i = 1 to n do a.(i - 1) <- a.(2 * i) + i done);
  attempt (fun a -> for i = 0 to n do a.(n - 1 - i) <- i + 1 done);
  attempt (fun a -> for i = n to 0 do a.(i + 100) <- 1 done);
  attempt (fun a -> let stride = Sys.opaque_identity min_int in for i = 0 to 2 do a.(i * stride) <- i + 1 done);
  attempt (fun a -> let shift = ref 0 in for i = 0 to n do a.(i + !shift) <- 1; incr shift done);
  attempt (fun a ->
      let rows = [| a; [| 0 |] |] in
      for i = 0 to n do rows.(0).(i) <- 7; if i = 2 then rows.(0) <- rows.(1) done);
  attempt (fun a ->
      let rows = [| a |] in
      for i = 0 to n do a.(i) <- 1; rows.(n).(i) <- 2 done);
  attempt (fun a -> for i = 0 to n do a.(i) <- a.(0) + 1; a.(a.(0)) <- 9 done)

(* Branches that are joined into one keep their effects, and read only what is there. *)
let rec merge xs ys =
  match xs, ys with
  | [], all | all, [] -> all
  | (x : int) :: more_x, y :: more_y -> if x <= y then noisy x :: merge more_x ys else noisy y :: merge xs more_y
let merge_into (target : float array) left right =
  let i = ref 0 and j = ref 0 in
  for k = 0 to Array.length target - 1 do
    if left.(!i) < right.(!j) then (target.(k) <- left.(!i); incr i) else (target.(k) <- right.(!j); incr j)
  done
let rec depth x d = function Leaf -> d | Node (l, y, r) -> if x < y then depth x (d + 1) l else depth x (d + 2) r
let rec pick (bounds : int array) k = function
  | [] -> k
  | next :: rest -> if bounds.(k) < next then pick bounds (k + 1) rest else pick bounds k (List.tl rest)
let () =
  show_list (merge [1; 4; n; 9] [2; n; 6]);
  let target = Array.make 6 0. in
  (try merge_into target [| 1.; nan; 4. |] [| 0.5; 2.; float n |] with Invalid_argument text -> print_endline text);
  Array.iter (Printf.printf "%g ") target;
  show (depth n 0 (List.fold_right insert [3; 9; 6; 1; 7; 4; 8] Leaf));
  show (pick [| 1; n; 9 |] 0 [2; 3; 0; 7])
