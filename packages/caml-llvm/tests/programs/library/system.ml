(* Channels, Sys, Filename, Digest and Arg. *)
let attempt show f = print_endline (try show (f ()) with e -> "! " ^ Printexc.to_string e)
let s f = attempt String.escaped f
let i f = attempt string_of_int f
let u f = s (fun () -> f (); "done")
let home = Sys.getcwd ()
let folder = Filename.temp_dir ~temp_dir:"." "library" ""
let () = Sys.chdir folder

let () =
  let out = open_out "a" in
  output_string out "one\ntwo\r\n\n"; output_binary_int out (-2); output_byte out 321; output_substring out "xyz" 1 2;
  i (fun () -> pos_out out); u (fun () -> output out Bytes.empty 0 1); u (fun () -> output_substring out "" 0 1);
  seek_out out 0; output_char out 'O'; i (fun () -> out_channel_length out);
  close_out out; close_out out; flush out; u (fun () -> output_char out 'x');
  let source = open_in "a" in
  for _ = 1 to 3 do s (fun () -> input_line source) done;
  i (fun () -> input_binary_int source); i (fun () -> pos_in source + 100 * in_channel_length source);
  s (fun () -> input_line source); s (fun () -> input_line source); i (fun () -> input_byte source);
  seek_in source 1; s (fun () -> really_input_string source 2); s (fun () -> really_input_string source 99);
  i (fun () -> input source Bytes.empty 0 1);
  close_in source; i (fun () -> input_byte source);
  u (fun () -> ignore (open_in "missing")); u (fun () -> ignore (open_in "a\000")); u (fun () -> ignore (open_out "no/b"));
  u (fun () -> ignore (open_out_gen [ Open_wronly; Open_creat; Open_excl ] 0o600 "a"));
  (* Longer than a channel's buffer. *)
  let long = String.init 150_000 (fun n -> Char.chr (97 + n mod 26)) in
  Out_channel.with_open_text "b" (fun out -> Printf.fprintf out "%s\nend" long);
  Out_channel.with_open_gen [ Open_append ] 0 "b" (fun out ->
      Out_channel.set_buffered out false; output_string out "!"; i (fun () -> In_channel.(with_open_bin "b" input_all) |> String.length));
  attempt string_of_bool (fun () -> In_channel.(with_open_text "b" input_lines) = [ long; "end!" ]);
  s (fun () -> let buffer = Buffer.create 1 in (try In_channel.with_open_bin "a" (fun c -> Buffer.add_channel buffer c 99) with End_of_file -> ()); Buffer.contents buffer);
  s (fun () -> Digest.(to_hex (file "b") ^ BLAKE256.(to_hex (In_channel.with_open_bin "b" (fun c -> channel c 4096)))));
  Sys.(mkdir "d" 0o700; rename "b" "c"; u (fun () -> rename "b" "c"); u (fun () -> remove "b"); u (fun () -> mkdir "d" 0o700);
       u (fun () -> ignore (is_directory "b")); u (fun () -> ignore (readdir "b"));
       Printf.printf "%b %b %b %b\n" (is_directory "d") (is_regular_file "d") (file_exists "c") (getenv_opt "NO SUCH NAME" = None);
       print_endline (String.concat " " (List.sort compare (Array.to_list (readdir ".")))));
  Arg.write_arg "a" [| "x y"; ""; "z\r" |];
  s (fun () -> String.concat "|" (Array.to_list (Arg.read_arg "a")));
  i (fun () -> Sys.command (Filename.quote_command "rm" [ "a"; "c" ] ^ "; exit 3"));
  Sys.(rmdir "d"; chdir home; rmdir folder);
  i (fun () -> read_int () + 0); i read_int; i read_int; attempt string_of_float read_float; s read_line; s read_line

let () =
  let open Filename in
  List.iter (fun path ->
      Printf.printf "%s: %s %s %s %s %b %b %s\n" path (dirname path) (basename path) (extension path) (remove_extension path)
        (is_relative path) (is_implicit path) (concat path "x"))
    [ ""; "/"; "//"; "a"; "/a"; "a/"; "a//b//"; "./a.b.c"; "../.a"; "a.b/c"; "..a.b"; "a."; ".."; "//a/b" ];
  s (fun () -> chop_extension "a"); s (fun () -> chop_suffix "a.ml" ".c");
  s (fun () -> quote_command "it's" ~stdin:"i" ~stdout:"o" ~stderr:"o" [ "a b"; "" ])

let () =
  let texts = List.map (fun n -> String.init n (fun i -> Char.chr (i * 7 land 255))) [ 0; 3; 55; 56; 64; 128; 129; 300 ] in
  List.iter (fun (module D : Digest.S) ->
      s (fun () -> D.to_hex (D.of_hex (D.to_hex (D.string (String.concat "" (List.map D.string texts))))));
      s (fun () -> D.substring "ab" 1 2); s (fun () -> D.of_hex "zz"); s (fun () -> D.to_hex ""))
    [ (module Digest.MD5); (module Digest.BLAKE128); (module Digest.BLAKE512) ];
  s (fun () -> Digest.from_hex (String.make 32 'g'))

let () =
  let say = Printf.printf "<%s>" and number = ref 0 in
  let specs = Arg.[
      ("-u", Unit (fun () -> say "u"), " No argument"); ("-n", Set_int number, "<n> A number"); ("-hidden", Bool ignore, "");
      ("-pair", Tuple [ String say; Float print_float ], "<s> <x>\tTwo"); ("-mode", Symbol ([ "a"; "b" ], say), " One of two");
      ("-x", Expand (fun _ -> [| "-u"; "more" |]), "bare"); ("--", Rest_all (List.iter say), " The rest") ] in
  let anonymous word = if word = "bad" then raise (Arg.Bad "no good") else say word in
  print_string (Arg.usage_string specs "plain" ^ Arg.usage_string (Arg.align specs) "aligned" ^ Arg.usage_string (Arg.align ~limit:5 specs) "narrow");
  List.iter (fun line ->
      let words = ref (Array.of_list (String.split_on_char ' ' ("tool " ^ line))) in
      s (fun () ->
          try Arg.parse_and_expand_argv_dynamic (ref 0) words (ref specs) anonymous "usage"; string_of_int !number
          with Arg.Bad text | Arg.Help text -> List.hd (String.split_on_char '\n' text)))
    [ "-u a -n 3"; "-n=4 -pair s 1.5 -mode=b -x y -- -u z"; "-n"; "-n x"; "-n=x"; "-u=1"; "-mode c"; "-hidden 1"; "-what=1"; "-"; "bad"; "--help" ]

let () =
  let send name = ignore (Sys.command ("kill -" ^ name ^ " $PPID")) and seen = ref 0 in
  Sys.set_signal Sys.sigusr1 (Sys.Signal_handle (fun id -> seen := id));
  send "USR1";
  while !seen = 0 do () done;
  Sys.set_signal Sys.sigterm (Sys.Signal_handle (fun _ -> raise Exit));
  try send "TERM"; while true do () done with Exit -> Printf.printf "signals %d\n" !seen
