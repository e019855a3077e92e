(* Integers to and from text. *)

open CamlinternalCore
open CamlinternalRaw

(* Digits are taken from the negated number, since [min_int] has no positive twin. *)

let decimal_length n =
  let rec count rest digits =
    if rest > -100 then digits + 1 + to_bit (rest <= -10)
    else if rest > -10000 then digits + 3 + to_bit (rest <= -1000)
    else count (rest / 10000) (digits + 4)
  in
  if n < 0 then count n 1 else count (-n) 0

(* Writes [n] so that it ends just before [stop]. *)
let write_decimal target stop n =
  let rest = ref (if n < 0 then n else -n) and at = ref stop in
  while !rest <= -10 do
    let higher = !rest / 100 in
    let pair = (higher * 100) - !rest in
    let tens = (pair * 103) lsr 10 in
    at := !at - 2;
    bytes_put16 target !at (0x3030 + tens + ((pair - (tens * 10)) lsl 8));
    rest := higher
  done;
  if !rest < 0 || n = 0 then begin
    decr at;
    bytes_put target !at (to_char (48 - !rest))
  end;
  if n < 0 then bytes_put target (!at - 1) '-'

let longest_decimal = 20

let to_string n =
  let count = decimal_length n in
  let text = bytes_create count in
  write_decimal text count n;
  freeze text

(* [n] is read as unsigned. [alphabet] has one character for each digit of the base. *)
let unsigned_digits alphabet n =
  let base = word (string_length alphabet) and text = bytes_create 24 in
  let rec fill at rest =
    bytes_put text at (string_at alphabet (of_word (word_remainder rest base)));
    let higher = word_quotient rest base in
    if higher = 0L then at else fill (at - 1) higher
  in
  let start = fill 23 n in
  freeze (bytes_slice text start (24 - start))

let word_to_string n =
  if word (of_word n) = n then to_string (of_word n)
  else if n < 0L then "-" ^ unsigned_digits "0123456789" (0L -% n)
  else unsigned_digits "0123456789" n

(* Past every base for a character that is no digit. *)
let digit_value = function
  | '0' .. '9' as c -> int_of_char c - 48
  | 'a' .. 'f' as c -> int_of_char c - 87
  | 'A' .. 'F' as c -> int_of_char c - 55
  | _ -> 99

let[@inline] word_below a b = a +% 0x8000_0000_0000_0000L < b +% 0x8000_0000_0000_0000L

(* Reads an integer literal for a type of [bits] bits, or fails with [caller]. *)
let[@inline never] parse caller bits text =
  let size = string_length text in
  let at i = if i < size then string_at text i else ' ' in
  let negative = at 0 = '-' in
  let start = to_bit (negative || at 0 = '+') in
  let prefixed_base =
    if at start <> '0' then 0
    else
      match at (start + 1) with
      | 'x' | 'X' -> 16
      | 'o' | 'O' -> 8
      | 'b' | 'B' -> 2
      | 'u' | 'U' -> 10
      | _ -> 0
  in
  let base = if prefixed_base = 0 then 10 else prefixed_base in
  let start = if prefixed_base = 0 then start else start + 2 in
  (* With a prefix, the sign bit may be written too. *)
  let largest =
    if prefixed_base = 0 then word_left 1L (bits - 1) -% word (to_bit (not negative))
    else word_right (-1L) (64 - bits)
  in
  if at start = '_' || start >= size then failwith caller;
  let total = ref 0L in
  for i = start to size - 1 do
    if string_at text i <> '_' then begin
      let digit = digit_value (string_at text i) in
      if digit >= base || word_below (word_quotient (largest -% word digit) (word base)) !total
      then failwith caller;
      total := (!total *% word base) +% word digit
    end
  done;
  if negative then 0L -% !total else !total

(* The value of at most 18 plain digits after an optional minus, or else [min_int]. *)
let plain_decimal source start stop =
  let first = start + to_bit (start < stop && bytes_at source start = '-') in
  let rec sum i total =
    if i = stop then if first > start then -total else total
    else
      let digit = int_of_char (bytes_at source i) - 48 in
      if digit >= 0 && digit <= 9 then sum (i + 1) ((total * 10) + digit) else min_int
  in
  if first = stop || stop - first > 18 then min_int else sum first 0

let of_string text =
  let n = plain_decimal (thaw text) 0 (string_length text) in
  if n <> min_int then n else of_word (parse "int_of_string" 63 text)

let attempt parser text =
  match parser text with
  | n -> Some n
  | exception Failure _ -> None
