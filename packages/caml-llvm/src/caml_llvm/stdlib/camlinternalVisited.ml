(* The blocks that a walk over a value has met, numbered in order and found by address. *)

open CamlinternalCore
open CamlinternalRaw

external half_address : 'a -> int64 = "%ir.word_of_int"
external statistic : int -> int = "%c long caml_gc_statistic(long)"
external block_at : 'a array -> int -> 'a = "%ir.value_array_get"
external set_block_at : 'a array -> int -> 'a -> unit = "%ir.value_array_set"

type any

type t = {
  mutable blocks : any array;
  mutable count : int;
  mutable numbers : int array;  (* Open addressing, with -1 in a free slot. *)
  mutable epoch : int;
}

(* Only a minor collection moves blocks. *)
let minor_collections () = statistic 2
let create () = { blocks = array_of_zeros 8 0; count = 0; numbers = array_make 16 (-1); epoch = -1 }

let slot_for visited block =
  let mask = array_length visited.numbers - 1 in
  let rec probe slot =
    let number = array_at visited.numbers slot in
    if number < 0 || block_at visited.blocks number == block then slot
    else probe ((slot + 1) land mask)
  in
  probe (of_word (word_right (half_address block *% 0x9E3779B97F4A7C15L) 24) land mask)

let reindex visited =
  for slot = 0 to array_length visited.numbers - 1 do
    array_put visited.numbers slot (-1)
  done;
  for number = 0 to visited.count - 1 do
    array_put visited.numbers (slot_for visited (block_at visited.blocks number)) number
  done;
  visited.epoch <- minor_collections ()

(* The number of a block that was met before. A new one gets the next number, and gives -1. *)
let visit visited (block : any) =
  let count = visited.count in
  if count = array_length visited.blocks then begin
    let blocks = array_of_zeros (2 * count) 0 in
    array_blit visited.blocks 0 blocks 0 count;
    visited.blocks <- blocks;
    visited.numbers <- array_make (4 * count) (-1);
    visited.epoch <- -1
  end;
  if visited.epoch <> minor_collections () then reindex visited;
  let slot = slot_for visited block in
  let number = array_at visited.numbers slot in
  if number < 0 then begin
    set_block_at visited.blocks count block;
    array_put visited.numbers slot count;
    visited.count <- count + 1
  end;
  number
