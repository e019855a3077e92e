(* What strings, bytes and characters share. [caller] is the name that an error reports. *)

open Stdlib
open CamlinternalRaw

let of_char c =
  let text = bytes_create 1 in
  bytes_put text 0 c;
  freeze text

let[@inline] check_part caller text start count =
  if not (CamlinternalCore.within (string_length text) start count) then invalid_arg caller

(* The text as it is written between two of [quote]. Gives [text] itself if it needs no change. *)
let escape quote text =
  let letter = function
    | '\n' -> 'n'
    | '\t' -> 't'
    | '\r' -> 'r'
    | '\b' -> 'b'
    | c -> if c = '\\' || c = quote then c else ' '
  in
  let width c = if letter c <> ' ' then 2 else if c >= ' ' && c <= '~' then 1 else 4 in
  let size = ref 0 in
  for i = 0 to string_length text - 1 do
    size := !size + width (string_at text i)
  done;
  if !size = string_length text then text
  else begin
    let escaped = bytes_create !size and stop = ref 0 in
    for i = 0 to string_length text - 1 do
      let c = string_at text i and start = !stop in
      stop := start + width c;
      (* The leading 1 keeps the code's zeros, and the backslash overwrites it. *)
      if width c = 4 then CamlinternalInteger.write_decimal escaped !stop (1000 + int_of_char c)
      else if width c = 2 then bytes_put escaped (start + 1) (letter c);
      bytes_put escaped start (if width c = 1 then c else '\\')
    done;
    freeze escaped
  end

(* Searches give -1 for a character that is not there. *)

let search_forward text i c =
  let found = CamlinternalWords.find (thaw text) i (string_length text) c in
  if found = string_length text then -1 else found

let rec search_backward text i c =
  if i < 0 || string_at text i = c then i else search_backward text (i - 1) c

let search_from caller text i c =
  check_part caller text i 0;
  search_forward text i c

let search_back_from caller text i c =
  check_part caller text (i + 1) 0;
  search_backward text i c

(* Whether [part] stands in [text] at [start]. *)
let occurs_at text start part =
  let rec from i =
    i = string_length part || (string_at text (start + i) = string_at part i && from (i + 1))
  in
  CamlinternalCore.within (string_length text) start (string_length part) && from 0

let is_blank = function ' ' | '\t' | '\n' | '\r' | '\012' -> true | _ -> false

let join separator parts =
  let gap = string_length separator in
  let rec measure size = function
    | [] -> size
    | part :: rest -> measure (size + gap + string_length part) rest
  in
  let whole = bytes_create (max 0 (measure (-gap) parts)) in
  let rec place at = function
    | [] -> freeze whole
    | part :: rest ->
        let stop = at + string_length part in
        string_blit part 0 whole at (string_length part);
        if gap > 0 && rest != [] then string_blit separator 0 whole stop gap;
        place (stop + gap) rest
  in
  place 0 parts
