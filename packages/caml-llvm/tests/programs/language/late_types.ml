(* Rows that a module leaves open, and that the code after it settles. *)
module Registry = struct
  type entry = Entry of int
  let table = Hashtbl.create 1
  let add key n = Hashtbl.add table key (`Found (Entry n))
  let read = Fun.id (fun o -> match o#entry with Entry n -> n)
end

let () =
  Registry.add "a" 1;
  (match Hashtbl.find Registry.table "a" with `Found (Registry.Entry n) -> print_int n);
  print_int (Registry.read (object method entry = Registry.Entry 2 end));
  print_newline ()
