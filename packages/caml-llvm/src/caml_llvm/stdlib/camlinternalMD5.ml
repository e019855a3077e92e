(* The MD5 digest (RFC 1321). Words are held in ints, and only their low 32 bits count. *)

open Stdlib

type t = { mutable a : int; mutable b : int; mutable c : int; mutable d : int }

let block_size = 64
let start () = { a = 0x67452301; b = 0xEFCDAB89; c = 0x98BADCFE; d = 0x10325476 }
let sines = Array.init 64 (fun i -> truncate (abs_float (sin (float (i + 1))) *. 4294967296.))
let rotations = "\007\012\017\022\005\009\014\020\004\011\016\023\006\010\015\021"

let absorb state data offset =
  let a = ref state.a and b = ref state.b and c = ref state.c and d = ref state.d in
  let[@inline] round number mix first stride =
    for step = 0 to 15 do
      let word = Bytes.get_int32_le data (offset + (4 * ((first + (stride * step)) land 15))) in
      let sum = !a + Array.unsafe_get sines ((16 * number) + step) + Int32.to_int word in
      let sum = (sum + mix !b !c !d) land 0xFFFF_FFFF in
      let by = Char.code (String.unsafe_get rotations ((4 * number) + (step land 3))) in
      a := !d;
      d := !c;
      c := !b;
      b := !b + ((sum lsl by) lor (sum lsr (32 - by)))
    done
  in
  round 0 (fun x y z -> z lxor (x land (y lxor z))) 0 1;
  round 1 (fun x y z -> y lxor (z land (x lxor y))) 1 5;
  round 2 (fun x y z -> x lxor y lxor z) 5 3;
  round 3 (fun x y z -> y lxor (x lor lnot z)) 0 7;
  state.a <- state.a + !a;
  state.b <- state.b + !b;
  state.c <- state.c + !c;
  state.d <- state.d + !d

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
  let digest = Bytes.create 16 in
  Array.iteri
    (fun i word -> Bytes.set_int32_le digest (4 * i) (Int32.of_int word))
    [| state.a; state.b; state.c; state.d |];
  Bytes.unsafe_to_string digest
