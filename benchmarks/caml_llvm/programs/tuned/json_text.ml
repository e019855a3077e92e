(* Writes and parses JSON, with Buffer and String. *)
type json = Null | Number of int | Text of string | Items of json list | Fields of (string * json) list

let rec sample depth n =
  if depth = 0 then
    match n mod 3 with
    | 0 -> Number (n * 7919)
    | 1 -> Text ("line \"" ^ string_of_int n ^ "\"\nof some ordinary text")
    | _ -> Null
  else if depth mod 2 = 0 then Items (List.init 6 (fun i -> sample (depth - 1) (n * 6 + i)))
  else
    Fields (List.mapi (fun i key -> key, sample (depth - 1) (n * 4 + i)) ["id"; "name"; "owner"; "details"])

let write_text out text =
  Buffer.add_char out '"';
  String.iter
    (function
      | '"' -> Buffer.add_string out "\\\""
      | '\n' -> Buffer.add_string out "\\n"
      | c -> Buffer.add_char out c)
    text;
  Buffer.add_char out '"'

let rec write out = function
  | Null -> Buffer.add_string out "null"
  | Number n -> Buffer.add_string out (string_of_int n)
  | Text text -> write_text out text
  | Items items ->
    Buffer.add_char out '[';
    List.iteri (fun i item -> if i > 0 then Buffer.add_string out ", "; write out item) items;
    Buffer.add_char out ']'
  | Fields fields ->
    Buffer.add_char out '{';
    List.iteri
      (fun i (key, item) ->
         if i > 0 then Buffer.add_string out ", ";
         write_text out key; Buffer.add_string out ": "; write out item)
      fields;
    Buffer.add_char out '}'

let parse source =
  let position = ref 0 in
  let peek () = if !position < String.length source then source.[!position] else '\000' in
  let next () = let c = peek () in incr position; c in
  let skip () = while peek () = ' ' do incr position done in
  let expect c = skip (); if next () <> c then failwith (Printf.sprintf "expected %c" c) in
  let text () =
    expect '"';
    let out = Buffer.create 16 in
    let rec go () =
      match next () with
      | '"' -> Buffer.contents out
      | '\\' -> Buffer.add_char out (match next () with 'n' -> '\n' | c -> c); go ()
      | c -> Buffer.add_char out c; go ()
    in
    go ()
  in
  let rec separated item close =
    let first = item () in
    skip ();
    if next () = close then [first] else first :: separated item close
  in
  let rec value () =
    skip ();
    match peek () with
    | 'n' -> position := !position + 4; Null
    | '"' -> Text (text ())
    | '[' -> incr position; Items (separated value ']')
    | '{' -> incr position; Fields (separated field '}')
    | _ ->
      let start = !position in
      while peek () >= '0' && peek () <= '9' do incr position done;
      Number (int_of_string (String.sub source start (!position - start)))
  and field () =
    let key = text () in
    expect ':';
    key, value ()
  in
  value ()

let () =
  let total = ref 0 in
  for round = 1 to int_of_string Sys.argv.(1) do
    let document = sample 5 round and out = Buffer.create 64 in
    write out document;
    let source = Buffer.contents out in
    assert (parse source = document);
    let pieces = String.split_on_char ',' (String.uppercase_ascii source) in
    total := List.fold_left (fun n piece -> n + String.length (String.trim piece)) !total pieces
  done;
  Printf.printf "%d\n" !total
