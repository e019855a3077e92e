(* Numbers to and from text, the integer modules, Float and Complex. *)
let attempt show f = print_endline (try show (f ()) with e -> "! " ^ Printexc.to_string e)
let hex = Printf.sprintf "%h"

let () =
  List.iter (fun t ->
      print_string (t ^ " ");
      let show f = print_string (try f () ^ " " with Failure m -> "!" ^ m ^ " ") in
      show (fun () -> string_of_int (int_of_string t));
      show (fun () -> Int32.(to_string (of_string t)));
      show (fun () -> Int64.(to_string (of_string t)));
      show (fun () -> Nativeint.(to_string (of_string t)));
      show (fun () -> hex (float_of_string t));
      print_newline ())
    [ ""; "-"; "0"; "-0"; "+7"; "1_000_"; "_1"; "0x"; "0x_1"; "0XfF"; "-0b101"; "0o17"; "0o8"; "0u42"; "-0u1"; " 1"; "1 ";
      "2147483647"; "2147483648"; "-2147483648"; "0xFFFFFFFF"; "-0xFFFFFFFF"; "0x100000000"; "999999999999999999";
      "4611686018427387903"; "4611686018427387904"; "-4611686018427387904"; "-4611686018427387905";
      "0x7FFFFFFFFFFFFFFF"; "0x8000000000000000"; "9223372036854775808"; "-9223372036854775808";
      "0u18446744073709551615"; "0u18446744073709551616"; "1."; ".5"; "."; "-.5e1"; "1.5.2"; "0.1"; "123456.789012";
      "9007199254740993"; "1e"; "1e400"; "4.9e-324"; "0x1.8p1"; "0x1p"; "nan"; "-inf"; "Infinity"; "1\000"; "1__2.3_4" ]

let specials = [ 0.; -0.; 1.; -1.5; 0.1; 2.5; 1e-3; 9.9999999999999e-4; 123456789012.; 999999999999.5; 1e15; 1e100; 5e-324; infinity; neg_infinity; nan ]

let () =
  List.iter (fun x ->
      let m, e = frexp x and f, w = modf x in
      Printf.printf "%s %h %d %h %h %h %h %b %b %d\n" (string_of_float x) m e f w (Float.round x) (Float.succ x)
        (Float.is_integer x) (Float.sign_bit x) (Hashtbl.hash (classify_float x)))
    specials;
  let few = [ 0.; -0.; 1.; nan ] in
  List.iter (fun x -> List.iter (fun y ->
      Float.(Printf.printf "%g %g %g %g %b; " (min x y) (max x y) (min_num x y) (max_num x y) (equal x y))) few) few;
  print_newline ()

(* The quick ways of printing and reading agree with libc's. *)
let () =
  let out = Buffer.create 16 and state = Random.State.make [| 1 |] in
  for round = 1 to 1500 do
    let n = Random.State.full_int state max_int asr (round mod 63) * (1 - 2 * (round land 1)) in
    let x = float (n mod 2_000_000) /. [| 8.; 1000.; 7.; 1e7; 1e-5; 2e3 |].(round mod 6) in
    let text = Printf.sprintf "%.*f" (round mod 13) x in
    Printf.bprintf out "%d %s %.*g %s %h\n" n text (round mod 17) x (string_of_float x) (float_of_string text)
  done;
  print_endline (Digest.to_hex (Digest.string (Buffer.contents out)))

let () =
  List.iter (fun n -> print_int n; print_char ' ') [ 0; 9; 10; -10; 99; 100; 9999; 10000; -100000; max_int; min_int ];
  Int32.(Printf.printf "%ld %ld %d %d %ld %lx %g %ld\n" (unsigned_div (-1l) 7l) (unsigned_rem (-1l) 7l) (unsigned_compare (-1l) 1l)
           (Option.get (unsigned_to_int (-1l))) (abs min_int) (bits_of_float 0.1) (float_of_bits 0x40490FDBl) (of_float (-7.9)));
  Int64.(Printf.printf "%Ld %Ld %d %b %Ld %g %d\n" (unsigned_div (-1L) 7L) (unsigned_rem min_int 7L) (unsigned_compare 1L (-1L))
           (unsigned_to_int (-1L) = None) (succ max_int) (to_float max_int) (hash 5L));
  Nativeint.(Printf.printf "%nd %nd %d\n" (unsigned_div (-2n) 2n) (shift_right_logical (lognot 0n) 60) (hash (-5n)));
  attempt Int64.to_string (fun () -> Int64.unsigned_rem 1L 0L);
  attempt string_of_bool (fun () -> bool_of_string "True");
  let zs = Complex.[ { re = 3.; im = -4. }; { re = -2.; im = 0.5 }; i; { re = -1e200; im = -1e201 } ] in
  List.iter (fun z ->
      List.iter (fun { Complex.re; im } -> Printf.printf "%.17g,%.17g " re im)
        Complex.[ sqrt z; inv z; div (List.hd zs) z; log z; pow z i; polar (norm z) (arg z) ];
      print_newline ())
    zs

let () =
  let open Float.Array in
  let show f = attempt (fun v -> String.concat " " (List.map string_of_float (to_list v))) f in
  let v = init 4 (fun i -> 3. -. float i) in
  show (fun () -> make (-1) 0.); show (fun () -> init (-1) float); show (fun () -> sub v 3 2);
  show (fun () -> blit v 0 v 3 2; v); show (fun () -> fill v 3 2 0.; v); show (fun () -> map2 ( +. ) v (create 0));
  show (fun () -> (make_matrix 1 (-1) 0.).(0)); show (fun () -> (init_matrix 2 2 (fun i j -> float (i - j))).(1));
  show (fun () -> shuffle ~rand:Fun.id v; v);
  show (fun () -> let w = concat [ v; map sqrt v; map_from_array float [| 7 |] ] in sort compare w; w)

let () =
  let draw s =
    let open Random.State in
    List.iter (fun f -> attempt Fun.id (fun () -> String.concat " " (List.init 6 (fun _ -> f ()))))
      [ (fun () -> string_of_int (bits s)); (fun () -> string_of_int (int s 700_000_000)); (fun () -> string_of_int (int s 0));
        (fun () -> String.concat "," (List.map (fun b -> string_of_int (full_int s b)) [ 10; 1 lsl 30; 1 lsl 31; max_int ]));
        (fun () -> hex (float s 2.5) ^ string_of_bool (bool s));
        (fun () -> Int32.to_string (int32 s 1_500_000_000l)); (fun () -> Int32.to_string (bits32 s));
        (fun () -> Int64.to_string (int64 s 0x6000_0000_0000_0000L)); (fun () -> Nativeint.to_string (nativeint s 99n));
        (fun () -> Nativeint.to_string (nativeint s 0n));
        (fun () -> String.concat "," (List.map (fun (min, max) -> string_of_int (int_in_range s ~min ~max))
             [ (-5, 5); (-1 lsl 30, 1 lsl 29); (0, 1 lsl 30); (-1 lsl 31, 1 lsl 30); (1 lsl 40, 1 lsl 40 + 9); (min_int, max_int) ]));
        (fun () -> Int32.to_string (int32_in_range s ~min:(-9l) ~max:9l));
        (fun () -> Int32.to_string (int32_in_range s ~min:Int32.min_int ~max:9l));
        (fun () -> Int64.to_string (int64_in_range s ~min:Int64.min_int ~max:9L));
        (fun () -> Int64.to_string (int64_in_range s ~min:3L ~max:9L));
        (fun () -> Nativeint.to_string (nativeint_in_range s ~min:3n ~max:2n));
        (fun () -> String.escaped (to_binary_string (split s))); (fun () -> to_binary_string (of_binary_string "")) ]
  in
  Printf.printf "%d\n" (Random.bits ());
  Random.init 42;
  draw (Random.get_state ());
  Random.full_init [| -1; 2; max_int |];
  Printf.printf "%d %d\n" (Random.int 1000) (Random.State.bits (Random.State.make [||]))

external c_float : string -> float -> string = "caml_format_float"
external c_int : string -> int -> string = "caml_format_int"
external c_int32 : string -> int32 -> string = "caml_int32_format"

let () =
  List.iter print_endline
    [ c_float "%.17g" 0.1; c_float "%40.3e" 1e300; c_int "%x" (-1); c_int "%+05d" 7; c_int32 "%lu" (-1l) ]
