(* The text of one printf conversion. The compiler calls these directly for a literal format.

   Each takes the conversion's letter, flags, width (0 if none) and precision (-1 if none). *)

open Stdlib
open CamlinternalRaw

(* formats/directives.py has the same numbers. *)
let left = 1
let zeros = 2
let plus = 4
let space = 8
let alternate = 16
let[@inline] has flag flags = flags land flag <> 0

(* [text] with [count] copies of [c] put in at index [at]. *)
let insert text at count c =
  if count <= 0 then text
  else begin
    let size = string_length text in
    let longer = bytes_create (size + count) in
    string_blit text 0 longer 0 at;
    bytes_fill longer at count c;
    string_blit text at longer (at + count) (size - at);
    freeze longer
  end

(* How much of a number is its sign or its "0x". *)
let prefix_length text =
  match string_at text 0 with
  | '-' | '+' | ' ' -> 1
  | '0' when string_length text > 1 && int_of_char (string_at text 1) lor 32 = int_of_char 'x' -> 2
  | _ -> 0

(* A negative width, which only [*] can give, aligns to the left. *)
let pad flags width text =
  if width = 0 then text
  else
    let at = if has left flags || width < 0 then string_length text else 0 in
    insert text at (abs width - string_length text) ' '

let pad_number flags width text =
  if flags land (zeros lor left) = zeros && width > 0 then
    insert text (prefix_length text) (width - string_length text) '0'
  else pad flags width text

let signed flags text =
  if has (plus lor space) flags && string_at text 0 <> '-' then
    insert text 0 1 (if has plus flags then '+' else ' ')
  else text

(* Integers *)

let in_thousands text =
  let first = prefix_length text in
  let rec before at text = if at > first then before (at - 3) (insert text at 1 '_') else text in
  before (string_length text - 3) text

let finish_integer flags width precision text =
  if precision < 0 then pad_number flags width text
  else
    let prefix = prefix_length text in
    pad flags width (insert text prefix (precision + prefix - string_length text) '0')

let decimal flags width precision text =
  let text = signed flags text in
  finish_integer flags width precision (if has alternate flags then in_thousands text else text)

let unsigned letter flags width precision n =
  let alphabet, prefix =
    match letter with
    | 'x' -> ("0123456789abcdef", "0x")
    | 'X' -> ("0123456789ABCDEF", "0X")
    | 'o' -> ("01234567", "0")
    | _ -> ("0123456789", "")
  in
  let digits = CamlinternalInteger.unsigned_digits alphabet n in
  finish_integer flags width precision
    (if not (has alternate flags) || n = 0L then digits
     else if letter = 'u' then in_thousands digits
     else prefix ^ digits)

let[@inline] is_signed letter = letter = 'd' || letter = 'i'

let signed_int (_ : char) flags width precision n = decimal flags width precision (string_of_int n)

let int letter flags width precision n =
  if is_signed letter then signed_int letter flags width precision n
  else unsigned letter flags width precision (word n &% 0x7FFF_FFFF_FFFF_FFFFL)

let int64 letter flags width precision n =
  if is_signed letter then decimal flags width precision (CamlinternalInteger.word_to_string n)
  else unsigned letter flags width precision n

external of_int32 : int32 -> int64 = "%int64_of_int32"
external of_nativeint : nativeint -> int64 = "%int64_of_nativeint"

let int32 letter flags width precision n =
  let n = if is_signed letter then of_int32 n else of_int32 n &% 0xFFFF_FFFFL in
  int64 letter flags width precision n

let nativeint letter flags width precision n =
  int64 letter flags width precision (of_nativeint n)

(* Floats *)

let[@inline] is_finite x = x -. x = 0.

let hexadecimal letter precision x =
  if is_finite x then CamlinternalFloat.by_libc (if letter = 'H' then 'A' else 'a') precision x
  else
    (if CamlinternalFloat.is_negative x then "-" else "")
    ^ if x <> x then if letter = 'H' then "NAN" else "nan"
      else if letter = 'H' then "INFINITY"
      else "infinity"

let source_float flags precision x =
  if x <> x then "nan"
  else if not (is_finite x) then if x > 0. then "infinity" else "neg_infinity"
  else if has alternate flags then signed flags (hexadecimal 'h' precision x)
  else
    let digits = CamlinternalFloat.general (if precision < 0 then 12 else precision) x in
    signed flags (CamlinternalFloat.as_literal digits)

let[@inline] or_six precision = if precision < 0 then 6 else precision
let finish_float flags width text = pad_number flags width (signed flags text)

let fixed (_ : char) flags width precision x =
  finish_float flags width (CamlinternalFloat.fixed (or_six precision) x)

let float letter flags width precision x =
  match letter with
  | 'f' -> fixed letter flags width precision x
  | 'F' -> pad_number flags width (source_float flags precision x)
  | 'e' -> finish_float flags width (CamlinternalFloat.scientific (or_six precision) x)
  | 'g' -> finish_float flags width (CamlinternalFloat.general (or_six precision) x)
  | 'h' | 'H' -> finish_float flags width (hexadecimal letter precision x)
  | _ -> finish_float flags width (CamlinternalFloat.by_libc letter (or_six precision) x)

(* Others *)

let quoted quote text =
  let mark = CamlinternalText.of_char quote in
  mark ^ CamlinternalText.escape quote text ^ mark

let plain_string (_ : char) flags width (_ : int) text = pad flags width text

let string letter flags width (_ : int) text =
  pad flags width (if letter = 'S' then quoted '"' text else text)

let char letter (_ : int) (_ : int) (_ : int) c =
  if letter = 'C' then quoted '\'' (CamlinternalText.of_char c) else CamlinternalText.of_char c

let bool (_ : char) flags width (_ : int) b = pad flags width (string_of_bool b)
