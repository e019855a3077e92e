(* Prints a long table with Printf. *)
let names = [| "bolt"; "washer"; "hinge"; "bracket"; "spring"; "rivet"; "gasket" |]

let () =
  let total = ref 0. in
  for row = 1 to int_of_string Sys.argv.(1) do
    let price = float_of_int (row * 37 mod 10_000) /. 16. in
    let code = Printf.sprintf "%c-%04x" (Char.chr (65 + row mod 26)) (row land 0xffff) in
    total := !total +. price;
    Printf.printf "%7d %-8s %s %8.2f %b\n" row names.(row mod 7) code price (row mod 3 = 0);
    if row mod 100 = 0 then Printf.printf "-- %d rows, mean %g\n" row (!total /. float_of_int row)
  done
