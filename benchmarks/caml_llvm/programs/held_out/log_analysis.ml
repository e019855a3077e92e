(* Formats, parses, groups and ranks the lines of a server's log. *)
type request = { user : string; path : string list; status : int; seconds : float }
type summary = { mutable hits : int; mutable errors : int; mutable slowest : float }

let line i =
  Printf.sprintf "user%d,/shop/%s/%d,%d,%.3f" (i * 7919 mod 1500)
    [| "books"; "games"; "garden"; "tools" |].(i mod 4) (i * 31 mod 97)
    (if i mod 13 = 0 then 500 else 200) (float_of_int (i * 17 mod 4000) /. 1000.)

let parse line =
  match String.split_on_char ',' line with
  | [user; path; status; seconds] ->
    let path = List.filter (( <> ) "") (String.split_on_char '/' path) in
    Ok { user; path; status = int_of_string status; seconds = float_of_string seconds }
  | _ -> Error line

let summarise key requests =
  let table = Hashtbl.create 64 in
  List.iter
    (fun request ->
       let summary =
         try Hashtbl.find table (key request)
         with Not_found ->
           let summary = { hits = 0; errors = 0; slowest = 0. } in
           Hashtbl.add table (key request) summary;
           summary
       in
       summary.hits <- summary.hits + 1;
       if request.status >= 500 then summary.errors <- summary.errors + 1;
       summary.slowest <- Float.max summary.slowest request.seconds)
    requests;
  Hashtbl.to_seq table |> List.of_seq
  |> List.sort (fun (name, a) (name', b) -> compare (b.errors, name) (a.errors, name'))

let () =
  for round = 1 to int_of_string Sys.argv.(1) do
    let requests = List.init 10_000 (fun i -> line (i * round)) |> List.filter_map (fun l -> Result.to_option (parse l)) in
    [ (fun r -> r.user); (fun r -> String.concat "/" r.path) ]
    |> List.iter (fun key ->
        summarise key requests
        |> List.iteri (fun rank (name, s) ->
            if rank < 3 then Printf.printf "%-20s %5d %4d %.2f\n" name s.hits s.errors s.slowest))
  done
