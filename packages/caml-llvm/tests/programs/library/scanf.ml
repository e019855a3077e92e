(* Scanf: each conversion on good and bad input. *)
let attempt show f = print_endline (try show (f ()) with e -> "! " ^ Printexc.to_string e)
open Scanf

let each show formats inputs =
  List.iter (fun format ->
      List.iter (fun input ->
          attempt Fun.id (fun () -> sscanf input (format ^^ "%[^\255]") (fun x rest -> String.escaped (show x ^ "|" ^ rest))))
        inputs)
    formats

let () =
  each string_of_int [ " %d"; "%2d"; "%i" ] [ ""; "-"; "+1_2x"; "0x1F"; "-0b12"; "0o9"; "007"; "x"; "99999999999999999999" ];
  each string_of_int [ "%x"; "%o"; "%u" ] [ "17fg"; "-1"; "9" ];
  each Int64.to_string [ "%Ld" ] [ "-9223372036854775808"; "9223372036854775808" ];
  each string_of_float [ "%f"; "%4.1f"; "%F"; "%h" ] [ ""; "12"; "-1.25e+2x"; ".5"; "1e"; "1_0.2_5"; "0x1.8p1"; "nan"; "-" ];
  each Fun.id [ "%s"; "%2s"; "%s@:"; "%s@%%"; "%[a-c]"; "%[^ :]@:"; "%[]a-]" ] [ ""; "ab c:d%e"; "a-]b:" ];
  each Fun.id [ "%S"; "%4S" ] [ {|"a\n\065\x41\"b" c|}; "\"a\\\n   b\""; {|"open|}; {|"\q"|}; {|"\999"|}; "x" ];
  each (String.make 1) [ "%c"; "%0c"; " %C" ] [ ""; " 'a'b"; {|'\''|}; "'ab'" ];
  each string_of_bool [ "%B" ] [ "true!"; "falsy"; "no" ];
  each string_of_int [ "a\n%%%_s %n"; "%_s %_s\n%l"; "%_c%_d%N" ] [ "a\r\n%x y"; "a1 b\nc"; "a b" ]

let () =
  let number source = bscanf source " %d" Fun.id in
  attempt string_of_int (fun () -> sscanf "1 2 3" "%r%_r%r%!" number number number ( + ));
  attempt string_of_int (fun () -> sscanf "1 " "%d%!" Fun.id);
  attempt string_of_bool (fun () -> sscanf_opt "x" "%d" Fun.id = None && sscanf_opt "1" "%d" succ = Some 2);
  attempt Fun.id (fun () -> ksscanf "x" (fun _ e -> Printexc.to_string e) "%d" string_of_int);
  attempt Fun.id (fun () -> sscanf "1" "%*d" (fun _ _ -> ""));
  attempt Fun.id (fun () -> Printf.sprintf (format_from_string "%5x|%S" "%d%s") 255 "s");
  attempt Fun.id (fun () -> Printf.sprintf (format_from_string "%f" "%d") 1);
  attempt Fun.id (fun () -> sscanf {|"<%x>"<ff>|} "%(%d%)" Printf.sprintf);
  attempt Fun.id (fun () -> sscanf {|"%i!"|} "%{%d%}" string_of_format);
  attempt Fun.id (fun () -> unescaped {|a\tb\\|});
  let next = Seq.to_dispenser (String.to_seq "4 5") in
  let source = Scanning.from_function (fun () -> match next () with Some c -> c | None -> raise End_of_file) in
  bscanf source "%d %d" (fun x y -> Printf.printf "%d %b %s\n" (x + y) (Scanning.end_of_input source) (Scanning.name_of_input source));
  for _ = 1 to read_int () do
    scanf " %s %f" (Printf.printf "%s=%g\n")
  done
