(* Formatted input. *)

open CamlinternalRaw
open CamlinternalMessage
module Scanner = CamlinternalScanner
module Directive = CamlinternalDirective

module Scanning = struct
  type in_channel = Scanner.t
  type scanbuf = in_channel
  type file_name = string

  (* How far OCaml reads ahead, which shows when a program also reads the channel itself. *)
  let read_ahead = 1024

  let of_channel name channel at_end =
    let spent = ref false in
    let refill data =
      let count = if !spent then 0 else input channel data 0 read_ahead in
      if count = 0 && not !spent then (spent := true; at_end channel);
      count
    in
    Scanner.create name (Bytes.create read_ahead) 0 refill (fun () -> close_in channel)

  let from_channel channel = of_channel "unnamed Stdlib input channel" channel ignore
  let stdin = of_channel "-" stdin ignore
  let open_in path = if path = "-" then stdin else of_channel path (open_in path) close_in
  let open_in_bin = open_in
  let from_file = open_in
  let from_file_bin = open_in

  let from_string text =
    Scanner.create "unnamed character string" (thaw text) (String.length text) (fun _ -> 0) ignore

  let from_function next =
    let refill data = try Bytes.set data 0 (next ()); 1 with End_of_file -> 0 in
    Scanner.create "unnamed function" (Bytes.create 1) 0 refill ignore

  let close_in (source : in_channel) = source.close ()
  let end_of_input source = Scanner.peek source = Scanner.ended
  let beginning_of_input (source : in_channel) = source.fetched = 0
  let name_of_input (source : in_channel) = source.name
end

type ('a, 'b, 'c, 'd) scanner = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c

type ('a, 'b, 'c, 'd) scanner_opt =
  ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c

exception Scan_failure of string

(* The format's type says what each value is, so here they are passed on trust. *)
type any = CamlinternalFormat.any

let quoted text = CamlinternalConvert.quoted '"' text

let format_like model text =
  if Directive.signature text <> Directive.signature model then
    failwith ("bad input: format type mismatch between " ^ quoted text ^ " and " ^ quoted model);
  CamlinternalFormatBasics.of_text text

(* "@c" just after "%s" or "%[...]" names the character that ends the token. *)
let stopper : Directive.t list -> int * Directive.t list = function
  | Text "@" :: Conversion { letter = '%'; _ } :: rest -> (Char.code '%', rest)
  | Text text :: rest when String.length text > 1 && text.[0] = '@' ->
      (Char.code text.[1], Text (String.sub text 2 (String.length text - 2)) :: rest)
  | directives -> (-1, directives)

let value source (c : Directive.conversion) : any =
  match c.letter with
  | 'd' when c.size = ' ' -> cast (Scanner.decimal source)
  | 'd' | 'i' | 'u' | 'x' | 'X' | 'o' -> (
      let text = Scanner.integer source c.letter in
      match c.size with
      | 'l' -> cast (Int32.of_string text)
      | 'L' -> cast (Int64.of_string text)
      | 'n' -> cast (Nativeint.of_string text)
      | _ -> cast (int_of_string text))
  | 'c' ->
      let found = Scanner.peek_char source in
      if c.width <> 0 then (Scanner.advance source; source.tokens <- source.tokens + 1);
      cast found
  | 'C' -> source.allowed <- max_int; cast (Scanner.char_literal source)
  | 'S' -> cast (Scanner.string_literal source)
  | 'b' | 'B' -> cast (Scanner.boolean source)
  | 'l' -> cast source.lines
  | 'n' -> cast (Scanner.position source)
  | 'N' | 'L' -> cast source.tokens
  | '{' | '(' -> cast (format_like c.body (Scanner.string_literal source))
  | 'a' | 't' -> invalid_arg ("scanf: bad conversion \"%" ^ String.make 1 c.letter ^ "\"")
  | _ -> cast (Scanner.float source c.letter c.precision)

(* The values that [directives] read, last first. *)
let rec scan source readers values : Directive.t list -> any list = function
  | [] -> values
  | Text text :: rest ->
      String.iter (fun c -> Scanner.literal source c) text;
      scan source readers values rest
  | Flush :: rest ->
      if not (Scanning.end_of_input source) then Scanner.reject "end of input not found";
      scan source readers values rest
  | Conversion c :: rest -> (
      let[@inline] next readers found rest =
        scan source readers (if c.skipped then values else found :: values) rest
      in
      if c.width = Directive.starred || c.precision = Directive.starred then
        invalid_arg "scanf: bad conversion \"%*\"";
      if CamlinternalConvert.(has left c.flags) then invalid_arg "scanf: bad conversion \"%-\"";
      Scanner.start source c.width;
      match (c.letter, readers) with
      | ('%' | '@'), _ -> Scanner.expect source c.letter; scan source readers values rest
      | 'r', read :: others -> next others (read source) rest
      | ('s' | '['), _ ->
          let stop, rest = stopper rest in
          let text =
            if c.letter = 's' then Scanner.word source stop else Scanner.set source c.body stop
          in
          next readers (cast text) rest
      | '(', _ ->
          let format = value source c in
          next readers format (Directive.of_format (cast format) @ rest)
      | _ -> next readers (value source c) rest)

let rec reader_count count : Directive.t list -> int = function
  | [] -> count
  | Conversion { letter = '('; body; _ } :: rest -> reader_count count (Directive.parse body @ rest)
  | Conversion { letter; _ } :: rest -> reader_count (count + to_bit (letter = 'r')) rest
  | _ :: rest -> reader_count count rest

let rec apply (f : any) = function [] -> f | last :: earlier -> cast (apply f earlier) (last : any)

(* Takes a reader for each "%r", and then the function that receives the values. *)
let[@inline] run source ~failed ~succeeded format =
  let directives = Directive.of_format format in
  let receive readers receiver =
    match scan source readers [] directives with
    | values -> succeeded (cast (apply receiver values))
    | exception Scanner.Scan_failure problem -> failed source (Scan_failure problem)
    | exception ((Scan_failure _ | Failure _ | End_of_file) as e) -> failed source e
    | exception Invalid_argument problem ->
        invalid_arg (problem ^ " in format " ^ quoted (string_of_format format))
  in
  let rec take count readers : any =
    if count = 0 then cast (fun receiver -> receive (List.rev readers) receiver)
    else cast (fun reader -> take (count - 1) (reader :: readers))
  in
  cast (take (reader_count 0 directives) [])

let with_position source = function
  | Scan_failure problem | Failure problem ->
      let at = string_of_int (Scanner.position source) in
      raise (Scan_failure ("scanf: bad input at char number " ^ at ^ ": " ^ problem))
  | e -> raise e

let kscanf source failed format = run source ~failed ~succeeded:Fun.id format
let bscanf source format = kscanf source with_position format
let bscanf_opt source format = run source ~failed:(fun _ _ -> None) ~succeeded:Option.some format
let ksscanf text failed format = kscanf (Scanning.from_string text) failed format
let sscanf text format = bscanf (Scanning.from_string text) format
let sscanf_opt text format = bscanf_opt (Scanning.from_string text) format
let scanf format = bscanf Scanning.stdin format
let scanf_opt format = bscanf_opt Scanning.stdin format

let bscanf_format source model receiver =
  Scanner.start source (-1);
  receiver
    (try format_like (string_of_format model) (Scanner.string_literal source)
     with Failure problem | Scanner.Scan_failure problem -> raise (Scan_failure problem))

let sscanf_format text model receiver = bscanf_format (Scanning.from_string text) model receiver
let format_from_string text model = sscanf_format (quoted text) model Fun.id

let unescaped text =
  let read : (string -> string) -> string =
    sscanf ("\"" ^ text ^ "\"") (CamlinternalFormatBasics.of_text "%S%!")
  in
  read Fun.id
