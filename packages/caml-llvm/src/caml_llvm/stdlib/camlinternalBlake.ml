(* The BLAKE2b digest (RFC 7693), without a key. *)

open Stdlib
open CamlinternalRaw

type t = { chain : bytes; work : bytes; length : int; mutable absorbed : int }

let block_size = 128
let[@inline] get words i = Bytes.get_int64_le words (8 * i)
let[@inline] set words i word = Bytes.set_int64_le words (8 * i) word

let initial =
  [| 0x6A09E667F3BCC908L; 0xBB67AE8584CAA73BL; 0x3C6EF372FE94F82BL; 0xA54FF53A5F1D36F1L;
     0x510E527FADE682D1L; 0x9B05688C2B3E6C1FL; 0x1F83D9ABFB41BD6BL; 0x5BE0CD19137E2179L |]

(* The order in which each round takes the message's words, as hexadecimal digits. *)
let schedule =
  [| 0x0123456789ABCDEFL; 0xEA489FD61C02B753L; 0xB8C052FDAE367194L; 0x7931DCBE265A40F8L;
     0x905724AFE1BC683DL; 0x2C6A0B834D75FE19L; 0xC51FED4A0763928BL; 0xDB7EC13950F4862AL;
     0x6FE9B308C2D714A5L; 0xA2847615FB9E3CD0L |]

let start length =
  let chain = Bytes.create 64 in
  Array.iteri (set chain) initial;
  set chain 0 (initial.(0) ^% word (0x01010000 + length));
  { chain; work = Bytes.create 128; length; absorbed = 0 }

let compress state data offset last =
  let work = state.work in
  let[@inline] stir sum addend extra target by =
    set work sum (get work sum +% get work addend +% extra);
    let mixed = get work target ^% get work sum in
    set work target (word_right mixed by |% word_left mixed (64 - by))
  in
  Bytes.blit state.chain 0 work 0 64;
  Array.iteri (fun i -> set work (8 + i)) initial;
  set work 12 (get work 12 ^% word state.absorbed);
  if last then set work 14 (get work 14 ^% -1L);
  for round = 0 to 11 do
    let[@inline] message i =
      let index = of_word (word_right schedule.(round mod 10) (60 - (4 * i))) land 15 in
      Bytes.get_int64_le data (offset + (8 * index))
    in
    (* Four columns, then four diagonals. *)
    for step = 0 to 7 do
      let a = step land 3 and slant = step lsr 2 in
      let[@inline] in_row row = (4 * row) + ((a + (row * slant)) land 3) in
      let b = in_row 1 and c = in_row 2 and d = in_row 3 in
      stir a b (message (2 * step)) d 32;
      stir c d 0L b 24;
      stir a b (message ((2 * step) + 1)) d 16;
      stir c d 0L b 63
    done
  done;
  for i = 0 to 7 do
    set state.chain i (get state.chain i ^% get work i ^% get work (i + 8))
  done

let absorb state data offset =
  state.absorbed <- state.absorbed + block_size;
  compress state data offset false

let finish state data offset count total =
  let tail = Bytes.make block_size '\000' in
  Bytes.blit data offset tail 0 count;
  state.absorbed <- total;
  compress state tail 0 true;
  Bytes.sub_string state.chain 0 state.length
