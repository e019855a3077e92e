(* Copying and searching eight bytes at a time. A string fills whole words, so one that starts
   within it may be read. *)

open CamlinternalCore
open CamlinternalRaw

(* How far past the end of what it copies [append] may write. *)
let slack = 8

let[@inline] append text target start =
  let count = string_length text in
  if count > 32 then string_blit text 0 target start count
  else begin
    let i = ref 0 in
    while !i < count do
      bytes_put_word target (start + !i) (bytes_word (thaw text) !i);
      i := !i + 8
    done
  end

let ones = 0x0101_0101_0101_0101L

(* The first index of [c] from [start], or else [stop]. *)
let find data start stop c =
  let pattern = ones *% word (int_of_char c) in
  (* Matches become zero bytes, and [hidden] spoils those before [start]. The borrow of the
     subtraction marks the first zero truly, whatever it does to later bytes. *)
  let rec from i hidden =
    if i >= stop then stop
    else
      let x = (bytes_word data i ^% pattern) |% hidden in
      let marks = (x -% ones) &% (x ^% -1L) &% word_left ones 7 in
      if marks = 0L then from (i + 8) 0L else min stop (i + (trailing_zeros marks lsr 3))
  in
  from (start land -8) (word_left 1L (8 * (start land 7)) -% 1L)
