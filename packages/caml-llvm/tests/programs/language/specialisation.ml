let say = Printf.printf

type 'a tree = Tip | Fork of 'a tree * 'a * 'a tree | Tagged of { tag : string; mutable inner : 'a tree }
type point = { x : float; y : float }
type 'a nest = Flat of 'a | Deeper of ('a * 'a) nest

let relate a b =
  say "%d%s " (compare a b) (String.concat "" (List.map (fun b -> if b then "t" else "f")
    [ a = b; a <> b; a < b; a >= b ]))
let all items = List.iter (fun a -> List.iter (relate a) items) items; print_newline ()

let () =
  all [ (1, "b"); (1, "ab"); (0, "") ];
  all [ Tip; Fork (Tip, 1, Tip); Fork (Tip, 0, Fork (Tip, 2, Tip)); Tagged { tag = "t"; inner = Tip } ];
  all [ [ nan ]; [ 0.; 1. ]; [ -0. ] ];
  all [ { x = 1.; y = nan }; { x = 1.; y = 2. } ];
  all [ Some 1L; None; Some (-1L) ];
  all [ [| 2 |]; [| 1; 3 |]; [| 1; 2 |]; [||] ];
  all [ [| [| nan |] |]; [| [| 0. |] |]; [| [||] |] ];
  all [ Flat 1; Deeper (Flat (1, 2)); Deeper (Deeper (Flat ((1, 2), (3, 4)))) ];
  let f = Some succ in
  say "%d " (compare f f);
  try ignore (f = f) with Invalid_argument message -> print_endline message

let () =
  List.iter (say "%d ")
    Hashtbl.[ hash (1, "two", 3.); hash (((1, 2), 3), (4, ('5', true))); hash { x = 1.; y = 2. }; hash (ref (-1));
              hash (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11); hash (Some 1, 2); hash [ 1; 2; 3 ]; hash (List.init 30 string_of_int);
              hash (1, [| 2.; 3. |]); hash ([||] : float array); hash (Array.init 200 Fun.id); hash ([| 1 |], 2);
              hash (Fork (Fork (Tip, 1, Tip), 2, Tagged { tag = "t"; inner = Tip })); hash ({ x = 1.; y = 2. }, 3);
              hash [ (1, Some 'a'); (2, None) ]; hash (Deeper (Flat (1L, 2L))) ];
  print_newline ()

(* Arrays of floats are flat, wherever they are made and read. *)
module Hidden : sig type t val make : float -> t val first : t array -> float end = struct
  type t = float
  let make x = x
  let first (a : float array) = a.(0)
end
let pair a = [| a; a |]
let rec deep : 'a. int -> 'a -> 'a array = fun n x -> if n = 0 then pair x else (deep (n - 1) [| x |]).(0)
let rec last a i = if i = Array.length a - 1 then a.(i) else skip a i and skip a i = last a (i + 1)
let () = say "%g %g %s %g\n" (Hidden.first (pair (Hidden.make 1e300))) (last (deep 3 2.5) 0) (skip (pair "s") 0) (skip (pair 4.) 0)

let rec ones = 1 :: twos and twos = 2 :: ones
type stream = { head : int; next : unit -> stream; rest : stream Lazy.t }
let from n =
  let rec s = { head = n; next = again; rest = lazy s } and again () = s
  and count = let calls = ref 0 in fun k -> incr calls; if k = 0 then !calls else count (k - 1) in
  (Lazy.force (s.next ()).rest).head + count 3
let () = say "%d %d\n" (List.nth ones 5) (from 10)

let labelled ~a ?(b = a * 2) ~c () = a + b + c
let () = let f = labelled ~c:(say "c"; 1) in say " %d %d\n" (f ~a:1 ()) (f ~a:1 ~b:0 ())

let[@tail_mod_cons] rec noisy = function [] -> [] | x :: rest -> (print_int x; x) :: noisy rest
let rec plain = function [] -> [] | x :: rest -> (print_int x; x) :: plain rest
let () = ignore (plain (noisy [ 1; 2; 3 ])); print_newline ()
