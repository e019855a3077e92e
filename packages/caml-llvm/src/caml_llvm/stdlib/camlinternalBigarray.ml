(* Bigarray's storage: a view, with a shape, of bytes that other views may share. *)

open Stdlib

type float16_elt = Float16_elt
type float32_elt = Float32_elt
type float64_elt = Float64_elt
type int8_signed_elt = Int8_signed_elt
type int8_unsigned_elt = Int8_unsigned_elt
type int16_signed_elt = Int16_signed_elt
type int16_unsigned_elt = Int16_unsigned_elt
type int32_elt = Int32_elt
type int64_elt = Int64_elt
type int_elt = Int_elt
type nativeint_elt = Nativeint_elt
type complex32_elt = Complex32_elt
type complex64_elt = Complex64_elt

type ('a, 'b) kind =
  | Float32 : (float, float32_elt) kind
  | Float64 : (float, float64_elt) kind
  | Int8_signed : (int, int8_signed_elt) kind
  | Int8_unsigned : (int, int8_unsigned_elt) kind
  | Int16_signed : (int, int16_signed_elt) kind
  | Int16_unsigned : (int, int16_unsigned_elt) kind
  | Int32 : (int32, int32_elt) kind
  | Int64 : (int64, int64_elt) kind
  | Int : (int, int_elt) kind
  | Nativeint : (nativeint, nativeint_elt) kind
  | Complex32 : (Complex.t, complex32_elt) kind
  | Complex64 : (Complex.t, complex64_elt) kind
  | Char : (char, int8_unsigned_elt) kind
  | Float16 : (float, float16_elt) kind

type c_layout = C_layout_typ
type fortran_layout = Fortran_layout_typ

type 'a layout =
  | C_layout : c_layout layout
  | Fortran_layout : fortran_layout layout

type ('a, 'b, 'c) t = {
  (* Being a function and first, this makes the runtime's comparison fail rather than go by
     shared storage. Where the type is known, [compare] and [equal] below are called instead. *)
  incomparable : unit -> unit;
  data : bytes;
  start : int;  (* Counted in elements. *)
  dims : int array;
  kind : ('a, 'b) kind;
  layout : 'c layout;
}

let element_size : type a b. (a, b) kind -> int = function
  | Int8_signed | Int8_unsigned | Char -> 1
  | Int16_signed | Int16_unsigned | Float16 -> 2
  | Int32 | Float32 -> 4
  | Int64 | Int | Nativeint | Float64 | Complex32 -> 8
  | Complex64 -> 16

let[@inline] first_index : type c. c layout -> int = function C_layout -> 0 | Fortran_layout -> 1

(* Half precision *)

let of_half bits =
  let exponent = (bits lsr 10) land 31 and fraction = bits land 1023 in
  let size =
    if exponent = 31 then if fraction = 0 then infinity else nan
    else if exponent = 0 then ldexp (float fraction) (-24)
    else ldexp (float (1024 + fraction)) (exponent - 25)
  in
  if bits land 0x8000 = 0 then size else -.size

(* Rounds twice, through single precision, as OCaml does. *)
let to_half x =
  let size = abs_float (Int32.float_of_bits (Int32.bits_of_float x)) in
  let exponent = max (-13) (snd (frexp size)) in
  let nearest_even y = truncate (y +. 0x1p52 -. 0x1p52) in
  (if CamlinternalFloat.is_negative x then 0x8000 else 0)
  lor
  if x <> x then 0x7E00
  else if size >= 65520. then 0x7C00
  else if size = 0. then 0
  else ((exponent + 13) lsl 10) + nearest_even (ldexp size (11 - exponent))

(* Elements, by their place in the storage *)

let[@inline] single data i = Int32.float_of_bits (Bytes.get_int32_le data (4 * i))
let[@inline] double data i = Int64.float_of_bits (Bytes.get_int64_le data (8 * i))
let[@inline] set_single data i x = Bytes.set_int32_le data (4 * i) (Int32.bits_of_float x)
let[@inline] set_double data i x = Bytes.set_int64_le data (8 * i) (Int64.bits_of_float x)

let[@inline never] load_any : type a b c. (a, b, c) t -> int -> a =
 fun { kind; data; start; _ } offset ->
  let i = start + offset in
  match kind with
  | Float16 -> of_half (Bytes.get_uint16_le data (2 * i))
  | Float32 -> single data i
  | Float64 -> double data i
  | Int8_signed -> Bytes.get_int8 data i
  | Int8_unsigned -> Bytes.get_uint8 data i
  | Int16_signed -> Bytes.get_int16_le data (2 * i)
  | Int16_unsigned -> Bytes.get_uint16_le data (2 * i)
  | Int32 -> Bytes.get_int32_le data (4 * i)
  | Int64 -> Bytes.get_int64_le data (8 * i)
  | Int -> Int64.to_int (Bytes.get_int64_le data (8 * i))
  | Nativeint -> Int64.to_nativeint (Bytes.get_int64_le data (8 * i))
  | Complex32 -> { re = single data (2 * i); im = single data ((2 * i) + 1) }
  | Complex64 -> { re = double data (2 * i); im = double data ((2 * i) + 1) }
  | Char -> Bytes.get data i

let[@inline never] store_any : type a b c. (a, b, c) t -> int -> a -> unit =
 fun { kind; data; start; _ } offset x ->
  let i = start + offset in
  match kind with
  | Float16 -> Bytes.set_int16_le data (2 * i) (to_half x)
  | Float32 -> set_single data i x
  | Float64 -> set_double data i x
  | Int8_signed -> Bytes.set_int8 data i x
  | Int8_unsigned -> Bytes.set_int8 data i x
  | Int16_signed -> Bytes.set_int16_le data (2 * i) x
  | Int16_unsigned -> Bytes.set_int16_le data (2 * i) x
  | Int32 -> Bytes.set_int32_le data (4 * i) x
  | Int64 -> Bytes.set_int64_le data (8 * i) x
  | Int -> Bytes.set_int64_le data (8 * i) (Int64.of_int x)
  | Nativeint -> Bytes.set_int64_le data (8 * i) (Int64.of_nativeint x)
  | Complex32 -> set_single data (2 * i) x.re; set_single data ((2 * i) + 1) x.im
  | Complex64 -> set_double data (2 * i) x.re; set_double data ((2 * i) + 1) x.im
  | Char -> Bytes.set data i x

(* The two commonest kinds are handled in line. The caller has checked the offset. *)

let[@inline] load (type a b c) (array : (a, b, c) t) offset : a =
  let[@inline] bits () = CamlinternalRaw.bytes_word array.data (8 * (array.start + offset)) in
  match array.kind with
  | Float64 -> Int64.float_of_bits (bits ())
  | Int -> Int64.to_int (bits ())
  | _ -> load_any array offset

let[@inline] store (type a b c) (array : (a, b, c) t) offset (x : a) =
  let[@inline] put bits =
    CamlinternalRaw.bytes_put_word array.data (8 * (array.start + offset)) bits
  in
  match array.kind with
  | Float64 -> put (Int64.bits_of_float x)
  | Int -> put (Int64.of_int x)
  | _ -> store_any array offset x

(* The order is by rank, highest first, then by dimensions, then by elements. *)
let[@inline] order differ a b =
  let size = Array.fold_left ( * ) 1 a.dims in
  let rec from i =
    if i = size then 0 else match differ (load a i) (load b i) with 0 -> from (i + 1) | n -> n
  in
  match compare (Array.length b.dims, a.dims) (Array.length a.dims, b.dims) with
  | 0 -> from 0
  | n -> n

let equal a b = order (fun x y -> if x = y then 0 else 1) a b = 0
let compare a b = if a == b then 0 else order compare a b

(* For channels: the storage of a row of bytes, and where a part of the row starts in it. *)
let byte_range caller array start count =
  let array : _ t = CamlinternalRaw.cast array in
  if not (CamlinternalCore.within array.dims.(0) start count) then invalid_arg caller;
  (array.data, array.start + start)
