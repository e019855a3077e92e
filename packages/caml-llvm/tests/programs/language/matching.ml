let say = Printf.printf
let attempt f = try f () with Match_failure (_, line, column) -> say "failure %d:%d\n" line column

type shape = Dot | Line | Circle of float | Box of { w : int; mutable h : int } | Pair of shape * shape

let rec describe = function
  | Dot | Circle 0. -> "point"
  | Pair (Dot, x) | Pair (x, Dot) when x <> Line -> "dotted " ^ describe x
  | Pair ((Circle _ as c), (Line | Box _)) -> "round " ^ describe c
  | Box ({ w = 0; _ } as b) -> b.h <- b.h + 1; "flat " ^ string_of_int b.h
  | Circle r -> string_of_float r
  | _ -> "other"

let () =
  List.iter (fun s -> print_endline (describe s))
    [ Dot; Line; Circle (-0.); Circle nan; Pair (Dot, Circle 2.); Pair (Line, Dot); Pair (Dot, Line);
      Pair (Circle 1., Box { w = 1; h = 1 }); Box { w = 0; h = 4 } ]

let keyword = function
  | "if" | "in" -> 1 | "is" -> 2 | "it" -> 3 | "of" -> 4 | "or" -> 5 | "" -> 6 | "then" -> 7 | _ -> 0
let letter = function 'a' .. 'f' | 'x' -> 1 | 'c' .. 'z' -> 2 | _ -> 3
let wide = function 0L | 1L -> 1 | -9223372036854775808L -> 2 | _ -> 3
let sizes = function [||] -> 0. | [| x |] | [| 0.; x |] -> x | [| a; _; b |] -> a +. b | _ -> -1.
let tags = function `A | `B 0 -> 0 | `B n -> n | `C (`A, n) -> -n | _ -> 9

let () =
  List.iter (fun s -> say "%d" (keyword s)) [ "if"; "in"; "is"; "it"; "of"; "or"; "on"; ""; "then"; "x" ];
  String.iter (fun c -> say "%d" (letter c)) "acgxZ";
  List.iter (fun n -> say "%d" (wide n)) [ 1L; Int64.min_int; 2L ];
  List.iter (fun a -> say " %g" (sizes a)) [ [||]; [| 1.5 |]; [| 0.; 2. |]; [| 1.; 2. |]; [| 1.; 2.; 3. |] ];
  List.iter (fun t -> say " %d" (tags t)) [ `A; `B 0; `B 4; `C (`A, 2); `C (`Z, 2); `D ];
  print_newline ()

(* Only a suspension that a pattern looks at is forced. *)
let () =
  let noisy n = lazy (say "force%d " n; n) in
  let pick = function true, lazy 1, _ -> "a" | true, _, lazy _ -> "b" | false, _, _ -> "c" in
  List.iter (fun row -> print_endline (pick row))
    [ (true, noisy 1, noisy 2); (true, noisy 3, noisy 4); (false, noisy 5, noisy 6) ]

exception First of int
exception Alias = First
let local () = let exception Mine of int in (Mine 1, function Mine n -> n | Alias n -> -n | _ -> 0)

let () =
  let (one, is_one), (other, _) = (local (), local ()) in
  say "%d %d %d\n" (is_one one) (is_one other) (is_one (First 5));
  List.iter
    (fun f -> match f () with 0 | exception Not_found -> say "none " | n -> say "%d " n | exception First n -> say "!%d " n)
    [ (fun () -> 0); (fun () -> 2); (fun () -> raise Not_found); (fun () -> raise (Alias 3)) ];
  print_newline ()

type _ witness = Int : int witness | Float : float witness | Both : 'a witness * 'b witness -> ('a * 'b) witness

let rec is_zero : type a. a witness -> a -> bool = fun w x ->
  match w, x with
  | Int, 0 | Float, 0. -> true
  | Both (v, w), (a, b) -> is_zero v a && is_zero w b
  | _ -> false

let () = say "%b %b %b\n" (is_zero Float 0.) (is_zero Int 1) (is_zero (Both (Int, Float)) (0, 0.))

let trace n = say "<%d>" n; n
let () =
  (match trace 1, trace 2 with (1, _) as whole -> say "%d\n" (snd whole) | _ -> ());
  (match trace 1, trace 2 with _ -> print_newline () | exception Exit -> ());
  let a, b = trace 1, trace 2 and c = trace 3 in
  let (d, Some e) = trace 4, Some (trace 5) in
  say "%d\n" (a + b + c + d + e);
  attempt (fun () -> match trace 1 with 0 -> ());
  attempt (fun () -> let [ x ] = [] in x);
  attempt (fun () -> let (1, x) = (2, ()) in x);
  attempt (fun () -> let f 0 (Some x) = x in f 0 None);
  attempt (fun () -> let f 0 (Some x) = x in f 1 None);
  attempt (fun () -> (function Some x -> x) None)

type _ width = Narrow : int32 width | Wide : int64 width | Real : float width

let rec read : type a. a width -> bytes -> a = fun width b ->
  match width with
  | Narrow -> Bytes.get_int32_le b 0
  | Wide -> Bytes.get_int64_le b 0
  | Real -> Int64.float_of_bits (read Wide b)

let () = let b = Bytes.make 8 '\xc0' in say "%ld %g\n" (read Narrow b) (read Real b)
