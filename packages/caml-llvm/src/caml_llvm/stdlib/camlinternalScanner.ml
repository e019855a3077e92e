(* A source of characters with one of lookahead, and the tokens that Scanf reads from it. *)

open Stdlib
open CamlinternalMessage
module Token = CamlinternalBuffer

type t = {
  name : string;
  refill : bytes -> int;  (* Gives 0 at the end. *)
  close : unit -> unit;
  data : bytes;
  mutable next : int;
  mutable stop : int;
  mutable current : int;
  mutable fetched : int;
  mutable lines : int;
  mutable tokens : int;
  token : Token.t;
  mutable allowed : int;  (* How many more characters this token may take. *)
}

(* Besides a character's code, [current] may be: *)
let ended = -1
let unread = -2

let create name data stop refill close =
  let token = Token.create 32 in
  { name; refill; close; data; next = 0; stop; current = unread; fetched = 0; lines = 0;
    tokens = 0; token; allowed = 0 }

let[@inline never] replenish source =
  source.stop <- source.refill source.data;
  source.next <- 0;
  source.stop > 0

let[@inline] fetch source =
  if source.next < source.stop || replenish source then begin
    let code = Char.code (Bytes.unsafe_get source.data source.next) in
    source.next <- source.next + 1;
    source.fetched <- source.fetched + 1;
    source.lines <- source.lines + Bool.to_int (code = 10);
    source.current <- code
  end
  else source.current <- ended

let[@inline] peek source = if source.current < 0 then fetch source; source.current
let[@inline] advance source = source.current <- unread
let position source = source.fetched - Bool.to_int (source.current >= 0)
let peek_char source = match peek source with -1 -> raise End_of_file | code -> Char.unsafe_chr code

(* Scanf turns this into its own exception of the same name. *)
exception Scan_failure of string

let reject problem = raise (Scan_failure problem)
let shown c = CamlinternalConvert.quoted '\'' (String.make 1 c)
let mismatch wanted found = reject ("looking for " ^ shown wanted ^ ", found " ^ shown found)

let expect source wanted =
  let found = peek_char source in
  if found = wanted then advance source else mismatch wanted found

let[@inline] is_blank = function ' ' | '\t' | '\n' | '\r' -> true | _ -> false

(* What a character of the format matches. *)
let literal source = function
  | ' ' ->
      while peek source >= 0 && is_blank (Char.unsafe_chr source.current) do advance source done
  | '\n' -> if peek_char source = '\r' then advance source; expect source '\n'
  | c -> expect source c

(* Building a token *)

let start source width =
  source.token.used <- 0;
  source.allowed <- (if width < 0 then max_int else width)

let[@inline] skip source = advance source; source.allowed <- source.allowed - 1
let[@inline] keep source c = Token.add_char source.token c; skip source

let[@inline] sees source test =
  source.allowed > 0 && peek source >= 0 && test (Char.unsafe_chr source.current)

let[@inline] keep_current source = keep source (Char.unsafe_chr source.current)
let[@inline] accept source test = sees source test && (keep_current source; true)
let[@inline] keep_while source test = while accept source test do () done

let finish source =
  source.tokens <- source.tokens + 1;
  Token.contents source.token

let too_short what =
  reject ("scanning of " ^ what ^ " failed: the specified length was too short for token")

let required source what =
  if source.allowed <= 0 then too_short what;
  if peek source < 0 then
    reject ("scanning of " ^ what ^ " failed: premature end of file occurred before end of token");
  peek_char source

(* Integers *)

let[@inline] is_digit base c = CamlinternalInteger.digit_value c < base
let sign source = ignore (accept source (fun c -> c = '-' || c = '+'))

let more_digits source base =
  while sees source (fun c -> is_digit base c || c = '_') do
    if source.current = Char.code '_' then skip source else keep_current source
  done

let digits source base =
  if source.allowed <= 0 then too_short (if base = 10 then "decimal digits" else "digits");
  let c = peek_char source in
  if not (is_digit base c) then begin
    let name =
      match base with
      | 2 -> "valid binary"
      | 8 -> "valid octal"
      | 10 -> "decimal"
      | _ -> "valid hexadecimal"
    in
    reject ("character " ^ shown c ^ " is not a " ^ name ^ " digit")
  end;
  more_digits source base

let integer source letter =
  let prefixed prefix base = Token.add_string source.token prefix; digits source base in
  (match letter with
  | 'x' | 'X' -> prefixed "0x" 16
  | 'o' -> prefixed "0o" 8
  | 'u' -> prefixed "0u" 10
  | _ ->
      ignore (peek_char source);
      sign source;
      if letter = 'd' || not (accept source (( = ) '0')) then digits source 10
      else if accept source (fun c -> c = 'x' || c = 'X') then digits source 16
      else if accept source (( = ) 'o') then digits source 8
      else if accept source (( = ) 'b') then digits source 2
      else more_digits source 10);
  finish source

(* "%d", straight from the buffer if a short number ends within it. *)
let decimal source =
  let start = if peek source >= 0 then source.next - 1 else source.stop in
  let stop = ref (start + 1) in
  let[@inline] at i = if i < source.stop then Bytes.unsafe_get source.data i else '_' in
  while at !stop >= '0' && at !stop <= '9' do incr stop done;
  let n =
    if at !stop = '_' || !stop - start > source.allowed then min_int
    else CamlinternalInteger.plain_decimal source.data start !stop
  in
  if n = min_int then int_of_string (integer source 'd')
  else begin
    source.fetched <- source.fetched + !stop - source.next;
    source.next <- !stop;
    source.tokens <- source.tokens + 1;
    fetch source;
    n
  end

(* Floats *)

let accept_letter source letter = accept source (fun c -> Char.lowercase_ascii c = letter)

(* Reads a fraction and an exponent, and tells whether there was either. *)
let float_tail source base precision =
  let pointed = accept source (( = ) '.') in
  if pointed && sees source (is_digit base) then begin
    let spare = if precision < 0 then 0 else max 0 (source.allowed - precision) in
    source.allowed <- source.allowed - spare;
    more_digits source base;
    source.allowed <- source.allowed + spare
  end;
  let raised = accept_letter source (if base = 16 then 'p' else 'e') in
  if raised then (ignore (peek_char source); sign source; digits source 10);
  pointed || raised

let float source letter precision =
  let decimal_error () = reject "no dot or exponent part found in float token" in
  let hex_error () = reject "not a valid float in hexadecimal notation" in
  let spell word = String.iter (fun c -> if not (accept_letter source c) then hex_error ()) word in
  let hexadecimal () = more_digits source 16; ignore (float_tail source 16 precision) in
  (match letter with
  | 'h' | 'H' ->
      if not (sees source (fun _ -> true)) then hex_error ();
      sign source;
      if accept_letter source 'n' then spell "an"
      else if accept_letter source 'i' then spell "nfinity"
      else (spell "0x"; hexadecimal ())
  | 'F' ->
      if not (sees source (fun _ -> true)) then decimal_error ();
      sign source;
      if not (sees source (is_digit 10)) then decimal_error ();
      if accept source (( = ) '0') && accept_letter source 'x' then hexadecimal ()
      else begin
        more_digits source 10;
        if not (float_tail source 10 precision) then decimal_error ()
      end
  | _ ->
      ignore (peek_char source);
      sign source;
      more_digits source 10;
      ignore (float_tail source 10 precision));
  float_of_string (finish source)

(* Text *)

(* Reads while [test] holds, and up to and past [stopper], which is a code or else -1. *)
let span source test stopper =
  keep_while source (fun c -> Char.code c <> stopper && test c);
  if stopper >= 0 && sees source (fun c -> Char.code c = stopper) then skip source;
  finish source

let word source stopper = span source (fun c -> stopper >= 0 || not (is_blank c)) stopper

(* [members] is what stands between the brackets of "%[...]". *)
let in_set members c =
  let size = String.length members and negated = members.[0] = '^' in
  let rec from i =
    if i + 2 < size && members.[i + 1] = '-' then
      (members.[i] <= c && c <= members.[i + 2]) || from (i + 3)
    else i < size && (members.[i] = c || from (i + 1))
  in
  from (Bool.to_int negated) <> negated

let set source members stopper =
  keep_while source (fun c -> Char.code c <> stopper && in_set members c);
  if stopper >= 0 && peek source >= 0 then expect source (Char.chr stopper);
  finish source

let boolean source =
  (match peek_char source with
  | 't' -> source.allowed <- 4
  | 'f' -> source.allowed <- 5
  | c -> reject ("the character " ^ shown c ^ " cannot start a boolean"));
  let text = word source (-1) in
  match bool_of_string_opt text with Some b -> b | None -> reject ("invalid boolean '" ^ text ^ "'")

(* After a backslash. *)
let escape source =
  let illegal c = reject ("illegal escape character " ^ shown c) in
  let coded prefix base count =
    let digit i =
      if i > 0 then skip source;
      let c = peek_char source in
      if is_digit base c then c else illegal c
    in
    let text = String.init count digit in
    match int_of_string (prefix ^ text) with
    | code when code < 256 -> keep source (Char.chr code)
    | _ -> reject ("bad character decimal encoding \\" ^ text)
  in
  match required source "a Char" with
  | ('\\' | '\'' | '"') as c -> keep source c
  | 'n' -> keep source '\n'
  | 't' -> keep source '\t'
  | 'b' -> keep source '\b'
  | 'r' -> keep source '\r'
  | '0' .. '9' -> coded "" 10 3
  | 'x' -> skip source; coded "0x" 16 2
  | c -> illegal c

let char_literal source =
  expect source '\'';
  (match required source "a Char" with '\\' -> skip source; escape source | c -> keep source c);
  ignore (required source "a Char");
  expect source '\'';
  (finish source).[0]

let string_literal source =
  let next () = required source "a String" in
  let rec body () =
    match next () with
    | '"' -> skip source
    | '\\' ->
        skip source;
        let returned = next () = '\r' && (skip source; true) in
        if next () = '\n' then (skip source; while next () = ' ' do skip source done)
        else if returned then keep source '\r'
        else escape source;
        body ()
    | c -> keep source c; body ()
  in
  expect source '"';
  source.allowed <- source.allowed - 1;
  body ();
  finish source
