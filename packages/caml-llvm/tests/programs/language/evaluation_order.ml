(* The order in which operands run. OCaml leaves much of it open, but programs depend on it. *)
let say = Printf.printf
let t n = say "%d " n; n
let nl () = print_newline ()
type r = { a : int; mutable b : int; c : int }
type fr = { x : float; y : float }
exception E of int * int
let f3 a b c = a + b + c
let () =
  ignore { c = t 1; a = t 2; b = t 3 }; nl ();
  ignore { (ignore (t 0); { a = 1; b = 2; c = 3 }) with c = t 1; a = t 2 }; nl ();
  ignore { y = float (t 1); x = float (t 2) }; nl ();
  ignore [| t 1; t 2; t 3 |]; ignore [ t 1; t 2 ]; ignore (`A (t 1, t 2)); ignore (E (t 1, t 2)); nl ();
  ignore ((ignore (t 0); f3) (t 1) (t 2) (t 3)); nl ();
  ignore ((ignore (t 0); Sys.opaque_identity f3) (t 1) (t 2) (t 3)); nl ();
  ignore (t 1 |> f3 (t 2) (t 3)); ignore (f3 (t 1) (t 2) @@ t 3); nl ();
  let g a = ignore (t 9); fun b -> a + b in
  ignore (g (t 1) (t 2)); ignore ((g (t 1)) (t 2)); ignore (t 2 |> g (t 1)); nl ();
  let h = Sys.opaque_identity g in
  ignore (h (t 1) (t 2)); ignore ((h (t 1)) (t 2)); ignore (t 2 |> h (t 1)); ignore (h (t 1) @@ t 2); nl ();
  let arr = [| 1; 2 |] in
  (ignore (t 0); arr).(t 1) <- t 2; (ignore (t 0); { a = 1; b = 2; c = 3 }).b <- t 1; (ignore (t 0); ref 1) := t 1; nl ();
  ignore (t 1 / t 2); ignore (t 1 mod t 2); ignore (t 1 lsl t 2); ignore (t 1 < t 2); ignore (compare (t 1) (t 2)); ignore (max (t 1) (t 2)); nl ();
  ignore (compare [t 1] [t 2]); ignore (float (t 1) +. float (t 2)); ignore (Int64.div (Int64.of_int (t 1)) (Int64.of_int (t 2))); ignore ((ignore (t 0); "ab").[t 1]); nl ();
  for _ = t 1 to t 2 do () done; nl ();
  let o = object method m a b = a + b method k = ignore (t 7); fun a -> a + 1 end in
  ignore ((ignore (t 0); o)#m (t 1) (t 2)); ignore (o#k (t 1)); nl ();
  let l ~a ~b ?(c = t 5) ?(d = t 6) () = a + b + c + d in
  ignore (l ~b:(t 1) ~a:(t 2) ()); ignore (l ~d:(t 1) ~b:(t 2) ~a:(t 3) ()); nl ();
  let ( let* ) x f = f x and ( and* ) a b = ignore (t 8); (a, b) in
  ignore (let* a = t 1 and* b = t 2 and* c = t 3 in a + b + c); nl ();
  let rec u = t 1 :: v and w = t 2 and v = t 3 :: u in ignore (u, w); nl ();
  let (a, b), c = (t 1, t 2), t 3 in ignore (a + b + c); nl ();
  let a, b = if t 0 = 0 then t 1, t 2 else t 3, t 4 in ignore (a + b); nl ();
  let (a, b) as p = t 1, t 2 in ignore (a, b, p); nl ();
  let (), x = ignore (t 1), t 2 in ignore x; nl ();
  (match (t 1, t 2), t 3 with (_, _), _ -> ()); nl ();
  (match (t 1, t 2 : int * int) with 1, _ -> () | _ -> ()); nl ();
  (match t 1, t 2 with p -> ignore p); nl ();
  ignore (object val a = t 1 val b = t 2 method c = {< a = t 3; b = t 4 >} initializer ignore (t 5) end)#c; nl ();
  let module F (A : sig end) (B : sig end) = struct let _ = t 3 end in
  let module _ = F (struct let _ = t 1 end) (struct let _ = t 2 end) in nl ();
  ignore (t 1 :: t 2 :: []); ignore (string_of_int (t 1) ^ string_of_int (t 2)); say "%d %d\n" (t 1) (t 2);
  (try raise (ignore (t 1); Exit) (t 2) with Exit -> nl ());
  ignore (fst (t 1, t 2)); ignore (Lazy.is_val (lazy 1)); say "%b %b %b\n" (Lazy.is_val (lazy 1.)) (Lazy.is_val (lazy (1,2))) (let z = 1. in Lazy.is_val (lazy z))
let p, q = t 1, t 2
let () = nl ()
class c1 a b = let _ = t 3 in object val v = t 4 + a + b end
class c2 a = let _ = t 0 in fun b -> object inherit c1 (t 1) (t 2) val w = t 5 + a + b end
let () = let k = new c2 (t 8) in ignore (t 9); ignore (k 1); ignore (k 2); nl ()
