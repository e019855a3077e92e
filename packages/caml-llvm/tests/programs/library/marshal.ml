(* Marshal writes OCaml's bytes, and reads them back with their sharing. *)
type tree = Leaf | Node of tree * float * tree
type ring = { label : string; mutable next : ring option }

let attempt f = print_endline (try f () with e -> "! " ^ Printexc.to_string e)

let check value flags =
  attempt (fun () ->
      let text = Marshal.to_string value flags in
      assert (Marshal.from_string ("pad" ^ text) 3 = value);
      assert (Marshal.total_size (Bytes.of_string text) 0 = String.length text);
      if String.length text < 90 then String.escaped text else Digest.to_hex (Digest.string text))

let () =
  check [ 0; 63; 64; -1; 128; -32769; 1 lsl 30; min_int ] [];
  check (1 lsl 40) [ Compat_32 ];
  check (-5l, 6L, 7n, Nativeint.min_int) [];
  check (Node (Leaf, 0.5, Node (Leaf, 1e300, Leaf)), [| 1.; 2. |], [||]) [];
  check (List.map (fun n -> String.make n 'x') [ 1; 31; 32; 256 ], Array.init 300 float, Array.init 9 Option.some) [];
  let shared = List.init 300 string_of_int in
  check (shared, 2.5, shared, List.nth shared 299) [];
  check (shared, shared) [ No_sharing ];
  check (fun x -> x) [];
  let ring = { label = "ring"; next = None } in
  ring.next <- Some ring;
  let path, out = Filename.open_temp_file ~temp_dir:"." "values" "" in
  output_value out ring;
  output_string out (String.sub (Marshal.to_string shared []) 0 30);
  close_out out;
  In_channel.with_open_bin path (fun source ->
      let twin : ring = input_value source in
      Printf.printf "%s %b\n" twin.label (Option.get twin.next == twin);
      attempt (fun () -> input_value source);
      attempt (fun () -> input_value source));
  Sys.remove path;
  attempt (fun () -> Marshal.from_string (String.make 30 'x') 0);
  attempt (fun () -> Marshal.from_string "" 0);
  Printf.printf "%d %d %d\n" (Obj.reachable_words (Obj.repr (shared, shared))) (Obj.reachable_words (Obj.repr ring))
    Obj.(tag (with_tag 42 (repr ring)) + tag (repr ring))
