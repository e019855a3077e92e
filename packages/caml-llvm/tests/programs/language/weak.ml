module Words = Weak.Make (String)
module Notes = Ephemeron.K2.Make (String) (String)

let word n = "w" ^ string_of_int n
let kept = List.init 20 word
let slots = Weak.create 200
let words = Words.create 4
let notes = Notes.create 4

let[@inline never] fill () =
  for i = 0 to 199 do
    let w = if i < 20 then List.nth kept i else word i in
    Weak.set slots i (Some w);
    Words.add words w;
    (* The data mentions its own key, which must not keep it alive. *)
    Notes.add notes (List.hd kept, w) [ w; word (-i) ]
  done

(* A few dead values may still be seen from the stack. *)
let about_twenty n = n >= 20 && n < 30

let () =
  fill ();
  Gc.full_major ();
  let alive = List.length (List.filter (Weak.check slots) (List.init 200 Fun.id)) in
  Printf.printf "%b %b %b\n" (about_twenty alive) (about_twenty (Words.count words))
    (about_twenty (Notes.stats_alive notes).num_bindings);
  Printf.printf "%b %s %s\n" (Words.merge words (word 3) == List.nth kept 3)
    (Option.get (Weak.get slots 19))
    (String.concat "," (Notes.find notes (word 0, word 7)));
  ignore (Sys.opaque_identity kept)
