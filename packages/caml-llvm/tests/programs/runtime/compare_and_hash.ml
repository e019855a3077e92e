(* The runtime's generic forms, reached by hiding each value's type. *)

type any = Any : 'a -> any
type shape = Dot | Line of float | Box of { w : float; h : int } | Named of string * shape list
type point = { x : float; y : float }

exception Oops of int

let values =
  [ Any 0; Any (-1); Any max_int; Any min_int; Any 'a'; Any ""; Any "a"; Any "abcd"; Any "abcdefgh";
    Any "abcdefghi\000"; Any (String.make 1000 '\255'); Any 0.; Any (-0.); Any nan; Any 1e300;
    Any 1e-300; Any 2.5; Any infinity; Any 7l; Any (-7l); Any (-7L); Any Int64.max_int; Any (-7n);
    Any [ 1; 2; 3 ]; Any (List.init 300 Fun.id); Any [||]; Any (Array.init 20 float);
    Any (Array.make 300 (Some 1)); Any { x = 1.; y = nan }; Any (1, "a", 2.5, [ None ]);
    Any (Named ("n", [ Dot; Line 1e200; Box { w = 1.; h = 2 } ])); Any (`A 1); Any Not_found;
    Any (Failure "x"); Any (Lazy.from_val 2.5) ]

let () =
  List.iter
    (fun (Any v) ->
      Printf.printf "%d %d %d\n" (Hashtbl.hash v) (Hashtbl.seeded_hash (-5) v) (Hashtbl.hash_param 3 2 v))
    (Sys.opaque_identity values)

type pair = Pair : 'a * 'a -> pair

let () =
  List.iter
    (fun (Pair (a, b)) ->
      let attempt f = try f () with Invalid_argument message -> message in
      print_endline (attempt (fun () -> Printf.sprintf "%d %d" (compare a b) (compare b a)));
      print_endline
        (attempt (fun () -> Printf.sprintf "%b %b %b %b %b %b" (a = b) (a <> b) (a < b) (a <= b) (a > b) (a >= b))))
    (Sys.opaque_identity
       [ Pair (min_int, max_int); Pair ("abcdefgh", "abcdefgh\000"); Pair ("b", "a\255"); Pair ("\128", "a");
         Pair (0., -0.); Pair (nan, nan); Pair (nan, 1e300); Pair (1e300, 1.); Pair ([| 2. |], [| 1.; 1. |]);
         Pair ([||], [| 1. |]); Pair ({ x = 1.; y = nan }, { x = 1.; y = 0. }); Pair (Dot, Line 0.);
         Pair (Line 9., Box { w = 0.; h = 0 }); Pair (-1L, 1L); Pair (Oops 1, Oops 2);
         Pair ((1, succ), (2, succ)); Pair ((1, succ), (1, pred)); Pair (Some succ, Some succ);
         Pair (List.init 100000 Fun.id, List.init 100001 Fun.id) ])
