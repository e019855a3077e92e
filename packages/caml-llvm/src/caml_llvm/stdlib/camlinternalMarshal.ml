(* Values as bytes, in OCaml's own format: a heading, and then the value from the top down. A
   block that comes again is written as how many blocks ago it first came. *)

open CamlinternalCore
open CamlinternalRaw
module Buffer = CamlinternalBuffer
module Visited = CamlinternalVisited

type any = Visited.any

external new_block : int -> int -> any = "%ir.obj_block"
external set_field : any -> int -> any -> unit = "%ir.obj_set_field"
external byte_at_address : int -> int = "%ir.peek8"
external fresh_id : unit -> int = "%ir.fresh_id"
external to_int32 : int64 -> int32 = "%int64_to_int32"
external to_nativeint : int64 -> nativeint = "%int64_to_nativeint"
external unbox : any -> int64 = "%identity"
external swap : int64 -> int64 = "%bswap_int64"

let magic = 0x8495A6BE
let heading_size = 20

(* Writing *)

let add_word out size n =
  for place = size - 1 downto 0 do
    Buffer.add_char out (to_char (of_word (word_right n (8 * place)) land 255))
  done

let add_coded out code size n =
  Buffer.add_char out (to_char code);
  add_word out size (word n)

let[@inline] fits bits n = n >= -1 lsl (bits - 1) && n < 1 lsl (bits - 1)

let encode ~sharing ~narrow value =
  let out = Buffer.create 256 and visited = Visited.create () in
  let blocks = ref 0 and words32 = ref 0 and words64 = ref 0 in
  let put = add_coded out and add_float x = add_word out 8 (swap (bits_of_float x)) in
  let count size32 size64 =
    incr blocks;
    words32 := !words32 + 1 + size32;
    words64 := !words64 + 1 + size64
  in
  let integer n =
    if n lsr 6 = 0 then put (0x40 + n) 0 0
    else if fits 8 n then put 0 1 n
    else if fits 16 n then put 1 2 n
    else if fits 31 n then put 2 4 n
    else if narrow then failwith "output_value: integer cannot be read back on 32-bit platform"
    else put 3 8 n
  in
  (* The kind of a boxed integer is the second byte of its header. *)
  let boxed_integer value =
    let kind = byte_at_address ((2 * of_word (Visited.half_address value)) - 7) in
    let n = unbox value in
    let short = kind = 1 || (kind = 3 && n >= -0x8000_0000L && n < 0x8000_0000L) in
    Buffer.add_string out
      (match kind with 1 -> "\025_i\000" | 2 -> "\025_j\000" | _ -> "\025_n\000");
    if kind = 3 then put (if short then 1 else 2) 0 0;
    add_word out (if short then 4 else 8) n;
    count (if kind = 2 then 3 else 2) 2
  in
  let block_heading tag size =
    if tag < 16 && size < 8 then put (0x80 + tag + (size lsl 4)) 0 0
    else if size < 1 lsl 22 then put 8 4 ((size lsl 10) + 0x300 + tag)
    else put 0x13 8 ((size lsl 10) + 0x300 + tag)
  in
  let rec write (value : any) =
    let tag = tag_of value in
    if is_int value then integer (cast value)
    else if tag = 253 then begin
      (* Floats have no identity here: a new block takes up this one's number. *)
      if sharing then ignore (Visited.visit visited (new_block 0 1));
      put 0x0C 0 0;
      add_float (cast value);
      count 2 1
    end
    else if (tag < 251 || tag = 254) && size_of value = 0 then block_heading (tag mod 254) 0
    else
      match if sharing then Visited.visit visited value else -1 with
      | -1 -> write_new tag value
      | number ->
          let ago = !blocks - number in
          if ago < 256 then put 4 1 ago else if ago < 65536 then put 5 2 ago else put 6 4 ago
  and write_new tag value =
    match tag with
    | 247 -> invalid_arg "output_value: functional value"
    | 245 | 251 -> invalid_arg "output_value: abstract value (Abstract)"
    | 252 ->
        let size = string_length (cast value) in
        if size < 32 then put (0x20 + size) 0 0
        else if size < 256 then put 9 1 size
        else if size < 1 lsl 32 then put 0x0A 4 size
        else put 0x15 8 size;
        Buffer.add_string out (cast value);
        count ((size / 4) + 1) ((size / 8) + 1)
    | 254 ->
        let size = size_of value in
        if size < 256 then put 0x0E 1 size else put 7 4 size;
        for i = 0 to size - 1 do
          add_float (array_at (cast value : float array) i)
        done;
        count (2 * size) size
    | 255 -> boxed_integer value
    | _ ->
        let size = size_of value in
        block_heading tag size;
        count size size;
        for i = 0 to size - 2 do
          write (field_of value i)
        done;
        write (field_of value (size - 1))
  in
  ignore (Buffer.claim out heading_size);
  write value;
  let size = out.used in
  if size lor !words32 >= 1 lsl 32 then failwith "output_value: object too big";
  out.used <- 0;
  let field n = add_word out 4 (word n) in
  field magic;
  field (size - heading_size);
  field (if sharing then !blocks else 0);
  field !words32;
  field !words64;
  out.used <- size;
  Buffer.contents out

(* Reading *)

let word_at data start size =
  let n = ref 0L in
  for i = start to start + size - 1 do
    n := word_left !n 8 |% word (int_of_char (bytes_at data i))
  done;
  !n

(* The length of what follows the heading at [start]. *)
let body_size caller data start =
  if word_at data start 4 <> word magic then failwith (caller ^ ": bad object");
  of_word (word_at data (start + 4) 4)

(* Decodes what lies from [start] to [stop], in which [count] blocks may be shared. *)
let decode data start stop count : any =
  let next = ref start and seen = ref 0 in
  let ill_formed () = failwith "input_value: ill-formed message" in
  let room size = if size < 0 || size > stop - !next then ill_formed () in
  let take size = room size; next := !next + size; !next - size in
  let raw size = word_at data (take size) size in
  let unsigned size = of_word (raw size) in
  let signed size = let spare = max 0 (63 - (8 * size)) in (unsigned size lsl spare) asr spare in
  let blocks : any array = room count; array_of_zeros count 0 in
  let noted (value : any) =
    if !seen < count then Visited.set_block_at blocks !seen value;
    incr seen;
    value
  in
  let real little = float_of_bits (if little then swap (raw 8) else raw 8) in
  let text size = noted (cast (bytes_slice data (take size) size)) in
  let reals little size =
    room size;
    let items : float array = float_array_create size in
    for i = 0 to size - 1 do
      array_put items i (real little)
    done;
    noted (cast items)
  in
  let leaf code : any =
    match code with
    | 0 | 1 | 2 | 3 -> cast (signed (1 lsl code))
    | 4 | 5 | 6 ->
        let number = !seen - unsigned (1 lsl (code - 4)) in
        if number < 0 || number >= min !seen count then ill_formed ()
        else Visited.block_at blocks number
    | 9 -> text (unsigned 1)
    | 0x0A -> text (unsigned 4)
    | 0x15 -> text (unsigned 8)
    | 0x0B | 0x0C -> noted (cast (real (code = 0x0C)))
    | 0x0D | 0x0E -> reals (code = 0x0E) (unsigned 1)
    | 0x0F | 7 -> reals (code = 7) (unsigned 4)
    | 0x19 -> (
        match freeze (bytes_slice data (take 3) 3) with
        | "_i\000" -> noted (cast (to_int32 (raw 4)))
        | "_j\000" -> noted (cast (raw 8))
        | "_n\000" ->
            noted (cast (to_nativeint (if unsigned 1 = 1 then word (signed 4) else raw 8)))
        | _ -> failwith "input_value: unknown custom block identifier")
    | _ when code >= 0x40 -> cast (code - 0x40)
    | _ when code >= 0x20 -> text (code - 0x20)
    | _ -> ill_formed ()
  in
  (* Filling in a parent's field makes the last field of each block a tail call. *)
  let rec read parent index =
    match unsigned 1 with
    | (8 | 0x13) as code ->
        let heading = unsigned (if code = 8 then 4 else 8) in
        read_block parent index (heading land 255) (heading lsr 10)
    | code when code >= 0x80 -> read_block parent index (code land 15) ((code lsr 4) land 7)
    | code -> set_field parent index (leaf code)
  and read_block parent index tag size =
    room size;
    if tag >= 251 || tag = 247 then ill_formed ();
    let block = new_block tag size in
    set_field parent index block;
    if size > 0 then begin
      ignore (noted block);
      for i = 0 to size - 2 do
        read block i
      done;
      (* An object or an exception's constructor is a new one, and needs an identity of its own. *)
      if tag = 248 && size >= 2 then begin
        read block (size - 1);
        if field_of block 1 >= 0 then set_field block 1 (cast (fresh_id ()))
      end
      else read block (size - 1)
    end
  in
  let root = new_block 0 1 in
  allocating_for Marshal (fun () -> read root 0);
  field_of root 0

let shared_count data start = of_word (word_at data (start + 8) 4)

let input channel =
  let read size =
    let data = bytes_create size in
    (try CamlinternalInput.take_exactly channel data 0 size
     with End_of_file -> failwith "input_value: truncated object");
    data
  in
  if not (CamlinternalInput.has_more channel) then raise End_of_file;
  let heading = read heading_size in
  let size = body_size "input_value" heading 0 in
  cast (decode (read size) 0 size (shared_count heading 0))
