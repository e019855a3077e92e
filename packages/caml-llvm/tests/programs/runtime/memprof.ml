(* Gc.Memprof: what is sampled, the life of a tracked block, and the failures. *)

open Gc.Memprof

let attempt name f =
  match f () with
  | _ -> Printf.printf "%s: ok\n" name
  | exception e -> Printf.printf "%s: %s\n" name (Printexc.to_string e)

let () =
  let idle rate = start ~sampling_rate:rate null_tracker in
  attempt "stop" stop;
  List.iter (fun rate -> attempt "rate" (fun () -> idle rate)) [ -0.1; 1.5; nan ];
  attempt "depth" (fun () -> start ~sampling_rate:0.5 ~callstack_size:(-1) null_tracker);
  let profile = idle 0.5 in
  attempt "start twice" (fun () -> idle 0.5);
  attempt "discard early" (fun () -> discard profile);
  stop ();
  attempt "discard" (fun () -> discard profile);
  attempt "discard twice" (fun () -> discard profile)

let[@inline never] pair n = (n, n)

(* At rate 1, every word is a sample. *)
let () =
  let seen = ref [] in
  let note heap block =
    let source = match block.source with Normal -> "" | Marshal -> " marshal" | Custom -> " custom" in
    seen := Printf.sprintf "%s %d %d%s" heap block.size block.n_samples source :: !seen;
    None
  in
  let data = Marshal.to_string (Array.make 7 1) [] in
  let tracker = { null_tracker with alloc_minor = note "minor"; alloc_major = note "major" } in
  let profile = start ~sampling_rate:1. tracker in
  ignore (Sys.opaque_identity (pair 1));
  ignore (Array.make 256 0);
  ignore (Array.make 257 0);
  ignore (Bytes.create 20);
  stop ();
  discard profile;
  List.iter print_endline (List.rev !seen);
  seen := [];
  let profile = start ~sampling_rate:1. tracker in
  ignore (Marshal.from_string data 0 : int array);
  ignore (Bigarray.(Array1.create char c_layout) 80);
  stop ();
  discard profile;
  List.iter (fun line -> Printf.printf "%b\n" (List.mem line !seen))
    [ "minor 7 8 marshal"; "minor 10 10 custom" ]

(* The count of samples is within six standard deviations of its mean. *)
let () =
  List.iter
    (fun (rate, length, rounds) ->
      let count = ref 0 in
      let note block = count := !count + block.n_samples; None in
      let _ = start ~sampling_rate:rate { null_tracker with alloc_minor = note; alloc_major = note } in
      for _ = 1 to rounds do ignore (Array.make length 0) done;
      stop ();
      let mean = rate *. float ((length + 1) * rounds) in
      let close = Float.abs (float !count -. mean) <= 6. *. sqrt (mean *. (1. -. rate)) in
      Printf.printf "rate %g, length %d: %b\n" rate length close)
    [ (0., 3, 1000); (0.001, 3, 100_000); (0.3, 3, 10_000); (0.9, 50, 1000); (0.01, 5000, 200) ]

let kept = ref []

let[@inline never] fill () =
  for i = 1 to 100 do
    kept := Array.make 11 i :: Array.make 1000 i :: !kept
  done

let[@inline never] waste () = for i = 1 to 100 do ignore (Array.make 12 i) done

(* Callbacks go on after [stop], up to [discard]. *)
let life discards =
  let born = ref 0 and promoted = ref 0 and died_young = ref 0 and died_old = ref 0 in
  let track block = if block.size > 10 then (incr born; Some block.size) else None in
  let profile =
    start ~sampling_rate:1.
      {
        alloc_minor = track;
        alloc_major = track;
        promote = (fun size -> if size = 11 then (incr promoted; Some size) else None);
        dealloc_minor = (fun size -> assert (size = 12); incr died_young);
        dealloc_major = (fun _ -> incr died_old);
      }
  in
  fill ();
  waste ();
  stop ();
  Gc.full_major ();
  Printf.printf "born %d, promoted %d, died young %b, died old %d\n" !born !promoted
    (!died_young > 50) !died_old;
  if discards then discard profile;
  kept := [];
  Gc.full_major ();
  Printf.printf "died old %d\n" !died_old

let () = life false; life true

let () =
  let _ = start ~sampling_rate:1. { null_tracker with alloc_minor = (fun _ -> raise Exit) } in
  let raised = try ignore (Sys.opaque_identity (pair 2)); false with Exit -> true in
  stop ();
  Printf.printf "a callback's exception reaches the allocation: %b\n" raised

(* A sample's call stack leads to the block, even if the library made it. *)
let[@inline never] table n = Array.length (Sys.opaque_identity (Array.make n 0))

let () =
  let stacks = ref [] in
  let note block = stacks := block.callstack :: !stacks; None in
  let _ = start ~sampling_rate:1. ~callstack_size:2 { null_tracker with alloc_minor = note } in
  ignore (Sys.opaque_identity (pair 3));
  ignore (table 5);
  stop ();
  List.iter (Printexc.print_raw_backtrace stdout) (List.rev !stacks)
