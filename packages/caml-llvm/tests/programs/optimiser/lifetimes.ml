(* Top-level values stay alive to the end, even if nothing reads them again. *)
module Seen = Weak.Make (struct type t = string let equal = String.equal let hash = Hashtbl.hash end)
let seen = Seen.create 4
let held = ref ""
let pair = String.make 2 'a', 0
let watched = Bytes.make 3 'b'
let[@inline never] start () =
  held := String.make 2 'c';
  List.iter (Seen.add seen) [!held; fst pair];
  Gc.finalise (fun _ -> print_endline "finalised") watched
let rec wipe_stack n = if n = 0 then 0 else 1 + Sys.opaque_identity (wipe_stack (n - 1))
let () =
  start ();
  ignore (wipe_stack 1000);
  for _ = 1 to 3 do Gc.full_major () done;
  print_int (Seen.count seen)
