(* Counts words and indexes their followers, with Hashtbl on strings. *)
let seed = ref 7
let random bound =
  seed := (!seed * 1103515245 + 12345) land 0x3fffffff;
  (!seed lsr 8) mod bound

let vocabulary =
  Array.init 30_000 (fun _ -> String.init (3 + random 8) (fun _ -> Char.chr (97 + random 26)))

let line () =
  String.concat " " (List.init 12 (fun _ -> vocabulary.(random (1 + random 30_000))))

let () =
  let lines = Array.init 10_000 (fun _ -> line ()) in
  for round = 1 to int_of_string Sys.argv.(1) do
    let counts = Hashtbl.create 16 and followers = Hashtbl.create 16 in
    let note previous word =
      (match Hashtbl.find_opt counts word with
       | Some count -> Hashtbl.replace counts word (count + 1)
       | None -> Hashtbl.add counts word 1);
      if not (Hashtbl.mem followers previous) then Hashtbl.add followers previous word;
      word
    in
    Array.iter (fun line -> ignore (List.fold_left note "" (String.split_on_char ' ' line))) lines;
    let commonest = Hashtbl.fold (fun word count best -> max best (count, word)) counts (round, "") in
    Printf.printf "%d %s %s\n" (Hashtbl.length counts) (snd commonest)
      (Hashtbl.find followers (snd commonest))
  done
