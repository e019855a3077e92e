(* A compiler from a tiny prefix language to Python's tree, written as JSON.

   Each line of input is `def NAME PARAM EXPR` or `show EXPR`. *)

type json = Text of string | Raw of string | Items of json list

let rec write = function
  | Text s -> "\"" ^ String.escaped s ^ "\""
  | Raw s -> s
  | Items items -> "[" ^ String.concat "," (List.map write items) ^ "]"

let case tag fields = Items (Text tag :: fields)
let name id = case "Name" [ Text id ]
let call f args = case "Call" [ name f; Items args; Items [] ]
let operators = [ ("+", "Add"); ("-", "Sub"); ("*", "Mult"); ("/", "FloorDiv"); ("^", "Pow") ]

let rec expression = function
  | op :: rest when List.mem_assoc op operators ->
      let left, rest = expression rest in
      let right, rest = expression rest in
      (case "BinOp" [ left; case (List.assoc op operators) []; right ], rest)
  | "if" :: rest ->
      let test, rest = expression rest in
      let yes, rest = expression rest in
      let no, rest = expression rest in
      (case "IfExp" [ test; yes; no ], rest)
  | "call" :: f :: rest ->
      let argument, rest = expression rest in
      (call f [ argument ], rest)
  | word :: rest when int_of_string_opt word <> None ->
      (case "Constant" [ case "IntLit" [ Raw word ] ], rest)
  | word :: rest -> (name word, rest)
  | [] -> failwith "the line ends too soon"

let statement line =
  match String.split_on_char ' ' line with
  | "def" :: f :: param :: body ->
      let params = case "Arguments" [ Items []; Items [ case "Arg" [ Text param ] ] ] in
      case "FunctionDef" [ Text f; params; Items [ case "Return" [ fst (expression body) ] ] ]
  | "show" :: shown -> case "Expr" [ call "print" [ fst (expression shown) ] ]
  | _ -> failwith line

let () =
  print_endline (write (case "Module" [ Items (List.map statement (In_channel.input_lines stdin)) ]))
