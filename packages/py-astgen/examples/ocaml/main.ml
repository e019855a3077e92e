(* py-astgen schema ocaml -o python_ast.ml
   ocamlfind ocamlc -package ppx_deriving_yojson -linkpkg python_ast.ml main.ml -o main
   ./main | py-astgen render *)
open Python_ast

let call name number = Call (Name name, [ Constant (IntLit number, None) ], [])
let test = Compare (Name "a", [ Gt ], [ Name "b" ])
let tree = IfExp (test, call "some_function" 100, call "some_other_function" 50)
let print json = print_endline (Yojson.Safe.to_string json)
let () = print (expr_to_yojson tree)

(* Trees from `py-astgen parse --style array` can be read too. *)
let () =
  if Array.length Sys.argv > 1 then
    match toplevel_of_yojson (Yojson.Safe.from_file Sys.argv.(1)) with
    | Ok parsed -> print (toplevel_to_yojson parsed)
    | Error message -> failwith message
