(* The MD5 digest (RFC 1321). Words are held in 64 bits, of which only the low 32 count. *)

open Stdlib
open CamlinternalRaw

external get32 : bytes -> int -> int32 = "%ir.bytes_get32"
external rotate : int64 -> int -> int64 = "%ir.word_rotl32"
external low_half : int64 -> int32 = "%int64_to_int32"

let[@inline] half_word data i = Int64.of_int32 (get32 data i)

type t = bytes

let block_size = 64
let start () = Bytes.of_string "\x01\x23\x45\x67\x89\xAB\xCD\xEF\xFE\xDC\xBA\x98\x76\x54\x32\x10"
let sines = Array.init 64 (fun i -> truncate (abs_float (sin (float (i + 1))) *. 4294967296.))

let[@inline] step mix data offset first stride n by a b c d =
  let message = half_word data (offset + (4 * ((first + (stride * n)) land 15))) in
  b +% rotate (a +% word (array_at sines n) +% message +% mix b c d) by

(* Sixteen steps from the [n]th, which take the message's words from [first] on, [stride] apart. *)
let[@inline] round state data offset n mix first stride (by1, by2, by3, by4) =
  let a = ref (half_word state 0) and b = ref (half_word state 4) in
  let c = ref (half_word state 8) and d = ref (half_word state 12) in
  for group = 0 to 3 do
    let n = n + (4 * group) in
    a := step mix data offset first stride n by1 !a !b !c !d;
    d := step mix data offset first stride (n + 1) by2 !d !a !b !c;
    c := step mix data offset first stride (n + 2) by3 !c !d !a !b;
    b := step mix data offset first stride (n + 3) by4 !b !c !d !a
  done;
  bytes_put_word state 0 ((!a &% 0xFFFF_FFFFL) |% word_left !b 32);
  bytes_put_word state 8 ((!c &% 0xFFFF_FFFFL) |% word_left !d 32)

let[@inline] select x y z = z ^% (x &% (y ^% z))
let[@inline] select_by_last x y z = select z x y
let[@inline] parity x y z = x ^% y ^% z
let[@inline] twist x y z = y ^% (x |% (z ^% -1L))

let absorb state data offset =
  let work = Bytes.copy state in
  round work data offset 0 select 0 1 (7, 12, 17, 22);
  round work data offset 16 select_by_last 1 5 (5, 9, 14, 20);
  round work data offset 32 parity 5 3 (4, 11, 16, 23);
  round work data offset 48 twist 0 7 (6, 10, 15, 21);
  for i = 0 to 3 do
    Bytes.set_int32_le state (4 * i) (low_half (half_word state (4 * i) +% half_word work (4 * i)))
  done

(* [count] bytes, at most a block, are left of a message [total] long. *)
let finish state data offset count total =
  let size = if count < 56 then block_size else 2 * block_size in
  let tail = Bytes.make size '\000' in
  Bytes.blit data offset tail 0 count;
  Bytes.set tail count '\128';
  Bytes.set_int64_le tail (size - 8) (Int64.of_int (8 * total));
  for block = 0 to (size / block_size) - 1 do
    absorb state tail (block * block_size)
  done;
  Bytes.to_string state
