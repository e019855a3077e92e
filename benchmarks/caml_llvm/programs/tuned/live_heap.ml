(* A million accounts stay alive while their histories and links keep changing. *)
type entry = { amount : int; note : string }
type account = { id : int; mutable balance : int; mutable history : entry list; mutable partner : account option }

let seed = ref 11
let random bound =
  seed := (!seed * 1103515245 + 12345) land 0x3fffffff;
  (!seed lsr 4) mod bound

let open_account id = { id; balance = 100; history = []; partner = None }

let record account amount =
  let kept = match account.history with a :: b :: _ -> [a; b] | short -> short in
  account.balance <- account.balance + amount;
  account.history <- { amount; note = String.make (4 + amount land 15) '*' } :: kept

let () =
  let count = 1_000_000 in
  let accounts = Array.init count open_account in
  for step = 1 to int_of_string Sys.argv.(1) do
    let payer = accounts.(random count) in
    let payee = accounts.(random count) in
    let amount = random 50 in
    record payer (-amount);
    record payee amount;
    payer.partner <- Some payee;
    if step mod 16 = 0 then begin
      payee.partner <- None;
      accounts.(payee.id) <- open_account payee.id
    end
  done;
  let digest sum account =
    let linked = match account.partner with Some other -> other.balance | None -> 0 in
    List.fold_left (fun sum e -> sum + e.amount + String.length e.note) (sum + linked) account.history
  in
  Printf.printf "%d\n" (Array.fold_left digest 0 accounts)
