(* First in, first out. *)

type 'a link = End | Link of { item : 'a; mutable later : 'a link }

type 'a t = {
  mutable count : int;
  mutable oldest : 'a link;
  mutable newest : 'a link;
  mutable watched : bool;  (* A traversal may still follow links that have left the queue. *)
}

exception Empty

let create () = { count = 0; oldest = End; newest = End; watched = false }
let length queue = queue.count
let is_empty queue = queue.count = 0

let clear queue =
  queue.count <- 0;
  queue.oldest <- End;
  queue.newest <- End

let[@inline] attach queue first last count =
  (match queue.newest with End -> queue.oldest <- first | Link tail -> tail.later <- first);
  queue.newest <- last;
  queue.count <- queue.count + count

let add item queue =
  let link = Link { item; later = End } in
  attach queue link link 1

let transfer source target =
  if source.count > 0 then begin
    attach target source.oldest source.newest source.count;
    target.watched <- target.watched || source.watched;
    clear source
  end

let peek queue = match queue.oldest with Link head -> head.item | End -> raise Empty
let peek_opt queue = match queue.oldest with Link head -> Some head.item | End -> None

(* A link that has left is cut off, or the collector, which takes old blocks to be alive, would
   keep all that is added after it. *)
let[@inline] take queue =
  match queue.oldest with
  | End -> raise Empty
  | Link head ->
      queue.count <- queue.count - 1;
      queue.oldest <- head.later;
      if queue.count = 0 then queue.newest <- End else if not queue.watched then head.later <- End;
      head.item

let take_opt queue = if queue.count = 0 then None else Some (take queue)
let drop queue = ignore (take queue)
let push = add
let pop = take
let top = peek

let fold f start queue =
  let rec from total = function End -> total | Link { item; later } -> from (f total item) later in
  let was_watched = queue.watched in
  queue.watched <- true;
  let total = from start queue.oldest in
  queue.watched <- was_watched;
  total

let iter f queue = fold (fun () item -> f item) () queue
let copy queue = fold (fun twin item -> add item twin; twin) (create ()) queue

let to_seq queue =
  let rec from link () =
    match link with End -> Seq.Nil | Link { item; later } -> Seq.Cons (item, from later)
  in
  queue.watched <- true;
  from queue.oldest

let add_seq queue sequence = Seq.iter (fun item -> add item queue) sequence
let of_seq sequence = Seq.fold_left (fun queue item -> add item queue; queue) (create ()) sequence
