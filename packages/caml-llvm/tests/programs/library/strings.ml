(* String, Bytes, Char, Uchar and Buffer. *)
let attempt show f = print_endline (try show (f ()) with e -> "! " ^ Printexc.to_string e)
let s f = attempt String.escaped f
let i f = attempt string_of_int f
let b f = attempt string_of_bool f
let o f = i (fun () -> Option.value (f ()) ~default:(-1))
let text = "hello, wide world"

let () =
  let open String in
  s (fun () -> make (-1) 'a'); s (fun () -> init (-1) Char.chr); s (fun () -> init 256 Char.chr);
  s (fun () -> sub text 7 4 ^ cat (make 2 '!') empty); s (fun () -> sub text 7 40); s (fun () -> sub text (-1) 1);
  List.iter (fun t -> s (fun () -> concat "|" (trim t :: capitalize_ascii t :: split_on_char ' ' t)))
    [ ""; " "; "a"; " \t\012a b\n\r"; "a  b "; "\233" ];
  s (fun () -> concat "," [] ^ uppercase_ascii text ^ lowercase_ascii "@AZ[" ^ uncapitalize_ascii "AB");
  s (fun () -> mapi (fun i c -> if i land 1 = 0 then c else '_') (map Char.uppercase_ascii text));
  List.iter (fun at ->
      i (fun () -> index_from text at 'w'); o (fun () -> index_from_opt text at 'w');
      i (fun () -> rindex_from text at 'w'); o (fun () -> rindex_from_opt text at 'w');
      b (fun () -> contains_from text at 'w'); b (fun () -> rcontains_from text at 'w'))
    [ -2; -1; 9; 16; 17; 18 ];
  i (fun () -> index text 'o' * 100 + rindex text 'o'); i (fun () -> index text 'z'); o (fun () -> rindex_opt "" 'a');
  List.iter (fun p -> b (fun () -> starts_with ~prefix:p text); b (fun () -> ends_with ~suffix:p text))
    [ ""; "hell"; "world"; text ^ "!" ];
  i (fun () -> fold_right (fun c t -> t * 3 + Char.code c) text (fold_left (fun t c -> t * 2 + Char.code c) 0 text));
  b (fun () -> for_all (( <> ) 'z') text && exists (( = ) ',') text && equal text (of_seq (to_seq text)));
  i (fun () -> compare "a" "b" + 10 * compare "abc" "ab" + 100 * Char.compare 'a' 'z' + hash text + seeded_hash 3 text);
  s (fun () -> concat " " (List.map Char.escaped [ '\''; '"'; '\\'; '\n'; '\b'; ' '; '\127'; '\000'; '\255' ]));
  s (fun () -> make 1 (Char.chr 256)); s (fun () -> make 1 (char_of_int (-1)))

let () =
  let open Bytes in
  let d f = s (fun () -> let data = of_string "abcdefghij" in f data; to_string data) in
  d (fun x -> blit x 0 x 2 5); d (fun x -> blit x 8 x 0 3); d (fun x -> blit_string "xy" 0 x 9 2);
  d (fun x -> fill x 3 2 '-'); d (fun x -> fill x 3 (-1) '-');
  d (fun x -> set_int16_be x 0 (-2); set_int32_be x 2 0x01020304l; set_int8 x 6 511; set_uint16_le x 8 0x12345);
  d (fun x -> set_int64_be x 1 (-2L)); d (fun x -> set_int64_le x 3 0L);
  let x = of_string "\255\254\001\002\003\004\005\128" in
  Printf.printf "%d %d %d %d %d %ld %ld %Ld %Ld\n" (get_int8 x 0) (get_uint8 x 0) (get_int16_be x 0) (get_int16_le x 0)
    (get_uint16_be x 1) (get_int32_be x 0) (get_int32_le x 4) (get_int64_be x 0) (get_int64_le x 0);
  s (fun () -> sub_string (extend x (-2) 3) 0 6); s (fun () -> to_string (extend x (-5) (-5)));
  s (fun () -> to_string (extend x max_int max_int));
  s (fun () -> to_string (concat (of_string "::") [ escaped x; cat empty (trim x) ]))

(* Decoders on every kind of byte in every place, and encoders at each boundary. *)
let () =
  let trace = ref 0 in
  let note n = trace := (!trace * 31 + n) land 0xFFFFFFF in
  let kinds = "\x00\x7F\x80\x8F\x90\xA0\xBF\xC1\xC2\xD8\xDC\xE0\xED\xF0\xF4\xF5" in
  let rec each t =
    if t <> "" then
      List.iter (fun decode ->
          let d = decode t 0 in
          Uchar.(note (to_int (utf_decode_uchar d) + utf_decode_length d + Bool.to_int (utf_decode_is_valid d))))
        String.[ get_utf_8_uchar; get_utf_16be_uchar; get_utf_16le_uchar ];
    note (Bool.to_int (String.is_valid_utf_8 t) + 2 * Bool.to_int (String.is_valid_utf_16le t));
    if String.length t < 3 || String.length t = 3 && t.[0] = t.[2] then
      String.iter (fun c -> each (t ^ String.make 1 c)) kinds
  in
  each "";
  i (fun () -> !trace);
  List.iter (fun code ->
      s (fun () ->
          let u = Uchar.of_int code and out = Buffer.create 1 in
          Buffer.(add_utf_8_uchar out u; add_utf_16be_uchar out u; add_utf_16le_uchar out u);
          Buffer.add_uint8 out (Bytes.set_utf_8_uchar (Bytes.create 2) 0 u);
          Buffer.contents out))
    [ 0; 0x7F; 0x80; 0x7FF; 0x800; 0xD800; 0xFFFF; 0x10000; 0x10FFFF; 0x110000; -1 ];
  Uchar.(i (fun () -> to_int (succ (of_int 0xD7FF))); i (fun () -> to_int (succ max)); i (fun () -> to_int (pred min));
         i (fun () -> Char.code (to_char (of_int 256))))

let () =
  let open Buffer in
  let with_buffer f = s (fun () -> let out = create 0 in add_string out "abc"; f out; contents out) in
  with_buffer (fun out -> for _ = 1 to 3 do add_buffer out out done; truncate out 20; add_char out (nth out 4));
  with_buffer (fun out -> truncate out 4); with_buffer (fun out -> ignore (nth out 3));
  with_buffer (fun out -> add_substring out text 16 2); with_buffer (fun out -> add_subbytes out Bytes.empty 0 1);
  with_buffer (fun out -> add_string out (sub out 1 2); ignore (sub out 5 1));
  with_buffer (fun out -> blit out 0 Bytes.empty 0 1);
  with_buffer (fun out -> reset out; add_int16_be out 258; add_int32_le out (-2l); add_int64_be out 1L; add_seq out (String.to_seq "xy"));
  List.iter (fun t -> with_buffer (fun out -> add_substitute out (fun name -> "<" ^ name ^ ">") t))
    [ "$a b$c_1."; "$(a(b)c)${x}"; "\\$a \\\\$b \\n \\"; "$"; "$ $$a"; "$(open"; "$()" ]
