(* Floats to and from text.

   Everyday cases are done here, with one multiplication or division by an exact power of ten.
   Whenever that might round otherwise than the exact value would, libc does the work. *)

open CamlinternalCore
open CamlinternalRaw
module Integer = CamlinternalInteger

external snprintf : bytes -> int -> string -> int -> float -> int
  = "%c int snprintf(value, long, value, ..., int, double)"

external strdup : bytes -> int = "%c long strdup(value)"
external strtod : int -> bytes -> float = "%c double strtod(long, value)"

let largest_exact_power = 22

let power_of_ten n =
  let power = ref 1. in
  if n >= 16 then power := 1e16;
  if n land 8 <> 0 then power := !power *. 1e8;
  if n land 4 <> 0 then power := !power *. 1e4;
  if n land 2 <> 0 then power := !power *. 1e2;
  if n land 1 <> 0 then power := !power *. 1e1;
  !power

let[@inline] is_negative x = bits_of_float x < 0L

(* C's conversion [letter] of [x]. *)
let[@inline never] by_libc letter precision x =
  let format = bytes_slice (thaw "%.*f\000") 0 5 and room = precision + 320 in
  bytes_put format 3 letter;
  let text = bytes_create room in
  freeze (bytes_slice text 0 (snprintf text room (freeze format) precision x))

(* The integer nearest to |x| * 10^decimals, or -1 if that is in doubt. Below 2^52 a half is a
   whole number of last places, so only a product that lands right on one can mislead. *)
let scaled x decimals =
  let power = power_of_ten (abs decimals) in
  let product = if decimals < 0 then abs_float x /. power else abs_float x *. power in
  if abs decimals > largest_exact_power || not (product < 4e15) then -1
  else
    let whole = truncate product in
    let fraction = product -. float whole in
    if fraction = 0.5 then -1 else whole + to_bit (fraction > 0.5)

(* [digits] / 10^decimals, with the sign of [x]. *)
let with_point x digits decimals =
  let sign = to_bit (is_negative x) in
  let units = max 1 (Integer.decimal_length digits - decimals) in
  let point = sign + units in
  let size = point + decimals + to_bit (decimals > 0) in
  let text = bytes_create size in
  bytes_fill text 0 size '0';
  Integer.write_decimal text size digits;
  if decimals > 0 then begin
    for i = sign to point - 1 do
      bytes_put text i (bytes_at text (i + 1))
    done;
    bytes_put text point '.'
  end;
  if sign = 1 then bytes_put text 0 '-';
  freeze text

(* "%.*f" *)
let fixed decimals x =
  let digits = scaled x decimals in
  if digits < 0 then by_libc 'f' decimals x else with_point x digits decimals

(* The first [count] digits of [x], or -1 if they are in doubt, and the first one's power of ten. *)
let significant count x =
  let binary = (of_word (word_right (bits_of_float x) 52) land 0x7FF) - 1023 in
  let rec from exponent =
    let digits = scaled x (count - 1 - exponent) in
    if digits > 0 && Integer.decimal_length digits > count then from (exponent + 1)
    else (digits, exponent)
  in
  (* 78913 / 2^18 is log10 2, so this guess is right or one too low. *)
  from ((binary * 78913) asr 18)

let exponent_suffix n =
  (if n < 0 then "e-" else "e+") ^ (if abs n < 10 then "0" else "") ^ Integer.to_string (abs n)

(* "%.*e" *)
let scientific decimals x =
  match significant (decimals + 1) x with
  | -1, _ -> by_libc 'e' decimals x
  | digits, exponent -> with_point x digits decimals ^ exponent_suffix exponent

(* "%.*g" *)
let general precision x =
  let rec trimmed digits decimals =
    if decimals > 0 && digits mod 10 = 0 then trimmed (digits / 10) (decimals - 1)
    else with_point x digits decimals
  in
  let count = max 1 precision in
  match if x = 0. then (0, 0) else significant count x with
  | -1, _ -> by_libc 'g' precision x
  | digits, exponent when exponent >= -4 && exponent < count ->
      trimmed digits (count - 1 - exponent)
  | digits, exponent -> trimmed digits (count - 1) ^ exponent_suffix exponent

(* Adds a point to what would be read as an integer. *)
let as_literal text =
  let rec integral i =
    i = string_length text
    || match string_at text i with '0' .. '9' | '-' -> integral (i + 1) | _ -> false
  in
  if integral 0 then text ^ "." else text

let to_string x = as_literal (general 12 x)

let[@inline never] parse_by_libc text =
  let clean = bytes_create (string_length text + 1) and size = ref 0 in
  for i = 0 to string_length text - 1 do
    if string_at text i <> '_' then begin
      bytes_put clean !size (string_at text i);
      incr size
    end
  done;
  bytes_put clean !size '\000';
  let start = strdup clean and stop = bytes_create 8 in
  let x = strtod start stop in
  CamlinternalSystem.free start;
  if !size = 0 || of_word (bytes_word stop 0) - start <> !size then
    failwith "float_of_string";
  x

let of_string text =
  let size = string_length text in
  let first = to_bit (size > 0 && string_at text 0 = '-') in
  let rec read i digits point =
    if i < size then
      match string_at text i with
      | '0' .. '9' as c -> read (i + 1) ((digits * 10) + int_of_char c - 48) point
      | '.' when point = size - 1 && i > first && i < size - 1 -> read (i + 1) digits i
      | _ -> parse_by_libc text
    else if digits > 1 lsl 53 then parse_by_libc text
    else
      let x = float digits /. power_of_ten (size - 1 - point) in
      if first = 1 then -.x else x
  in
  if size = first || size > 18 then parse_by_libc text else read first 0 (size - 1)
