(* Multiplies, factorises and smooths matrices of floats. *)
let multiply a b =
  let n = Array.length a in
  let c = Array.make_matrix n n 0. in
  for i = 0 to n - 1 do
    for j = 0 to n - 1 do
      let sum = ref 0. in
      for k = 0 to n - 1 do sum := !sum +. a.(i).(k) *. b.(k).(j) done;
      c.(i).(j) <- !sum
    done
  done;
  c

let log_determinant matrix =
  let a = Array.map Array.copy matrix and n = Array.length matrix and result = ref 0. in
  for k = 0 to n - 1 do
    result := !result +. log (abs_float a.(k).(k));
    for i = k + 1 to n - 1 do
      let factor = a.(i).(k) /. a.(k).(k) in
      for j = k to n - 1 do a.(i).(j) <- a.(i).(j) -. factor *. a.(k).(j) done
    done
  done;
  !result

let smooth grid =
  let n = Array.length grid in
  let next = Array.map Array.copy grid in
  for i = 1 to n - 2 do
    for j = 1 to n - 2 do
      next.(i).(j) <- 0.25 *. (grid.(i - 1).(j) +. grid.(i + 1).(j) +. grid.(i).(j - 1) +. grid.(i).(j + 1))
    done
  done;
  next

let total = Array.fold_left (Array.fold_left ( +. )) 0.

let () =
  let n = 160 in
  for round = 1 to int_of_string Sys.argv.(1) do
    let entry i j = if i = j then 200. else float_of_int ((i * j + round) mod 17) /. 17. in
    let a = Array.init n (fun i -> Array.init n (entry i)) in
    let grid = ref a in
    for _ = 1 to 40 do grid := smooth !grid done;
    Printf.printf "%.6e %.6f %.6f\n" (total (multiply a a)) (log_determinant a) (total !grid)
  done
