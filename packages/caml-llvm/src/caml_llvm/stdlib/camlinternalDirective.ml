(* Reading a format string at run time, for the calls that the compiler has not expanded.

   "@" is plain text here: Format and Scanf each give it a meaning of their own. *)

open Stdlib
open CamlinternalRaw
open CamlinternalMessage
module Convert = CamlinternalConvert

type conversion = {
  letter : char;
  size : char;  (* 'l', 'L' or 'n' before an integer's letter, or else ' '. *)
  flags : int;
  width : int;  (* Like the precision, [absent] or [starred] if it is not a number. *)
  precision : int;
  skipped : bool;
  body : string;  (* What stands within the brackets of "%[", "%{" or "%(". *)
}

type t = Text of string | Flush | Conversion of conversion

let absent = -1
let starred = -2

let reject format at problem =
  failwith
    ("invalid format " ^ Convert.quoted '"' format ^ ": at character number " ^ string_of_int at
   ^ ", " ^ problem)

let[@inline never] char_at format i =
  if i < string_length format then string_at format i
  else reject format (string_length format) "unexpected end of format"

let flag_of = function
  | '-' -> Convert.left
  | '0' -> Convert.zeros
  | '+' -> Convert.plus
  | ' ' -> Convert.space
  | '#' -> Convert.alternate
  | _ -> 0

let is_integer = function 'd' | 'i' | 'u' | 'x' | 'X' | 'o' -> true | _ -> false

(* Reads the conversion whose "%" is just before [!cursor], and moves past it. *)
let rec conversion format cursor =
  let peek () = char_at format !cursor in
  let accept c = peek () = c && (incr cursor; true) in
  let rec number n =
    match peek () with
    | '0' .. '9' as c -> incr cursor; number ((max n 0 * 10) + int_of_char c - 48)
    | _ -> if n = absent && accept '*' then starred else n
  in
  let rec flags seen =
    match flag_of (peek ()) with 0 -> seen | flag -> incr cursor; flags (seen lor flag)
  in
  let skipped = accept '_' in
  let flags = flags 0 in
  let width = number absent in
  let width = if width = absent && Convert.(has zeros flags) then 0 else width in
  let precision =
    if not (accept '.') then absent
    else begin
      ignore (accept '-' || accept '+');
      match number absent with -1 -> 0 | n -> n
    end
  in
  let first = peek () in
  incr cursor;
  let sized =
    (first = 'l' || first = 'L' || first = 'n')
    && !cursor < string_length format
    && is_integer (peek ())
  in
  let letter = if sized then (incr cursor; string_at format (!cursor - 1)) else first in
  let start = !cursor in
  let body =
    match letter with
    | '[' ->
        ignore (accept '^');
        incr cursor;
        while not (accept ']') do incr cursor done;
        string_slice format start (!cursor - 1 - start)
    | '{' | '(' ->
        let stop = closing format cursor (if letter = '{' then '}' else ')') in
        string_slice format start (stop - start)
    | _ -> ""
  in
  { letter; size = (if sized then first else ' '); flags; width; precision; skipped; body }

and closing format cursor closer =
  let at = !cursor in
  incr cursor;
  if char_at format at = '%' && (conversion format cursor).letter = closer then at
  else closing format cursor closer

let parse format =
  let rec from start =
    let percent = CamlinternalText.search_forward format start '%' in
    let stop = if percent < 0 then string_length format else percent in
    if stop > start then Text (string_slice format start (stop - start)) :: from stop
    else if percent < 0 then []
    else
      let cursor = ref (percent + 1) in
      let found = conversion format cursor in
      match found.letter with
      | ',' -> from !cursor
      | '!' -> Flush :: from !cursor
      | _ -> Conversion found :: from !cursor
  in
  from 0

(* A program uses few formats many times, and a literal is the same string each time. *)
let recent : (string * t list) array = array_make 64 ("", [])

let of_format format =
  let text = string_of_format format in
  let size = string_length text in
  let slot = if size = 0 then 0 else (size + int_of_char (string_at text (size / 2))) land 63 in
  match array_at recent slot with
  | known, directives when known == text -> directives
  | _ ->
      let directives = parse text in
      array_put recent slot (text, directives);
      directives

(* The plainest format of the same type. *)
let rec signature format =
  let of_conversion c =
    let star n = if n = starred then "%i" else "" in
    let own =
      match c.letter with
      | '%' | '@' -> ""
      | 'r' -> if c.skipped then "%_r" else "%r"
      | '(' -> if c.skipped then signature c.body else "%(" ^ signature c.body ^ "%)"
      | '{' -> "%{" ^ signature c.body ^ "%}"
      | 'd' | 'i' | 'u' | 'x' | 'X' | 'o' | 'l' | 'L' | 'n' | 'N' ->
          if c.size = ' ' then "%i" else "%" ^ CamlinternalText.of_char c.size ^ "i"
      | 'f' | 'e' | 'E' | 'g' | 'G' | 'F' | 'h' | 'H' -> "%f"
      | 's' | 'S' | '[' -> "%s"
      | 'c' | 'C' -> "%c"
      | 'b' | 'B' -> "%B"
      | 'a' -> "%a"
      | 't' -> "%t"
      | _ -> failwith ("invalid format " ^ Convert.quoted '"' format)
    in
    if c.skipped && c.letter <> 'r' && c.letter <> '(' then ""
    else star c.width ^ star c.precision ^ own
  in
  let rec each = function
    | [] -> ""
    | Conversion c :: rest -> of_conversion c ^ each rest
    | _ :: rest -> each rest
  in
  each (parse format)
