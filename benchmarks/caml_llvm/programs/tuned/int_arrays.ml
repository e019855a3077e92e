(* A sieve, a knapsack, an edit distance and all shortest paths, on arrays of integers. *)
let count_primes limit =
  let composite = Array.make (limit + 1) false and count = ref 0 in
  for n = 2 to limit do
    if not composite.(n) then begin
      incr count;
      let multiple = ref (n * n) in
      while !multiple <= limit do
        composite.(!multiple) <- true;
        multiple := !multiple + n
      done
    end
  done;
  !count

let knapsack items capacity =
  let best = Array.make (capacity + 1) 0 in
  Array.iter
    (fun (weight, worth) ->
       for room = capacity downto weight do
         best.(room) <- max best.(room) (best.(room - weight) + worth)
       done)
    items;
  best.(capacity)

let edit_distance a b =
  let rows = Array.length a and columns = Array.length b in
  let cost = Array.make_matrix (rows + 1) (columns + 1) 0 in
  for i = 0 to rows do cost.(i).(0) <- i done;
  for j = 0 to columns do cost.(0).(j) <- j done;
  for i = 1 to rows do
    for j = 1 to columns do
      let change = if a.(i - 1) = b.(j - 1) then 0 else 1 in
      cost.(i).(j) <- min (cost.(i - 1).(j - 1) + change) (1 + min cost.(i - 1).(j) cost.(i).(j - 1))
    done
  done;
  cost.(rows).(columns)

let diameter size round =
  let d = Array.init size (fun i -> Array.init size (fun j -> 1 + (i * 131 + j * j * round) mod 997)) in
  for k = 0 to size - 1 do
    for i = 0 to size - 1 do
      for j = 0 to size - 1 do
        if d.(i).(k) + d.(k).(j) < d.(i).(j) then d.(i).(j) <- d.(i).(k) + d.(k).(j)
      done
    done
  done;
  Array.fold_left (Array.fold_left max) 0 d

let () =
  for round = 1 to int_of_string Sys.argv.(1) do
    let items = Array.init 200 (fun i -> 10 + (i * 37 + round) mod 90, i * 53 mod 500) in
    let word salt = Array.init 600 (fun i -> (i * i + salt * i) / 7 mod 4) in
    Printf.printf "%d %d %d %d\n" (count_primes (500_000 + round)) (knapsack items 5000)
      (edit_distance (word round) (word (round + 5))) (diameter 110 round)
  done
