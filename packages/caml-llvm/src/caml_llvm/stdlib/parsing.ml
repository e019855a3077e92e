(* What the parsers that ocamlyacc generates run on: an LR automaton over yacc's tables. *)

type frame = { state : int; value : Obj.t; start : Lexing.position; stop : Lexing.position }

(* What a rule's action sees: the stack, with the rule's [arity] symbols on top. *)
type parser_env = { stack : frame list; arity : int }

type parse_tables = {
  actions : (parser_env -> Obj.t) array;
  transl_const : int array;
  transl_block : int array;
  lhs : string;
  len : string;
  defred : string;
  dgoto : string;
  sindex : string;
  rindex : string;
  gindex : string;
  tablesize : int;
  table : string;
  check : string;
  error_function : string -> unit;
  names_const : string;
  names_block : string;
}

exception Parse_error
exception YYexit of Obj.t

let parse_error (_ : string) = ()
let reducing = ref { stack = []; arity = 0 }
let lookahead_test = ref (fun (_ : Obj.t) -> false)
let tracing = ref false
let clear_parser () = reducing := { stack = []; arity = 0 }
let is_current_lookahead token = !lookahead_test (Obj.repr token)

let set_trace enabled =
  let before = !tracing in
  tracing := enabled;
  before

(* For actions *)

let peek_val env depth = Obj.obj (List.nth env.stack depth).value
let symbol n = List.nth !reducing.stack (!reducing.arity - n)
let rhs_start_pos n = (symbol n).start
let rhs_end_pos n = (symbol n).stop
let symbol_end_pos () = rhs_end_pos !reducing.arity

(* The start of the first symbol that is not empty. *)
let symbol_start_pos () =
  let rec from n =
    if n > !reducing.arity then symbol_end_pos ()
    else if rhs_start_pos n <> rhs_end_pos n then rhs_start_pos n
    else from (n + 1)
  in
  from 1

let symbol_start () = (symbol_start_pos ()).pos_cnum
let symbol_end () = (symbol_end_pos ()).pos_cnum
let rhs_start n = (rhs_start_pos n).pos_cnum
let rhs_end n = (rhs_end_pos n).pos_cnum

(* The automaton *)

let[@inline] entry table i = String.get_int16_le table (2 * i)
let absent = -1
let end_token = 0
let error_token = 256

let lookup tables rows row column =
  let base = entry rows row in
  let i = base + column in
  if base <> 0 && i >= 0 && i <= tables.tablesize && entry tables.check i = column then
    entry tables.table i
  else absent

let token_number tables token =
  if Obj.is_int token then tables.transl_const.(Obj.obj token)
  else tables.transl_block.(Obj.tag token)

let yyparse tables entry_token lexer (lexbuf : Lexing.lexbuf) =
  let outer = !reducing and token = ref entry_token in
  let latest =
    ref { state = 0; value = Obj.repr (); start = lexbuf.lex_start_p; stop = lexbuf.lex_curr_p }
  in
  let read () =
    let found = Obj.repr (lexer lexbuf) in
    let value = if Obj.is_int found then Obj.repr () else Obj.field found 0 in
    token := token_number tables found;
    latest := { state = 0; value; start = lexbuf.lex_start_p; stop = lexbuf.lex_curr_p }
  in
  (* [wary] counts the tokens still to shift before another error is reported. *)
  let rec step stack wary =
    let { state; _ } = List.hd stack in
    match entry tables.defred state with
    | 0 ->
        if !token = absent then read ();
        let target = lookup tables tables.sindex state !token in
        if target <> absent then begin
          token := absent;
          step ({ !latest with state = target } :: stack) (max 0 (wary - 1))
        end
        else
          let rule = lookup tables tables.rindex state !token in
          if rule <> absent then reduce stack wary rule
          else begin
            if wary = 0 then tables.error_function "syntax error";
            recover stack wary
          end
    | rule -> reduce stack wary rule
  and reduce stack wary rule =
    let arity = entry tables.len rule and symbol = entry tables.lhs rule in
    let below = List.drop arity stack and { stop; _ } = List.hd stack in
    let state =
      match lookup tables tables.gindex symbol (List.hd below).state with
      | -1 -> entry tables.dgoto symbol
      | state -> state
    in
    let start = if arity = 0 then stop else (List.nth stack (arity - 1)).start in
    let env = { stack; arity } in
    reducing := env;
    match tables.actions.(rule) env with
    | value -> step ({ state; value; start; stop } :: below) wary
    | exception Parse_error -> recover (List.drop (max 0 (arity - 1)) stack) wary
  and recover stack wary =
    match stack with
    | [] -> raise Parse_error
    | _ when wary = 3 ->
        if !token = end_token then raise Parse_error;
        token := absent;
        step stack wary
    | frame :: below -> (
        match lookup tables tables.sindex frame.state error_token with
        | -1 -> recover below wary
        | state -> step ({ !latest with state } :: stack) 3)
  in
  try step [ !latest ] 0
  with e -> (
    reducing := outer;
    match e with
    | YYexit result -> Obj.obj result
    | _ ->
        lookahead_test := (fun other -> token_number tables other = !token);
        raise e)
