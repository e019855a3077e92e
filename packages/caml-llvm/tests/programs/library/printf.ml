(* Printf, both expanded at compile time and read at run time. *)
open Printf

let each formats values =
  List.iter (fun format -> List.iter (fun x -> printf "%s|" (sprintf format x)) values; print_newline ()) formats

let () =
  each [ "%d"; "%6d"; "%-6d"; "%+06d"; "% .4d"; "%#12d"; "%u"; "%#u"; "%#08x"; "%.3X"; "%#o"; "%n" ] [ 0; 42; -1234567 ];
  each [ "%ld"; "%lu"; "%#lx" ] [ -5l; 7l ];
  each [ "%+Ld"; "%Lu"; "%20LX" ] [ Int64.min_int; 77L ];
  each [ "%nd"; "%no" ] [ -3n ];
  each [ "%f"; "%.0f"; "%+09.2f"; "%-9.1e"; "%E"; "%g"; "% .3G"; "%F"; "%.3F"; "%#F"; "%h"; "%012.1H" ]
    [ 0.; -1.5; 1234.5678; 1e20; neg_infinity; nan ];
  each [ "%s"; "%6s"; "%-6S" ] [ ""; "a\"b\n" ];
  each [ "%c"; "%C" ] [ 'a'; '\'' ];
  each [ "%b"; "%-6B" ] [ true ]

let noisy name value = print_string name; value
let pair channel (x, y) = fprintf channel "(%d, %s)" x y

let () =
  printf "%d|%6d|%-6d|%+06d|% .4d|%#d|%u|%#08x|%#o|%ld|%Lx|%nd|%N\n" 1 2 3 (-4) 5 1234567 (-1) 255 8 (-5l) (-1L) 6n 7;
  printf "%f|%+09.2f|%e|%g|%F|%h|%s|%6s|%-6S|%c|%C|%5b|100%%|%@|%,@[@]\n%!" 0.5 (-1.5) 1e10 1e-5 2. 3. "a" "b" "c" 'd' '\n' true;
  printf "%*d|%-*d|%0*d|%*s|%.*f|%*.*f|%.*d\n" 4 1 4 2 (-4) 3 (-3) "s" 2 0.125 7 (-1) 2.25 3 4;
  (* Arguments come first, last to first; nothing is printed before the last has come. *)
  printf "[%d %a %t]\n" (noisy "a" 1) pair (noisy "b" (2, "two")) (noisy "c" (fun channel -> output_string channel "t"));
  let waiting = printf "<%s %d>\n" (noisy "d" "x") in
  print_string "e";
  List.iter waiting [ 1; 2 ];
  List.iter (fprintf (noisy "f" stdout) "%d;") [ 1; 2 ];
  print_endline (sprintf "%a-%t-%s" (fun () n -> noisy "g" (string_of_int n)) 3 (fun () -> noisy "h" "t") (sprintf "plain"));
  let buffer = Buffer.create 1 in
  bprintf buffer "%d %a%!%c" 1 (fun buffer x -> bprintf buffer "%.1f" x) 2. '.';
  kbprintf (fun buffer -> print_endline (Buffer.contents buffer)) buffer "%s" "!";
  ifprintf stdout "%d %a" 1 (fun _ _ -> print_string "never") 2;
  ikfprintf (fun _ -> print_endline "after") stdout "%*s%t" 3 "x" ignore;
  kfprintf (fun channel -> output_char channel '\n') stdout "%s=%d" "k" 1;
  (try ksprintf failwith "bad %s: %d" "thing" 3 with Failure message -> print_endline message);
  List.iter (fun format -> try printf format "s" with Invalid_argument message -> print_endline message) [ "a%_n%s"; "b%[a]" ];
  printf ("%d" ^^ " and %s\n") 1 "two";
  printf "%(%d %s%)|%{%d%5.2f%a%}\n" "%03d-%S" 1 "x" "%x%g%a";
  print_endline (string_of_format ("a%d" ^^ "b"))
