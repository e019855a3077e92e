(* The `%caml_bigstring_*` primitives: wide reads and writes in a bigarray of bytes. *)

open Stdlib
open CamlinternalBigarray

let[@inline] place array i width =
  if i < 0 || i > array.dims.(0) - width then invalid_arg "index out of bounds";
  array.start + i

let get16 array i = Bytes.get_uint16_ne array.data (place array i 2)
let get32 array i = Bytes.get_int32_ne array.data (place array i 4)
let get64 array i = Bytes.get_int64_ne array.data (place array i 8)
let set16 array i x = Bytes.set_uint16_ne array.data (place array i 2) x
let set32 array i x = Bytes.set_int32_ne array.data (place array i 4) x
let set64 array i x = Bytes.set_int64_ne array.data (place array i 8) x
