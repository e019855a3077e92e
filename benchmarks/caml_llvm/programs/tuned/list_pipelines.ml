(* Reports on a list of orders, with the List module. *)
type order = { id : int; customer : int; quantity : int; price : float; tags : int list }

let orders count =
  List.init count (fun id ->
      { id; customer = id * 7919 mod 101; quantity = 1 + id * 31 mod 9;
        price = float_of_int (id * 17 mod 1000) /. 8.; tags = List.init (id mod 4) (( + ) id) })

let sum = List.fold_left ( + ) 0

let report orders round =
  let large, small = List.partition (fun order -> order.quantity > round mod 9) orders in
  let revenue =
    large
    |> List.filter (fun order -> order.customer mod 3 <> 0)
    |> List.map (fun order -> order.price *. float_of_int order.quantity)
    |> List.fold_left ( +. ) 0.
  in
  let tags =
    small |> List.concat_map (fun order -> order.tags)
    |> List.filter_map (fun tag -> if tag land 1 = 0 then Some (tag / 2) else None)
    |> sum
  in
  let ids, quantities = List.split (List.map (fun order -> order.id, order.quantity) orders) in
  let weighted = sum (List.map2 ( * ) (List.rev ids) quantities) in
  let indexed = sum (List.mapi (fun i order -> i lxor order.customer) (small @ large)) in
  let odd = List.exists (fun order -> List.mem (-round) order.tags) orders in
  int_of_float revenue + tags + weighted + indexed + Bool.to_int odd

let () =
  let orders = orders 5000 and total = ref 0 in
  for round = 1 to int_of_string Sys.argv.(1) do
    total := (!total + report orders round) mod 1_000_000_007
  done;
  Printf.printf "%d\n" !total
