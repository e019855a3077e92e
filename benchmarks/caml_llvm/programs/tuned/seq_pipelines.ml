(* Number puzzles as lazy sequences. *)
let range low high = Seq.init (high - low + 1) (fun i -> low + i)

let triples limit =
  range 1 limit
  |> Seq.flat_map (fun c ->
      range 1 c |> Seq.flat_map (fun b -> range 1 b |> Seq.map (fun a -> a, b, c)))
  |> Seq.filter (fun (a, b, c) -> a * a + b * b = c * c)

let collatz start =
  Seq.unfold (fun n -> if n = 1 then None else Some (n, if n mod 2 = 0 then n / 2 else 3 * n + 1)) start

let () =
  let size = int_of_string Sys.argv.(1) in
  Printf.printf "%d\n" (Seq.fold_left (fun sum (a, b, c) -> sum + a + b + c) 0 (triples size));
  range 1 (size * 300)
  |> Seq.map (fun n -> Seq.length (collatz n))
  |> Seq.fold_left max 0
  |> Printf.printf "%d\n";
  Seq.zip (Seq.ints 0) (Seq.iterate (fun x -> (x * 17 + 3) land 0xffff) 1)
  |> Seq.filter_map (fun (i, x) -> if x mod 3 = 0 then None else Some (i lxor x))
  |> Seq.take (size * 20_000)
  |> Seq.fold_left ( + ) 0
  |> Printf.printf "%d\n"
