(* Locks. With one thread, a lock that is held is held by the caller. *)

type t = bool ref

let create () = ref false
let try_lock held = (not !held) && (held := true; true)

let lock held =
  if not (try_lock held) then raise (Sys_error "Mutex.lock: Resource deadlock avoided")

let unlock held =
  if !held then held := false else raise (Sys_error "Mutex.unlock: Operation not permitted")

let protect held work =
  lock held;
  match work () with
  | result -> unlock held; result
  | exception e -> unlock held; raise e
