(* A discrete-event simulation of queues: objects as stations, a pairing heap as the agenda. *)
type 'a heap = Empty | Heap of float * 'a * 'a heap list

let meld a b =
  match a, b with
  | Empty, h | h, Empty -> h
  | Heap (t, x, xs), Heap (u, y, ys) -> if t <= u then Heap (t, x, b :: xs) else Heap (u, y, a :: ys)

let rec meld_pairs = function [] -> Empty | [h] -> h | a :: b :: rest -> meld (meld a b) (meld_pairs rest)

let agenda = ref Empty
let now = ref 0.
let after delay action = agenda := meld (Heap (!now +. delay, action, [])) !agenda

type job = { born : float; hops : int }

class station mean (forward : job -> unit) = object (self)
  val waiting = Queue.create ()
  val mutable busy = false
  val mutable served = 0
  method served = served
  method arrive job = Queue.add job waiting; if not busy then self#serve
  method private serve =
    match Queue.take_opt waiting with
    | None -> busy <- false
    | Some job ->
      busy <- true;
      after (mean *. Random.float 2.) (fun () ->
          served <- served + 1;
          forward { job with hops = job.hops + 1 };
          self#serve)
end

let () =
  Random.init 9;
  let stations = ref [||] and finished = ref 0 and waited = ref 0. in
  let enter job = !stations.(Random.int (Array.length !stations))#arrive job in
  let route job =
    if job.hops < 6 then enter job
    else (incr finished; waited := !waited +. !now -. job.born; enter { born = !now; hops = 0 })
  in
  stations := Array.init 500 (fun i -> new station (1. +. float_of_int (i mod 3) /. 4.) route);
  for _ = 1 to 5000 do enter { born = 0.; hops = 0 } done;
  for _ = 1 to int_of_string Sys.argv.(1) do
    match !agenda with
    | Empty -> ()
    | Heap (time, action, later) -> agenda := meld_pairs later; now := time; action ()
  done;
  Printf.printf "%d %.4f %d\n" !finished (!waited /. float_of_int !finished) !stations.(0)#served
