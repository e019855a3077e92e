(* Sorts records, strings and numbers with the library, and integers with a quicksort. *)
type person = { name : string; age : int; height : float }

let seed = ref 3
let random bound =
  seed := (!seed * 1103515245 + 12345) land 0x3fffffff;
  (!seed lsr 6) mod bound

let swap a i j = let t = a.(i) in a.(i) <- a.(j); a.(j) <- t

let rec quicksort a low high =
  if low < high then begin
    let pivot = a.((low + high) / 2) and i = ref low and j = ref high in
    while !i <= !j do
      while a.(!i) < pivot do incr i done;
      while a.(!j) > pivot do decr j done;
      if !i <= !j then (swap a !i !j; incr i; decr j)
    done;
    quicksort a low !j;
    quicksort a !i high
  end

let () =
  let count = 50_000 in
  for _ = 1 to int_of_string Sys.argv.(1) do
    let people =
      List.init count (fun _ ->
          let name = string_of_int (random 1_000_000) in
          let age = random 90 in
          { name; age; height = float_of_int (random 2000) /. 10. })
    in
    let by_age = List.sort (fun a b -> compare (a.age, a.name) (b.age, b.name)) people in
    let names = List.sort_uniq String.compare (List.map (fun p -> p.name) people) in
    let heights = Array.of_list (List.map (fun p -> p.height) people) in
    Array.sort compare heights;
    let by_height = Array.of_list people in
    Array.stable_sort (fun a b -> Float.compare a.height b.height) by_height;
    let numbers = Array.init count (fun _ -> random 1_000_000) in
    quicksort numbers 0 (count - 1);
    Printf.printf "%s %s %.1f %s %d\n" (List.nth by_age 777).name (List.nth names 777)
      heights.(777) by_height.(777).name numbers.(777)
  done
