(* Values that travel as their parts behave as they would whole. *)
let n = Sys.opaque_identity 10
let show value = print_int value; print_newline ()
let show_float value = Printf.printf "%h\n" value

let[@inline never] divide a b = a / b, a mod b
let[@inline never] find limit = if limit > 5 then Some (limit, float_of_int limit /. 4.) else None
let stored = Sys.opaque_identity [| Some (1, 1e300); None |]
let[@inline never] mixed k = if k < 2 then stored.(k) else if k = 2 then Some (k, -0.) else find k
let () =
  let q, r = divide (7 * n) 8 in
  show (q * 10 + r);
  for k = 0 to 6 do
    match mixed k with Some (a, b) -> show_float (float_of_int a *. b) | None -> print_endline "none"
  done

(* Constructors whose fields at one position have different types. *)
type shape = Dot | Line | Circle of float | Count of int | Box of float * string
let[@inline never] shape k =
  match k with 0 -> Dot | 1 -> Line | 2 -> Circle (float k) | 3 -> Count (k * 1000) | _ -> Box (1e-300, "b")
let[@inline never] label k = if k > 2 then `Real (float k) else if k > 0 then `Whole k else `Nothing
let labels : [ `Whole of int | `Real of float ] array = Sys.opaque_identity [| `Whole 4096; `Real 2.5 |]
let () =
  for k = 0 to 4 do
    show_float (match shape k with Circle r -> r *. r | Line -> 1. | _ -> 0.);
    show_float (match label k with `Real r -> r +. 1. | _ -> 0.);
    show_float (match if k < 2 then labels.(k) else `Real (float k) with `Real r -> r +. 1. | _ -> 0.)
  done

(* One function with results of several types. *)
type _ kind = Whole : int kind | Real : float kind | Both : (int * float) kind | Wide : int64 kind
let[@inline never] make : type a. a kind -> int -> a = fun kind k ->
  match kind with Whole -> k | Real -> float k *. 0.5 | Both -> k, float k | Wide -> Int64.of_int k
let () =
  show_float (make Real n +. snd (make Both n) +. Int64.to_float (make Wide n));
  show (make Whole n + fst (make Both 3))

(* Identity survives. *)
let[@inline never] keep_or_swap ((a, b) as pair) = if a <= b then pair else b, a
let () =
  let ordered = n, n + 1 and reversed = n, 0 in
  Printf.printf "%b %b\n" (keep_or_swap ordered == ordered) (keep_or_swap reversed == reversed)

(* Loops and refs that carry tuples, records of floats and words. *)
type point = { x : float; y : float }
let rec orbit k p = if k = 0 then p else orbit (k - 1) { x = p.x *. p.x -. p.y *. p.y; y = 2. *. p.x *. p.y }
let rec mix k (state : int64) = if k = 0 then state else mix (k - 1) Int64.(add (mul state 6364136223846793005L) 1L)
let best = ref 0.
let () =
  let p = orbit n { x = 0.9; y = 0.4 } in
  show_float (p.x +. p.y);
  Printf.printf "%Ld\n" (mix n 1L);
  let pair = ref (0, 1) and found = ref None and small = ref 1l in
  for i = 1 to 5 * n do
    let a, b = !pair in
    pair := b, a + b;
    small := Int32.mul !small 31l;
    best := !best *. 1e10 +. 1.;
    if a mod 7 = 0 then found := Some (i, !best)
  done;
  show (fst !pair + Int32.to_int !small);
  match !found with Some (i, b) -> show i; show_float b | None -> ()

(* Tail calls stay tail calls when results are unboxed. *)
let[@inline never] rec up k x = if k = 0 then x, k else down (k - 1) (x +. 2.)
and[@inline never] down k x = if k = 0 then x, 1 else up (k - 1) (x -. 1.)
let relay = ref (fun (_ : int) -> 0.)
let[@inline never] bounce k = if k = 0 then float n *. 2. else !relay (k - 1)
let () =
  let x, parity = up (n * 10_000_000) 0. in
  show_float (x +. float parity);
  relay := bounce;
  show_float (bounce (n * 10_000_000) +. 1.)
