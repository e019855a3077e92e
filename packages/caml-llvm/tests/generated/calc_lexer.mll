{ open Calc_parser }

let digit = ['0'-'9']

rule token = parse
  | ' '+ { token lexbuf }
  | '\n' { Lexing.new_line lexbuf; LINE }
  | (digit+ as whole) ('.' (digit+ as part))? { NUMBER (whole ^ Option.value part ~default:"") }
  | "(*" { comment lexbuf }
  | '+' { PLUS }
  | '/' { OVER }
  | '(' { OPEN }
  | ')' { CLOSE }
  | eof { EOF }

and comment = parse
  | "*)" { token lexbuf }
  | _ { comment lexbuf }
