(* Primitives that check nothing. Their callers see to indexes, lengths and types. *)

external cast : 'a -> 'b = "%identity"
external to_char : int -> char = "%identity"
external to_bit : bool -> int = "%identity"

(* [if] without a branch, for a test that is as often true as false. *)
external choose : bool -> 'a -> 'a -> 'a = "%ir.choose"
external prefetch : 'a -> unit = "%ir.prefetch"

(* Strings and bytes *)

external freeze : bytes -> string = "%identity"
external thaw : string -> bytes = "%identity"
external string_length : string -> int = "%string_length"
external string_at : string -> int -> char = "%string_unsafe_get"
external string_blit : string -> int -> bytes -> int -> int -> unit = "%ir.bytes_blit"
external bytes_create : int -> bytes = "%ir.bytes_create"
external bytes_length : bytes -> int = "%bytes_length"
external bytes_at : bytes -> int -> char = "%bytes_unsafe_get"
external bytes_put : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external bytes_put16 : bytes -> int -> int -> unit = "%ir.bytes_set16"
external bytes_word : bytes -> int -> int64 = "%ir.bytes_get64"
external bytes_put_word : bytes -> int -> int64 -> unit = "%ir.bytes_set64"
external bytes_blit : bytes -> int -> bytes -> int -> int -> unit = "%ir.bytes_blit"
external bytes_fill : bytes -> int -> int -> char -> unit = "%ir.bytes_fill"

let bytes_slice source start count =
  let slice = bytes_create count in
  bytes_blit source start slice 0 count;
  slice

let string_slice source start count = freeze (bytes_slice (thaw source) start count)

(* Arrays *)

external array_length : 'a array -> int = "%array_length"
external array_at : 'a array -> int -> 'a = "%array_unsafe_get"
external array_put : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
external array_make : int -> 'a -> 'a array = "%ir.array_make"
external array_slice : 'a array -> int -> int -> 'a array = "%ir.array_sub"
external array_blit : 'a array -> int -> 'a array -> int -> int -> unit = "%ir.array_blit"
external float_array_create : int -> 'a array = "%ir.float_array_create"
external array_of_zeros : int -> int -> 'a array = "%ir.array_make"
external is_float : 'a -> bool = "%ir.is_float"

(* An array that can hold the likes of [sample], and holds nothing yet. *)
let[@inline] array_blank count (sample : 'a) : 'a array =
  if is_float sample then float_array_create count else array_of_zeros count 0

let max_array_length = 0x3F_FFFF_FFFF_FFFF
let max_string_length = 0x1FF_FFFF_FFFF_FFF7

(* 64-bit words *)

external word : int -> int64 = "%int64_of_int"
external of_word : int64 -> int = "%int64_to_int"
external ( +% ) : int64 -> int64 -> int64 = "%int64_add"
external ( -% ) : int64 -> int64 -> int64 = "%int64_sub"
external ( *% ) : int64 -> int64 -> int64 = "%int64_mul"
external ( &% ) : int64 -> int64 -> int64 = "%int64_and"
external ( |% ) : int64 -> int64 -> int64 = "%int64_or"
external ( ^% ) : int64 -> int64 -> int64 = "%int64_xor"
external word_left : int64 -> int -> int64 = "%int64_lsl"
external word_right : int64 -> int -> int64 = "%int64_lsr"
external word_quotient : int64 -> int64 -> int64 = "%ir.word_udiv"
external word_remainder : int64 -> int64 -> int64 = "%ir.word_umod"
external trailing_zeros : int64 -> int = "%ir.word_ctz"
external bits_of_float : float -> int64 = "%ir.bits_of_float"
external float_of_bits : int64 -> float = "%ir.float_of_bits"

(* Blocks *)

external is_int : 'a -> bool = "%obj_is_int"
external tag_of : 'a -> int = "%ir.obj_tag"
external size_of : 'a -> int = "%ir.array_length"
external field_of : 'a -> int -> 'b = "%ir.obj_field"
external hash : 'a -> int = "%hash"
external hash_within : int -> int -> int -> 'a -> int = "%ir.poly_hash"

(* What Gc.Memprof says that the blocks allocated from now on are for. *)
type allocation_source = Normal | Marshal | Custom

external allocate_for : allocation_source -> unit = "%c void caml_sampler_set_source(long)"

external reraise : exn -> 'a = "%reraise"

let[@inline] allocating_for source make =
  allocate_for source;
  match make () with
  | made -> allocate_for Normal; made
  | exception e -> allocate_for Normal; reraise e

let seeded_hash seed value = hash_within 10 100 seed value
