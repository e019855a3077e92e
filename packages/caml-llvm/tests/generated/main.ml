let parse lexbuf =
  match Calc_parser.main Calc_lexer.token lexbuf with
  | results -> List.iter (Printf.printf "%d\n") results
  | exception e -> Printf.printf "%s at %S\n" (Printexc.to_string e) (Lexing.lexeme lexbuf)

let () =
  List.iter
    (fun text -> parse (Lexing.from_string text))
    [ ""; "1 + 2.5 / 5\n(1 + (* two *) 2) / 3\n"; "1 + + 2\n3\n) (\n4\n"; "1 / 0\n2\n"; "1 +"; "1 ? 2" ];
  (* One character at a time, with a token that outgrows the buffer. *)
  let next = Seq.to_dispenser (String.to_seq ("7\n" ^ String.make 3000 '0' ^ "1.2 + 1\n")) in
  parse (Lexing.from_function (fun data _ -> match next () with Some c -> Bytes.set data 0 c; 1 | None -> 0))
