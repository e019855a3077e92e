(* Pseudo-random numbers. They come from the generator L64X128 of Steele and Vigna, "LXM: Better
   Splittable Pseudorandom Number Generators" (2021). *)

open CamlinternalRaw

module State = struct
  (* Four words: the congruential generator's increment and state, and xoroshiro's two. *)
  type t = bytes

  let get = bytes_word
  let set = bytes_put_word
  let[@inline] rotate x by = word_left x by |% word_right x (64 - by)
  let[@inline] fold_halves x = x ^% word_right x 32

  let bits64 state =
    let linear = get state 8 and x = get state 16 in
    let y = get state 24 ^% x and mixer = 0xDABA0B6EB09322E3L in
    set state 8 ((linear *% 0xD1342543DE82EF95L) +% get state 0);
    set state 16 (rotate x 24 ^% y ^% word_left y 16);
    set state 24 (rotate y 37);
    fold_halves (fold_halves (fold_halves (linear +% x) *% mixer) *% mixer)

  (* The increment must be odd, and xoroshiro's words not zero. *)
  let repair state =
    set state 0 (get state 0 |% 1L);
    if get state 16 = 0L then set state 16 1L;
    if get state 24 = 0L then set state 24 2L;
    state

  let make seeds =
    let size = 8 * Array.length seeds in
    let message = Bytes.create (size + 1) in
    Array.iteri (fun i seed -> set message (8 * i) (word seed)) seeds;
    let half last = Bytes.set message size last; Digest.bytes message in
    let first = half '\001' in
    repair (thaw (first ^ half '\002'))

  let filled next =
    let state = Bytes.create 32 in
    for i = 0 to 3 do
      set state (8 * i) (next ())
    done;
    repair state

  let make_self_init () = filled (fun () -> word (CamlinternalSystem.entropy ()))
  let split state = filled (fun () -> bits64 state)
  let copy = Bytes.copy
  let heading = "lxm1:"
  let to_binary_string state = heading ^ Bytes.to_string state

  let of_binary_string text =
    if String.length text <> 37 || not (String.starts_with ~prefix:heading text) then
      failwith "Random.State.of_binary_string: expected a format compatible with OCaml 5.3.0";
    repair (bytes_slice (thaw text) 5 32)

  let[@inline] bits state = of_word (bits64 state) land 0x3FFF_FFFF
  let bits32 state = Int64.to_int32 (bits64 state)
  let nativebits state = Int64.to_nativeint (bits64 state)
  let bool state = bits64 state < 0L

  let[@inline] float state bound =
    let rec nonzero () =
      match of_word (word_right (bits64 state) 11) with 0 -> nonzero () | n -> n
    in
    float (nonzero ()) *. 0x1p-53 *. bound

  (* Draws up to [largest] are taken modulo [bound], unless they fall in a last, short round. *)
  let[@inline] below draw largest bound =
    let rec attempt () =
      let n = draw () in
      let rest = word_remainder n bound in
      if n -% rest > largest -% bound +% 1L then attempt () else rest
    in
    attempt ()

  let[@inline] masked state mask bound =
    of_word (below (fun () -> bits64 state &% word mask) (word mask) (word bound))

  let below32 state bound =
    below (fun () -> word_right (word_left (bits64 state) 32) 33) 0x7FFF_FFFFL bound

  let below64 state bound = below (fun () -> word_right (bits64 state) 1) Int64.max_int bound

  let int state bound =
    if bound <= 0 || bound > 0x3FFF_FFFF then invalid_arg "Random.int";
    masked state 0x3FFF_FFFF bound

  let full_int state bound =
    if bound <= 0 then invalid_arg "Random.full_int";
    masked state
      (if bound < 1 lsl 30 then 0x3FFF_FFFF else if bound < 1 lsl 31 then 0x7FFF_FFFF else max_int)
      bound

  let int32 state bound =
    if bound <= 0l then invalid_arg "Random.int32";
    Int64.to_int32 (below32 state (Int64.of_int32 bound))

  let int64 state bound = if bound <= 0L then invalid_arg "Random.int64" else below64 state bound

  let nativeint state bound =
    Int64.to_nativeint (int64 state (Int64.of_nativeint bound))

  (* A range in a signed type of [size] bits. If its span overflows that type, it covers at least
     half of it, so whole numbers are drawn until one is inside. *)
  let in_range caller state size offset low high =
    let[@inline] narrow n = Int64.shift_right (word_left n (64 - size)) (64 - size) in
    let rec sample () =
      let n = narrow (bits64 state) in
      if n >= low && n <= high then n else sample ()
    in
    if low > high then invalid_arg caller;
    let span = narrow (high -% low +% 1L) in
    if span > 0L then low +% offset span else sample ()

  let int_in_range state ~min ~max =
    let fits size = min >= -1 lsl (size - 1) && max < 1 lsl (size - 1) in
    let size = if fits 31 then 31 else if fits 32 then 32 else 63 in
    let offset span = word (masked state ((1 lsl (size - 1)) - 1) (of_word span)) in
    of_word (in_range "Random.int_in_range" state size offset (word min) (word max))

  let int32_in_range state ~min ~max =
    let low = Int64.of_int32 min and high = Int64.of_int32 max in
    Int64.to_int32 (in_range "Random.int32_in_range" state 32 (below32 state) low high)

  let int64_in_range state ~min ~max =
    in_range "Random.int64_in_range" state 64 (below64 state) min max

  let nativeint_in_range state ~min ~max =
    let min = Int64.of_nativeint min and max = Int64.of_nativeint max in
    Int64.to_nativeint (int64_in_range state ~min ~max)
end

(* What [State.make [| 314159265 |]] gives, spelt out so that it needs no digest. *)
let shared =
  Bytes.of_string
    "\xf7\xd7\x90\x84\xaa\x47\x00\xaa\x25\xbe\x15\x4f\x43\xed\x23\x08\
     \x31\x9e\xba\x97\x8a\xae\xc5\x88\x0c\x4c\xdb\x93\x37\xea\xa8\x58"

let get_state () = State.copy shared
let set_state state = bytes_blit state 0 shared 0 32
let full_init seeds = set_state (State.make seeds)
let init seed = full_init [| seed |]
let self_init () = set_state (State.make_self_init ())
let bits () = State.bits shared
let bits32 () = State.bits32 shared
let bits64 () = State.bits64 shared
let nativebits () = State.nativebits shared
let bool () = State.bool shared
let split () = State.split shared
let int bound = State.int shared bound
let full_int bound = State.full_int shared bound
let int32 bound = State.int32 shared bound
let int64 bound = State.int64 shared bound
let nativeint bound = State.nativeint shared bound
let float bound = State.float shared bound
let int_in_range ~min ~max = State.int_in_range shared ~min ~max
let int32_in_range ~min ~max = State.int32_in_range shared ~min ~max
let int64_in_range ~min ~max = State.int64_in_range shared ~min ~max
let nativeint_in_range ~min ~max = State.nativeint_in_range shared ~min ~max
