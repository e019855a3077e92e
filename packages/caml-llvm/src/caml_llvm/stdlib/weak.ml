module W = CamlinternalWeak

(* Cells are replaced and never changed, so slots may share them. *)
type 'a slot = Empty | Held of W.cell
type 'a t = 'a slot array

let create length : 'a t =
  if length < 0 || length > Sys.max_array_length then invalid_arg "Weak.create";
  Array.make length Empty

let length = Array.length

let check_range name slots start count =
  if start < 0 || count < 0 || start > length slots - count then invalid_arg name

let hold = function Some key -> Held (W.cell key ()) | None -> Empty

let read name slots i =
  check_range name slots i 1;
  match slots.(i) with Held cell -> W.key_of cell | Empty -> None

let set slots i value = check_range "Weak.set" slots i 1; slots.(i) <- hold value
let get slots i = read "Weak.get" slots i
let check slots i = Option.is_some (read "Weak.check" slots i)

let get_copy slots i =
  let copy value = if Obj.is_int value || Obj.tag value >= Obj.double_tag then value else Obj.dup value in
  Option.map (fun value -> Obj.obj (copy value)) (read "Weak.get_copy" slots i)

let fill slots start count value =
  check_range "Weak.fill" slots start count;
  Array.fill slots start count (hold value)

let blit source from target start count =
  check_range "Weak.blit" source from count;
  check_range "Weak.blit" target start count;
  Array.blit source from target start count

module type S = sig
  type data
  type t

  val create : int -> t
  val clear : t -> unit
  val merge : t -> data -> data
  val add : t -> data -> unit
  val remove : t -> data -> unit
  val find : t -> data -> data
  val find_opt : t -> data -> data option
  val find_all : t -> data -> data list
  val mem : t -> data -> bool
  val iter : (data -> unit) -> t -> unit
  val fold : (data -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  val count : t -> int
  val stats : t -> int * int * int * int * int * int
end

module Make (H : Hashtbl.HashedType) = struct
  type data = H.t
  type t = W.table

  let element keys : data = Obj.obj (List.hd keys)
  let is x keys = H.equal (element keys) x
  let create = W.create
  let clear = W.clear
  let add table x = W.add table (W.entry (H.hash x) [ Obj.repr x ] ())
  let remove table x = W.remove table (H.hash x) (is x)
  let find_opt table x = Option.map (fun (_, keys, _) -> element keys) (W.first table (H.hash x) (is x))
  let find table x = match find_opt table x with Some y -> y | None -> raise Not_found
  let mem table x = Option.is_some (find_opt table x)
  let merge table x = match find_opt table x with Some y -> y | None -> add table x; x

  let find_all table x =
    List.of_seq (Seq.map (fun (_, keys, _) -> element keys) (W.matching table (H.hash x) (is x)))

  let fold f (table : t) start =
    let step so_far entry =
      match W.contents entry with Some (keys, _) -> f (element keys) so_far | None -> so_far
    in
    Array.fold_left (List.fold_left step) start table.buckets

  let iter f table = fold (fun x () -> f x) table ()
  let count table = fold (fun _ n -> n + 1) table 0

  let stats (table : t) =
    let lengths = W.lengths table (fun _ -> true) in
    Array.sort compare lengths;
    let n = Array.length lengths in
    (n, count table, table.size, lengths.(0), lengths.(n / 2), lengths.(n - 1))
end
