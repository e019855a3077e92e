(* Format: directives one by one, then random documents at several widths. *)
let attempt show f = print_endline (try show (f ()) with e -> "! " ^ Printexc.to_string e)
open Format

let words f text = pp_print_list ~pp_sep:pp_print_space pp_print_string f (String.split_on_char ' ' text)
let text = "the quick brown fox jumps over the lazy dog"

let () =
  set_margin 24;
  printf "@[<hov 2>%a@]@.@[<%s %d>a@,b@;<3 -1>c@]@.@[<hv>[@;<0 2>%a@,]@]@." words text "v" 3 words text;
  printf "@@ @%% @x @<1>%s@ @<30>long@ after@\n%5d|%a@?" "wide" 42 pp_print_text "one two\nthree";
  printf "@[<h>%a@]@;<1>@;<x@ @[<2>@[<v 1>open@," (pp_print_array ~pp_sep:pp_print_space pp_print_float) [| 1.; 2.5 |];
  print_newline ();
  set_tags true;
  printf "@{<b>bold @{<%s%d>inner@}@} @{unclosed@." "i" 1;
  print_string (sprintf "@[%a@ %t@]" (fun () -> string_of_int) 1 (fun () -> "t"));
  let later = dprintf "@[%d@ %s@]" 1 "d" in
  printf "%t%s%a@." later (asprintf "@[<v>%t@,%t@]" later later) (pp_print_option pp_print_bool) None;
  fprintf str_formatter "@[%c@ %B" 'c' true;
  print_endline (flush_str_formatter ());
  Stdlib.(attempt Fun.id (fun () -> asprintf "@[<bad>"));
  attempt Fun.id (fun () -> set_geometry ~max_indent:9 ~margin:9; "");
  List.iter (fun margin -> set_margin margin; Printf.printf "%d/%d " (get_max_indent ()) (get_margin ())) [ 100; 8; 0; 3; max_int ];
  let items = make_symbolic_output_buffer () in
  fprintf (formatter_of_symbolic_output_buffer items) "@[<v 1>a%d@,@[b@ c@]@]@." 1;
  List.iter (function
      | Output_string s -> Printf.printf "%S" s | Output_spaces n -> Printf.printf "_%d" n
      | Output_indent n -> Printf.printf ">%d" n | Output_newline -> Printf.printf "/" | Output_flush -> Printf.printf "!\n")
    (flush_symbolic_output_buffer items)

let seed = ref 3
let draw n = seed := (!seed * 75 + 74) mod 65537; !seed mod n

let rec document f depth =
  for _ = 0 to draw 7 do
    match draw (if depth > 4 then 14 else 20) with
    | 0 | 1 | 2 | 3 | 4 -> pp_print_string f (String.make (draw 9) 'x')
    | 5 | 6 | 7 -> pp_print_space f ()
    | 8 -> pp_print_break f (draw 3) (draw 5 - 1)
    | 9 -> pp_print_custom_break f ~fits:(";", 1, "") ~breaks:(",", draw 3, "|")
    | 10 -> if draw 3 = 0 then pp_force_newline f () else pp_print_cut f ()
    | 11 -> if draw 3 = 0 then pp_print_if_newline f ()
    | 12 -> pp_set_tab f ()
    | 13 -> pp_print_tbreak f (draw 2) (draw 3)
    | 14 -> pp_open_tbox f (); document f (depth + 1); pp_close_tbox f ()
    | _ ->
        let indent = draw 4 in
        [| pp_open_box; pp_open_vbox; pp_open_hvbox; pp_open_hovbox; (fun f _ -> pp_open_hbox f ()) |].(draw 5) f indent;
        document f (depth + 1);
        pp_close_box f ()
  done

let () =
  List.iter (fun (margin, max_indent, max_boxes) ->
      let out = Buffer.create 1 in
      let f = formatter_of_buffer out in
      pp_set_geometry f ~margin ~max_indent;
      pp_set_max_boxes f max_boxes;
      for _ = 1 to 25 do document f 0; pp_print_newline f () done;
      print_endline (Digest.to_hex (Digest.string (Buffer.contents out))))
    [ (78, 68, 99); (30, 12, 99); (12, 10, 99); (40, 30, 4) ];
  printf "@[flushed@ at exit"
