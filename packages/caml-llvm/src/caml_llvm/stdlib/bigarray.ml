(* Numeric arrays of several dimensions. *)

include CamlinternalBigarray

let float16 = Float16
let float32 = Float32
let float64 = Float64
let complex32 = Complex32
let complex64 = Complex64
let int8_signed = Int8_signed
let int8_unsigned = Int8_unsigned
let int16_signed = Int16_signed
let int16_unsigned = Int16_unsigned
let int = Int
let int32 = Int32
let int64 = Int64
let nativeint = Nativeint
let char = Char
let c_layout = C_layout
let fortran_layout = Fortran_layout
let kind_size_in_bytes = element_size
let volume dims = Array.fold_left ( * ) 1 dims
let rank array = Array.length array.dims
let[@inline] is_fortran array = first_index array.layout = 1

let check_dims caller dims =
  if Array.length dims > 16 then invalid_arg (caller ^ ": bad number of dimensions");
  if Array.exists (fun n -> n < 0) dims then invalid_arg (caller ^ ": negative dimension")

(* An index along one axis, counted from 0. *)
let[@inline] along array axis index =
  let i = index - first_index array.layout in
  if i < 0 || i >= Array.unsafe_get array.dims axis then invalid_arg "index out of bounds";
  i

(* The [n]th axis, from the one whose index changes slowest in storage. *)
let[@inline] outer_axis array n = if is_fortran array then rank array - 1 - n else n

(* The offset of the part at [indexes] on the outermost axes, in parts of that size. *)
let part_number array indexes =
  let skipped = if is_fortran array then rank array - Array.length indexes else 0 in
  let number = ref 0 in
  for n = 0 to Array.length indexes - 1 do
    let axis = outer_axis array n in
    number := (!number * array.dims.(axis)) + along array axis indexes.(axis - skipped)
  done;
  !number

module Genarray = struct
  type nonrec ('a, 'b, 'c) t = ('a, 'b, 'c) t

  let create kind layout dims =
    check_dims "Bigarray.create" dims;
    let grow size n =
      if n > 0 && size > Sys.max_string_length / n then raise Out_of_memory else size * n
    in
    let size = Array.fold_left grow (element_size kind) dims in
    let data = CamlinternalRaw.(allocating_for Custom) (fun () -> Bytes.create size) in
    { incomparable = ignore; data; start = 0; dims = Array.copy dims; kind; layout }

  let init kind layout dims f =
    let array = create kind layout dims and first = first_index layout in
    let indexes = Array.make (rank array) first and offset = ref 0 in
    let rec sweep n =
      if n = rank array then (store array !offset (f indexes); incr offset)
      else
        for i = 0 to dims.(outer_axis array n) - 1 do
          indexes.(outer_axis array n) <- first + i;
          sweep (n + 1)
        done
    in
    sweep 0;
    array

  let num_dims = rank
  let dims array = Array.copy array.dims

  let nth_dim array n =
    if n < 0 || n >= rank array then invalid_arg "Bigarray.dim" else array.dims.(n)

  let kind array = array.kind
  let layout array = array.layout
  let size_in_bytes array = element_size array.kind * volume array.dims

  let change_layout array layout =
    let flipped = first_index layout <> first_index array.layout and last = rank array - 1 in
    let dims =
      Array.mapi (fun n size -> if flipped then array.dims.(last - n) else size) array.dims
    in
    { array with layout; dims }

  let offset caller array indexes =
    if Array.length indexes <> rank array then invalid_arg (caller ^ ": wrong number of indices");
    part_number array indexes

  let get array indexes = load array (offset "Bigarray.get" array indexes)
  let set array indexes x = store array (offset "Bigarray.set" array indexes) x

  let sub array index count =
    let axis = outer_axis array 0 and skipped = index - first_index array.layout in
    if not (CamlinternalCore.within array.dims.(axis) skipped count) then
      invalid_arg "Bigarray.sub: bad sub-array";
    let resized size = Array.mapi (fun n old -> if n = axis then size else old) array.dims in
    { array with start = array.start + volume (resized skipped); dims = resized count }

  let slice array indexes =
    let fixed = Array.length indexes in
    if fixed > rank array then invalid_arg "Bigarray.slice: too many indices";
    let dims = Array.sub array.dims (if is_fortran array then 0 else fixed) (rank array - fixed) in
    { array with start = array.start + (part_number array indexes * volume dims); dims }

  let sub_left = sub
  let sub_right = sub
  let slice_left = slice
  let slice_right = slice

  let blit source target =
    if source.dims <> target.dims then invalid_arg "Bigarray.blit: dimension mismatch";
    let size = element_size source.kind in
    Bytes.blit source.data (size * source.start) target.data (size * target.start)
      (size_in_bytes source)

  let fill array x =
    let total = size_in_bytes array and size = element_size array.kind in
    let start = size * array.start in
    let rec double filled =
      if filled < total then begin
        Bytes.blit array.data start array.data (start + filled) (min filled (total - filled));
        double (2 * filled)
      end
    in
    if total > 0 then (store array 0 x; double size)
end

(* The common length of [rows]. *)
let width caller rows =
  let size = if Array.length rows = 0 then 0 else Array.length rows.(0) in
  if Array.exists (fun row -> Array.length row <> size) rows then invalid_arg caller;
  size

module Array0 = struct
  include Genarray

  let create kind layout = create kind layout [||]
  let init kind layout x = init kind layout [||] (fun _ -> x)
  let of_value = init
  let get array = load array 0
  let set array x = store array 0 x
end

module Array1 = struct
  include Genarray

  let create kind layout size = create kind layout [| size |]
  let init kind layout size f = init kind layout [| size |] (fun at -> f at.(0))
  let dim array = Array.unsafe_get array.dims 0
  let[@inline] get array i = load array (along array 0 i)
  let[@inline] set array i x = store array (along array 0 i) x
  let unsafe_get = get
  let unsafe_set = set
  let slice array i = slice array [| i |]

  let of_array kind layout items =
    init kind layout (Array.length items) (fun i -> items.(i - first_index layout))
end

module Array2 = struct
  include Genarray

  let create kind layout rows columns = create kind layout [| rows; columns |]

  let init kind layout rows columns f =
    init kind layout [| rows; columns |] (fun at -> f at.(0) at.(1))

  let dim1 array = Array.unsafe_get array.dims 0
  let dim2 array = Array.unsafe_get array.dims 1

  let[@inline] offset array i j =
    let i = along array 0 i and j = along array 1 j in
    if is_fortran array then (j * dim1 array) + i else (i * dim2 array) + j

  let[@inline] get array i j = load array (offset array i j)
  let[@inline] set array i j x = store array (offset array i j) x
  let unsafe_get = get
  let unsafe_set = set
  let slice_left array i = slice array [| i |]
  let slice_right = slice_left

  let of_array kind layout rows =
    let columns = width "Bigarray.Array2.of_array: non-rectangular data" rows in
    let first = first_index layout in
    init kind layout (Array.length rows) columns (fun i j -> rows.(i - first).(j - first))
end

module Array3 = struct
  include Genarray

  let create kind layout l m n = create kind layout [| l; m; n |]
  let init kind layout l m n f = init kind layout [| l; m; n |] (fun at -> f at.(0) at.(1) at.(2))
  let dim1 array = Array.unsafe_get array.dims 0
  let dim2 array = Array.unsafe_get array.dims 1
  let dim3 array = Array.unsafe_get array.dims 2

  let[@inline] offset array i j k =
    let i = along array 0 i and j = along array 1 j and k = along array 2 k in
    if is_fortran array then (((k * dim2 array) + j) * dim1 array) + i
    else (((i * dim2 array) + j) * dim3 array) + k

  let[@inline] get array i j k = load array (offset array i j k)
  let[@inline] set array i j k x = store array (offset array i j k) x
  let unsafe_get = get
  let unsafe_set = set
  let slice_left_1 array i j = slice array [| i; j |]
  let slice_left_2 array i = slice array [| i |]
  let slice_right_1 = slice_left_1
  let slice_right_2 = slice_left_2

  let of_array kind layout planes =
    let caller = "Bigarray.Array3.of_array: non-cubic data" and first = first_index layout in
    let m = width caller planes and n = width caller (Array.concat (Array.to_list planes)) in
    init kind layout (Array.length planes) m n (fun i j k ->
        planes.(i - first).(j - first).(k - first))
end

(* Changing the number of dimensions *)

let with_rank wanted array =
  if rank array = wanted then array
  else invalid_arg ("Bigarray.array" ^ string_of_int wanted ^ "_of_genarray")

let array0_of_genarray array = with_rank 0 array
let array1_of_genarray array = with_rank 1 array
let array2_of_genarray array = with_rank 2 array
let array3_of_genarray array = with_rank 3 array
let genarray_of_array0 = Fun.id
let genarray_of_array1 = Fun.id
let genarray_of_array2 = Fun.id
let genarray_of_array3 = Fun.id

let reshape array dims =
  check_dims "Bigarray.reshape" dims;
  if volume dims <> volume array.dims then invalid_arg "Bigarray.reshape: size mismatch";
  { array with dims = Array.copy dims }

let reshape_0 array = reshape array [||]
let reshape_1 array n = reshape array [| n |]
let reshape_2 array m n = reshape array [| m; n |]
let reshape_3 array l m n = reshape array [| l; m; n |]
