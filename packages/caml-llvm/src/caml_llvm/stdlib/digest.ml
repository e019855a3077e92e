(* Cryptographic digests. *)

module type S =
  sig
    type t = string
    val hash_length : int
    val compare : t -> t -> int
    val equal : t -> t -> bool
    val string : string -> t
    val bytes : bytes -> t
    val substring : string -> int -> int -> t
    val subbytes : bytes -> int -> int -> t
    val channel : in_channel -> int -> t
    val file : string -> t
    val output : out_channel -> t -> unit
    val input : in_channel -> t
    val to_hex : t -> string
    val of_hex : string -> t
  end

module type Algorithm = sig
  type t

  val hash_length : int
  val hex_reader : string  (* What [of_hex] calls itself when the length is wrong. *)
  val block_size : int
  val start : unit -> t
  val absorb : t -> bytes -> int -> unit
  val finish : t -> bytes -> int -> int -> int -> string
end

module Make (A : Algorithm) = struct
  type t = string

  let hash_length = A.hash_length
  let compare = String.compare
  let equal = String.equal

  (* Absorbs all but the last block, which may be whole, and gives that block's index. *)
  let rec absorb_before state data start stop =
    if stop - start <= A.block_size then start
    else begin
      A.absorb state data start;
      absorb_before state data (start + A.block_size) stop
    end

  let of_part caller data start count =
    if not (CamlinternalCore.within (Bytes.length data) start count) then invalid_arg caller;
    let state = A.start () in
    let last = absorb_before state data start (start + count) in
    A.finish state data last (start + count - last) count

  let subbytes data start count = of_part "Digest.subbytes" data start count

  let substring text start count =
    of_part "Digest.substring" (Bytes.unsafe_of_string text) start count

  let bytes data = subbytes data 0 (Bytes.length data)
  let string text = bytes (Bytes.unsafe_of_string text)

  let channel source wanted =
    let state = A.start () and chunk = Bytes.create 2048 in
    let rec read kept total =
      let room = Bytes.length chunk - kept in
      match input source chunk kept (if wanted < 0 then room else min room (wanted - total)) with
      | 0 -> if total < wanted then raise End_of_file else A.finish state chunk 0 kept total
      | count ->
          let last = absorb_before state chunk 0 (kept + count) in
          Bytes.blit chunk last chunk 0 (kept + count - last);
          read (kept + count - last) (total + count)
    in
    read 0 0

  let file path =
    let source = open_in_bin path in
    Fun.protect ~finally:(fun () -> close_in source) (fun () -> channel source (-1))

  let output = output_string
  let input source = really_input_string source hash_length

  let to_hex digest =
    if String.length digest <> hash_length then invalid_arg "Digest.to_hex";
    String.init (2 * hash_length) (fun i ->
        "0123456789abcdef".[(Char.code digest.[i / 2] lsr (4 * (1 - (i land 1)))) land 15])

  let of_hex text =
    let digit i =
      match CamlinternalInteger.digit_value text.[i] with
      | n when n < 16 -> n
      | _ -> invalid_arg "Digest.of_hex"
    in
    if String.length text <> 2 * hash_length then invalid_arg A.hex_reader;
    String.init hash_length (fun i -> Char.chr ((16 * digit (2 * i)) + digit ((2 * i) + 1)))
end

module Blake (Size : sig val hash_length : int end) = Make (struct
  include CamlinternalBlake
  include Size

  let hex_reader = "Digest.of_hex"
  let start () = start hash_length
end)

module BLAKE128 = Blake (struct let hash_length = 16 end)
module BLAKE256 = Blake (struct let hash_length = 32 end)
module BLAKE512 = Blake (struct let hash_length = 64 end)

module MD5 = Make (struct
  include CamlinternalMD5

  let hash_length = 16
  let hex_reader = "Digest.from_hex"
end)

include MD5

let from_hex = of_hex
