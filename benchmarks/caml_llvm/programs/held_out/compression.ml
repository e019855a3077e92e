(* LZW, then Huffman coding of its output, and both undone. *)
type tree = Leaf of int | Fork of tree * tree
module Forest = Set.Make (struct
    type t = int * int * tree
    let compare (weight, id, _) (weight', id', _) = compare (weight, id) (weight', id')
  end)

let text length salt =
  let words = [| "the "; "tide "; "turns "; "and "; "returns "; "to "; "sand, "; "again. " |] in
  let out = Buffer.create length and state = ref salt in
  while Buffer.length out < length do
    state := (!state * 48271 + 11) mod 2147483647;
    Buffer.add_string out words.(!state / 8 mod 8)
  done;
  Buffer.contents out

let lzw source =
  let table = Hashtbl.create 4096 and codes = ref [] in
  let extend prefix c =
    match Hashtbl.find_opt table (prefix, c) with
    | Some code -> code
    | None ->
      codes := prefix :: !codes;
      if Hashtbl.length table < 3840 then Hashtbl.add table (prefix, c) (256 + Hashtbl.length table);
      Char.code c
  in
  let last = String.fold_left extend (Char.code source.[0]) (String.sub source 1 (String.length source - 1)) in
  List.rev (last :: !codes)

let unlzw codes =
  let phrases = Array.init 4096 (fun i -> if i < 256 then String.make 1 (Char.chr i) else "") in
  let out = Buffer.create 1024 and next = ref 256 in
  let step previous code =
    let phrase = if code < !next then phrases.(code) else previous ^ String.sub previous 0 1 in
    if previous <> "" && !next < 4096 then (phrases.(!next) <- previous ^ String.sub phrase 0 1; incr next);
    Buffer.add_string out phrase;
    phrase
  in
  ignore (List.fold_left step "" codes);
  Buffer.contents out

let huffman symbols =
  let counts = Array.make 4096 0 in
  List.iter (fun s -> counts.(s) <- counts.(s) + 1) symbols;
  let rec join forest =
    let ((weight, id, tree) as least) = Forest.min_elt forest in
    let forest = Forest.remove least forest in
    match Forest.min_elt_opt forest with
    | None -> tree
    | Some ((weight', _, tree') as second) ->
      join (Forest.add (weight + weight', id, Fork (tree, tree')) (Forest.remove second forest))
  in
  Array.to_seqi counts
  |> Seq.filter_map (fun (s, count) -> if count > 0 then Some (count, s, Leaf s) else None)
  |> Forest.of_seq |> join

let encode tree symbols =
  let paths = Array.make 4096 "" in
  let rec label path = function
    | Leaf s -> paths.(s) <- path
    | Fork (zero, one) -> label (path ^ "0") zero; label (path ^ "1") one
  in
  label "" tree;
  String.concat "" (List.map (Array.get paths) symbols)

let decode tree bits =
  let rec go i node found =
    match node with
    | Leaf s -> if i = String.length bits then List.rev (s :: found) else go i tree (s :: found)
    | Fork (zero, one) -> go (i + 1) (if bits.[i] = '0' then zero else one) found
  in
  go 0 tree []

let () =
  for round = 1 to int_of_string Sys.argv.(1) do
    let source = text 200_000 round in
    let codes = lzw source in
    let tree = huffman codes in
    let bits = encode tree codes in
    Printf.printf "%d %b\n" (String.length bits) (unlzw (decode tree bits) = source)
  done
