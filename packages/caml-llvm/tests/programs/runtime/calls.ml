(* Calls through unknown closures, with every mismatch of arity, and tail calls. *)

let hide = Sys.opaque_identity
let show n = print_endline (string_of_int n)
let eight a b c d e f g h = a + (2 * b) + (3 * c) + (4 * d) + (5 * e) + (6 * f) + (7 * g) + (8 * h)

let staged a b =
  print_string "staged ";
  fun c d e f g h -> eight a b c d e f g h

let () =
  show ((hide eight) 1 2 3 4 5 6 7 8);
  show ((hide ((hide ((hide eight) 1)) 2 3 4 5 6 7)) 8);
  show ((hide staged) 1 2 3 4 5 6 7 8);
  show ((hide ((hide staged) 1 2 3)) 4 5 6 7 8)

let rec bounce k n a b c d e f (x : float) =
  if n = 0 then a + f + int_of_float x else (hide k) (n - 1) b c d e f (a + 1) (x +. 0.5)

let rec back n a b c d e f x = bounce back n a b c d e f x
let () = show (back 3_000_000 0 0 0 0 0 0 0.)

let rec even n x = if n = 0 then x else if n < 0 then raise Exit else odd (n - 1) (x +. 1.) 0L
and odd n x (w : int64) = if n = 0 then x +. Int64.to_float w else even (n - 1) x

let () =
  show (int_of_float (even (hide 100_000_001) 0.));
  show (try int_of_float (even (hide (-2)) 0.) with Exit -> -1)

let () =
  let rec forever n = 1 + forever (n + 1) in
  show (try forever 0 with Stack_overflow -> -2)
