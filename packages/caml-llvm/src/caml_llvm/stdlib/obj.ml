(* Values without their types. *)

type t
type raw_data = nativeint

external repr : 'a -> t = "%identity"
external obj : t -> 'a = "%identity"
external magic : 'a -> 'b = "%identity"
external is_int : t -> bool = "%obj_is_int"
external tag : t -> int = "%ir.obj_tag"
external word_count : t -> int = "%ir.array_length"
external field : t -> int -> t = "%ir.any_array_get"
external set_field : t -> int -> t -> unit = "%ir.any_array_set"
external double_field : t -> int -> float = "%ir.float_array_get"
external set_double_field : t -> int -> float -> unit = "%ir.float_array_set"
external block : int -> int -> t = "%ir.obj_block"
external dup : t -> t = "%ir.obj_dup"
external set_tag : t -> int -> unit = "%ir.set_tag"

let first_non_constant_constructor_tag = 0
let last_non_constant_constructor_tag = 243
let forcing_tag = 244
let cont_tag = 245
let lazy_tag = 246
let closure_tag = 247
let object_tag = 248
let infix_tag = 249
let forward_tag = 250
let no_scan_tag = 251
let abstract_tag = 251
let string_tag = 252
let double_tag = 253
let double_array_tag = 254
let custom_tag = 255
let int_tag = 1000
let out_of_heap_tag = 1001
let unaligned_tag = 1002
let is_block value = not (is_int value)

(* In words, as OCaml would lay the value out. *)
let size value =
  let tag = tag value in
  if tag = string_tag then (CamlinternalRaw.string_length (obj value) / 8) + 1
  else if tag = double_tag then 1
  else if tag = custom_tag then 2
  else word_count value

let new_block tag size =
  (* There is only one empty block, and its tag is 0. *)
  if tag = custom_tag || (tag = closure_tag && size < 2) || (tag <> 0 && size = 0) then
    invalid_arg "Obj.new_block";
  if tag = string_tag then repr (CamlinternalRaw.bytes_create ((8 * size) - 1)) else block tag size

let with_tag tag value =
  if size value = 0 then new_block tag 0
  else begin
    let twin = dup value in
    set_tag twin tag;
    twin
  end

(* Floats have no identity here, so each counts as a block of its own. *)
let reachable_words root =
  let visited = CamlinternalVisited.create () in
  let rec add total value =
    if is_int value || size value = 0 then total
    else if tag value <> double_tag && CamlinternalVisited.visit visited (obj value) >= 0 then total
    else if tag value >= no_scan_tag then total + 1 + size value
    else add_fields (total + 1 + size value) value (if tag value = closure_tag then 1 else 0)
  and add_fields total block i =
    if i >= size block then total
    else if i = size block - 1 then add total (field block i)
    else add_fields (add total (field block i)) block (i + 1)
  in
  add 0 root

module Extension_constructor = struct
  type t = extension_constructor

  let is_constructor value = tag value = object_tag && tag (field value 0) = string_tag

  let of_val x : t =
    let value = repr x in
    if is_constructor value then obj value
    else if tag value < no_scan_tag && size value > 0 && is_constructor (field value 0) then
      obj (field value 0)
    else invalid_arg "Obj.extension_constructor"

  let name (constructor : t) : string = obj (field (repr constructor) 0)
  let id (constructor : t) : int = obj (field (repr constructor) 1)
end
