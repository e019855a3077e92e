(* Command lines. *)

open CamlinternalMessage

type spec =
    Unit of (unit -> unit)
  | Bool of (bool -> unit)
  | Set of bool ref
  | Clear of bool ref
  | String of (string -> unit)
  | Set_string of string ref
  | Int of (int -> unit)
  | Set_int of int ref
  | Float of (float -> unit)
  | Set_float of float ref
  | Tuple of spec list
  | Symbol of string list * (string -> unit)
  | Rest of (string -> unit)
  | Rest_all of (string list -> unit)
  | Expand of (string -> string array)

type key = string

type doc = string

type usage_msg = string

type anon_fun = string -> unit

exception Help of string
exception Bad of string

let current = ref 0

(* Usage *)

let lookup specs key = List.find_opt (fun (name, _, _) -> name = key) specs

let with_help specs =
  let offer key =
    if Option.is_some (lookup specs key) then []
    else [ (key, Unit ignore, " Display this list of options") ]
  in
  specs @ offer "-help" @ offer "--help"

let usage_string specs heading =
  let line = function
    | _, _, "" -> ""
    | key, Symbol ([], _), doc -> "  " ^ key ^ " <none>" ^ doc ^ "\n"
    | key, Symbol (choices, _), doc ->
        "  " ^ key ^ " {" ^ String.concat "|" choices ^ "}" ^ doc ^ "\n"
    | key, _, doc -> "  " ^ key ^ " " ^ doc ^ "\n"
  in
  String.concat "" (heading :: "\n" :: List.map line (with_help specs))

let usage specs heading = prerr_string (usage_string specs heading)

(* Where the description starts: after the argument's name, which a tab or else a space ends. *)
let description_start doc =
  let rec past_spaces i =
    if i < String.length doc && doc.[i] = ' ' then past_spaces (i + 1) else i
  in
  match (String.index_opt doc '\t', String.index_opt doc ' ') with
  | Some i, _ | None, Some i -> past_spaces (i + 1)
  | None, None -> String.length doc

let align ?(limit = max_int) specs =
  let specs = with_help specs in
  let width = function
    | key, Symbol _, _ -> String.length key
    | key, _, doc -> String.length key + description_start doc
  in
  let column = min limit (List.fold_left (fun widest spec -> max widest (width spec)) 0 specs) in
  let pad ((key, action, doc) as spec) =
    let plain =
      match String.index_opt doc '\t' with
      | Some tab -> String.mapi (fun i c -> if i = tab then ' ' else c) doc
      | None -> doc
    in
    let start = description_start doc in
    match action with
    | _ when doc = "" -> spec
    | Symbol _ -> (key, action, "\n" ^ String.make (max 0 (column - start) + 3) ' ' ^ plain)
    | _ -> (key, action, CamlinternalConvert.insert plain start (column - width spec) ' ')
  in
  List.map pad specs

(* Parsing *)

exception Misuse of string

let parse_words ~expands cursor words specs anonymous heading =
  let first = !cursor in
  let word i = if i < Array.length !words then Some !words.(i) else None in
  let option given =
    let key, attached =
      match String.index_opt given '=' with
      | Some i when Option.is_none (lookup !specs given) ->
          (String.sub given 0 i, Some (String.sub given (i + 1) (String.length given - i - 1)))
      | _ -> (given, None)
    in
    let wrong found expected =
      raise (Misuse ("wrong argument '" ^ found ^ "'; option '" ^ given ^ "' expects " ^ expected))
    in
    let bare () = Option.iter (fun found -> wrong found "no argument") attached in
    let taking expected convert action =
      let text =
        match (attached, word (!cursor + 1)) with
        | Some text, _ | None, Some text -> text
        | None, None -> raise (Misuse ("option '" ^ given ^ "' needs an argument"))
      in
      (match convert text with Some value -> action value | None -> wrong text expected);
      if attached = None then incr cursor
    in
    let each_remaining action =
      while !cursor + 1 < Array.length !words do
        action !words.(!cursor + 1);
        incr cursor
      done
    in
    let rec perform = function
      | Unit action -> bare (); action ()
      | Set flag -> bare (); flag := true
      | Clear flag -> bare (); flag := false
      | Bool action -> taking "a boolean" bool_of_string_opt action
      | String action -> taking "" Option.some action
      | Int action -> taking "an integer" int_of_string_opt action
      | Float action -> taking "a float" float_of_string_opt action
      | Set_string cell -> perform (String (( := ) cell))
      | Set_int cell -> perform (Int (( := ) cell))
      | Set_float cell -> perform (Float (( := ) cell))
      | Symbol (choices, action) ->
          let expected = if choices = [] then "<none>" else String.concat " " choices in
          taking ("one of: " ^ expected) (fun text -> List.find_opt (( = ) text) choices) action
      | Tuple actions -> bare (); List.iter perform actions
      | Rest action -> bare (); each_remaining action
      | Rest_all action ->
          let seen = ref [] in
          perform (Rest (fun text -> seen := text :: !seen));
          action (List.rev !seen)
      | Expand expand ->
          if not expands then
            invalid_arg "Arg.Expand is is only allowed with Arg.parse_and_expand_argv_dynamic";
          let added = ref [||] in
          perform (String (fun text -> added := expand text));
          let cut = !cursor + 1 and old = !words in
          words := Array.(concat [ sub old 0 cut; !added; sub old cut (length old - cut) ])
    in
    match lookup !specs key with
    | Some (_, action, _) -> perform action
    | None when key = "-help" || key = "--help" -> raise (Help (usage_string !specs heading))
    | None -> raise (Misuse ("unknown option '" ^ given ^ "'"))
  in
  incr cursor;
  while !cursor < Array.length !words do
    let given = !words.(!cursor) in
    (try if String.starts_with ~prefix:"-" given then option given else anonymous given
     with Misuse problem | Bad problem ->
       let program = Option.value (word first) ~default:"(?)" in
       raise (Bad (program ^ ": " ^ problem ^ ".\n" ^ usage_string !specs heading)));
    incr cursor
  done

let parse_and_expand_argv_dynamic = parse_words ~expands:true

let parse_argv_dynamic ?(current = current) words specs anonymous heading =
  parse_words ~expands:false current (ref words) specs anonymous heading

let parse_argv ?current words specs = parse_argv_dynamic ?current words (ref specs)

let or_exit parse =
  try parse () with
  | Bad message -> prerr_string message; exit 2
  | Help message -> print_string message; exit 0

let parse_dynamic specs anonymous heading =
  or_exit (fun () -> parse_argv_dynamic Sys.argv specs anonymous heading)

let parse specs anonymous heading = parse_dynamic (ref specs) anonymous heading

let parse_expand specs anonymous heading =
  or_exit (fun () ->
      parse_words ~expands:true (ref !current) (ref Sys.argv) (ref specs) anonymous heading)

(* Files of arguments *)

let read_words terminator path =
  let channel = open_in_bin path in
  let text = CamlinternalInput.take_all (CamlinternalRaw.cast channel) in
  close_in channel;
  let words = Array.of_list (String.split_on_char terminator text) in
  let last = Array.length words - 1 in
  if words.(last) = "" then Array.sub words 0 last else words

let write_words terminator path words =
  let channel = open_out_bin path in
  Array.iter (fun word -> output_string channel word; output_char channel terminator) words;
  close_out channel

let read_arg path =
  let without_return line =
    Option.value (Filename.chop_suffix_opt ~suffix:"\r" line) ~default:line
  in
  Array.map without_return (read_words '\n' path)

let read_arg0 path = read_words '\000' path
let write_arg path words = write_words '\n' path words
let write_arg0 path words = write_words '\000' path words
