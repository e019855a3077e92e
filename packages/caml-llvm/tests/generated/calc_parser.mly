%{
let parse_error message = print_endline message
let note text = Printf.printf "%s at %d-%d\n" text (symbol_start ()) (symbol_end ())
%}
%token <string> NUMBER
%token PLUS OVER OPEN CLOSE LINE EOF
%left PLUS
%left OVER
%start main
%type <int list> main
%%
main: lines EOF { List.rev $1 };
lines:
  | { note "nothing"; [] }
  | lines sum LINE { note (string_of_int (rhs_start_pos 2).pos_lnum); $2 :: $1 }
  | lines error LINE { note "skipped"; $1 };
sum:
  | NUMBER { int_of_string $1 }
  | OPEN sum CLOSE { $2 }
  | sum PLUS sum { $1 + $3 }
  | sum OVER sum { if $3 = 0 then raise Parsing.Parse_error else $1 / $3 };
