(* Factorials, Fibonacci numbers and their products, on lists and arrays of digits. *)
let base = 1_000_000

let rec add ?(carry = 0) a b =
  match a, b with
  | [], [] -> if carry = 0 then [] else [carry]
  | [], rest | rest, [] -> if carry = 0 then rest else add [carry] rest
  | x :: a, y :: b -> let sum = x + y + carry in sum mod base :: add ~carry:(sum / base) a b

let rec scale ?(carry = 0) k = function
  | [] -> if carry = 0 then [] else carry mod base :: scale ~carry:(carry / base) k []
  | x :: rest -> let product = k * x + carry in product mod base :: scale ~carry:(product / base) k rest

let multiply a b =
  let a = Array.of_list a and b = Array.of_list b in
  let digits = Array.make (Array.length a + Array.length b) 0 in
  Array.iteri
    (fun i x ->
       let carry = ref 0 in
       Array.iteri
         (fun j y ->
            let sum = digits.(i + j) + x * y + !carry in
            digits.(i + j) <- sum mod base;
            carry := sum / base)
         b;
       digits.(i + Array.length b) <- !carry)
    a;
  Array.to_list digits

let rec factorial n = if n = 0 then [1] else scale n (factorial (n - 1))
let fibonacci n = let rec go a b n = if n = 0 then a else go b (add a b) (n - 1) in go [] [1] n
let to_string digits = String.concat "" (List.rev_map (Printf.sprintf "%06d") digits)

let () =
  for round = 1 to int_of_string Sys.argv.(1) do
    let text = to_string (multiply (factorial (1500 + round)) (fibonacci (8000 + round))) in
    Printf.printf "%d\n" (String.fold_left (fun sum c -> sum + Char.code c - 48) 0 text)
  done
