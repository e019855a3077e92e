(* OCaml's C functions that print one number by a format of C's, which programs declare. *)

open Stdlib

external print_float : bytes -> int -> string -> float -> int
  = "%c int snprintf(value, long, value, ..., double)"

external print_word : bytes -> int -> string -> int64 -> int
  = "%c int snprintf(value, long, value, ..., int64)"

let text print format number =
  let format = format ^ "\000" in
  let size = print Bytes.empty 0 format number in
  let room = Bytes.create (size + 1) in
  Bytes.sub_string room 0 (print room (size + 1) format number)

let float format x = text print_float format x

(* The format ends in its letter, perhaps after one for a size. [mask] has the number's own bits. *)
let integer mask format n =
  let last = String.length format - 1 in
  let stop = if String.contains "lLn" format.[last - 1] then last - 1 else last in
  let n = if String.contains "uxXo" format.[last] then Int64.logand n mask else n in
  text print_word (String.sub format 0 stop ^ "l" ^ String.sub format last 1) n

let int format n = integer Int64.max_int format (Int64.of_int n)
let int32 format n = integer 0xFFFF_FFFFL format (Int64.of_int32 n)
let int64 format n = integer (-1L) format n
let nativeint format n = int64 format (Int64.of_nativeint n)
