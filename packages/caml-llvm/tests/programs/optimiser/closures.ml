(* Lifting, inlining and specialisation keep results, order of effects and identity. *)
let n = Sys.opaque_identity 10
let trace label value = print_string label; print_char ' '; value
let show value = print_int value; print_newline ()

(* Partial and over-application run each stage once, at its own time. *)
let staged a = ignore (trace "first" 0); fun b -> ignore (trace "second" 0); fun c -> a + b * c
let () =
  let f = staged (trace "a" n) in
  let g = f (trace "b" 2) in
  show (g 3 + g 4 + staged (trace "x" 1) (trace "y" 2) (trace "z" 3))

(* A closure that a specialised function passes on is still the same closure. *)
let rec without f = function
  | [] -> []
  | g :: rest -> if f == g then without f rest else (ignore (f 0); g :: without f rest)
let () =
  let a x = x + n and b x = x * n in
  let rec even x = if x = 0 then n else odd (x - 1) and odd x = if x = 0 then -n else even (x - 1) in
  show (List.length (without a [a; b; a; even]));
  show (List.length (without even [odd; even; even]) + odd 7)

(* Local functions that capture many values, one another, and themselves as values. *)
let () =
  let a = n + 1 and b = n + 2 and c = n + 3 and d = n + 4 and e = n + 5 and f = n + 6 in
  let rec wide k = if k = 0 then a + b + c else d * wide (k - 1) - e + f in
  let rec visit k = if k = 0 then a else List.fold_left (fun s g -> s + g (k - 1)) b [visit; other]
  and other k = let inner () = visit (k / 2) + c in if k > 1 then inner () + inner () else wide k in
  show (wide 4 + visit 5)

(* Continuations nest without end; specialisation must stop. *)
let rec fib k return = if k < 2 then return k else fib (k - 1) (fun a -> fib (k - 2) (fun b -> return (a + b)))
let rec ping k f = if k = 0 then f 0 else pong (k - 1) (fun x -> f (x + 1))
and pong k f = if k = 0 then f 1 else ping (k - 1) (fun x -> f (x * 2))
let () = show (fib (2 * n) Fun.id + ping n succ)

(* A loop whose function changes from round to round, and one that swaps two. *)
let rec compose k f x = if k = 0 then f x else compose (k - 1) (fun y -> f y + k) x
let rec alternate k f g x = if k = 0 then x else alternate (k - 1) g f (f x)
let () = show (compose n succ 0 + alternate n succ (( * ) 3) 1)

(* Functions inside data. *)
type 'a algebra = { zero : 'a; plus : 'a -> 'a -> 'a }
let rec total algebra = function [] -> algebra.zero | x :: rest -> algebra.plus x (total algebra rest)
let () =
  show (total { zero = 0; plus = ( + ) } [1; 2; n] + total { zero = 1; plus = (fun a b -> a * b + n) } [2; 3]);
  let pick = if n > 5 then Some pred else if n > 2 then Some succ else None in
  show (match pick with Some f -> f n | None -> 0);
  let rec knot = { zero = n; plus = (fun a b -> a + b + knot.zero) } in
  show (total knot [1; 2])

type recursive = Roll of (recursive -> int -> int)
let () =
  let step (Roll self as rolled) k = if k = 0 then 1 else k * self rolled (k - 1) in
  show (step (Roll step) n)

let () =
  Seq.ints n |> Seq.map (fun x -> trace "m" (x * x)) |> Seq.filter (fun x -> trace "f" (x mod 3 = 1))
  |> Seq.take 3 |> Seq.append (Seq.return 5) |> Seq.fold_left ( + ) 0 |> show

(* Refs that are shared, that escape, and that are read by a handler. *)
let counter = ref 0
let alias = counter
let escaping = ref 0.5
let[@inline never] bump r = r := !r +. 1.
let () =
  let local = ref 0 and closures = ref [] in
  (try List.iter (fun x -> local := !local + x; incr alias; if x = 3 then raise Exit) [1; 2; 3; 4]
   with Exit -> local := !local * 10);
  for i = 1 to 3 do
    let own = ref i in
    closures := (fun () -> incr own; !own) :: !closures
  done;
  bump escaping;
  let either = if n > 0 then local else counter in
  incr either;
  show (List.fold_left (fun s f -> let a = f () in s * 100 + a + f ()) (!local + !counter) !closures);
  show (int_of_float (!escaping *. 2.))

(* A value that was read is read again after anything that may have changed it. *)
type cell = { mutable item : int; mutable other : int }
let[@inline never] reread (a : cell) (b : cell) (xs : int array) (ys : int array) poke =
  let seen = ref [] and local = ref 1 in
  let look () = seen := (a.item + (10 * xs.(0)) + (100 * !counter) + (1000 * !local)) :: !seen in
  look (); b.item <- 2; look (); ys.(0) <- 3; look (); poke (); look ();
  if n > 0 then (a.item <- 4; local := 2) else (look (); a.other <- 0);
  look ();
  (try a.item <- 5; incr counter; if n > 0 then raise Exit; a.item <- 6 with Exit -> look ());
  for _ = 1 to 2 do look (); b.item <- b.item + 1; incr local done;
  look (); Array.fill ys 0 1 9; look ();
  List.iter (Printf.printf "%d ") (List.rev !seen)
let () =
  let cell = { item = 1; other = 0 } and array = [| 1 |] in
  Sys.opaque_identity reread cell cell array array (fun () -> cell.item <- 7; array.(0) <- 8; incr counter)
