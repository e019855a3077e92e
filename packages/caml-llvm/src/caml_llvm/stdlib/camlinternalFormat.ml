(* Taking the arguments of a format one by one, and handing on what there is to print.

   The format's type says what each argument is, so here they are taken on trust. *)

open Stdlib
open CamlinternalRaw
module Convert = CamlinternalConvert
module Directive = CamlinternalDirective

type ('sink, 'result) piece =
  | Literal of string
  | Data of string
  | Flush
  | Call of ('sink -> 'result)

(* What "%%" gives. Format knows it by its address, since "@%%" has a meaning there. *)
let percent = CamlinternalText.of_char '%'

type any = private Any of any

let show ({ letter; flags; _ } as c : Directive.conversion) (value : any) =
  let width = max 0 c.width and precision = c.precision in
  match (letter, c.size) with
  | 'd', ' ' when flags lor width = 0 && precision < 0 -> string_of_int (cast value)
  | 's', _ when width = 0 -> cast value
  | _, ('L' | 'n' | 'l') ->
      if c.size = 'L' then Convert.int64 letter flags width precision (cast value)
      else if c.size = 'n' then Convert.nativeint letter flags width precision (cast value)
      else Convert.int32 letter flags width precision (cast value)
  | ('d' | 'i' | 'u' | 'x' | 'X' | 'o'), _ -> Convert.int letter flags width precision (cast value)
  | ('l' | 'L' | 'n' | 'N'), _ -> Convert.int 'u' 0 0 (-1) (cast value)
  | ('s' | 'S'), _ -> Convert.string letter flags width precision (cast value)
  | ('c' | 'C'), _ -> Convert.char letter flags width precision (cast value)
  | ('b' | 'B'), _ -> Convert.bool letter flags width precision (cast value)
  | '{', _ -> Directive.signature c.body
  | _ -> Convert.float letter flags width precision (cast value)

let rec reverse onto = function [] -> onto | piece :: rest -> reverse (piece :: onto) rest

(* With [wanted] false, nothing is converted and the pieces are of no use. *)
let[@inline never] rec gather wanted (finish : (any, any) piece list -> any) pieces directives =
  let[@inline] next piece rest = gather wanted finish (piece :: pieces) rest in
  match (directives : Directive.t list) with
  | [] -> finish (reverse [] pieces)
  | Text text :: rest -> next (Literal text) rest
  | Flush :: rest -> next Flush rest
  | Conversion c :: rest -> (
      let[@inline] resume directives = gather wanted finish pieces directives in
      match c.letter with
      | '%' -> next (Data percent) rest
      | '@' -> next (Data "@") rest
      | '(' when c.skipped -> resume (Directive.parse c.body @ rest)
      | _ when c.skipped -> next (Call (fun _ -> invalid_arg "Printf: bad conversion %_")) rest
      | '(' -> cast (fun format -> resume (Directive.of_format format @ rest))
      | 'a' -> cast (fun print (value : any) -> next (Call (fun sink -> print sink value)) rest)
      | 't' -> cast (fun print -> next (Call print) rest)
      | '[' | 'r' ->
          cast (fun _ -> next (Call (fun _ -> invalid_arg "Printf: bad conversion %[")) rest)
      | _ when c.width = Directive.starred ->
          cast (fun n ->
              let flags = if n < 0 then c.flags lor Convert.left else c.flags in
              resume (Conversion { c with flags; width = abs n } :: rest))
      | letter when c.precision = Directive.starred ->
          cast (fun n ->
              let precision = if letter = 'h' || letter = 'H' then max n (-1) else abs n in
              resume (Conversion { c with precision } :: rest))
      | _ -> cast (fun value -> next (Data (if wanted then show c value else "")) rest))

(* Once every argument has come, calls [finish] on the pieces. *)
let collect (finish : ('b, 'c) piece list -> 'f) (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) : 'a =
  cast (gather true (cast finish) [] (Directive.of_format format))

let discard (finish : unit -> 'f) (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) : 'a =
  cast (gather false (fun _ -> cast (finish ())) [] (Directive.of_format format))

let[@inline] play ~text ~flush ~call pieces =
  let rec each = function
    | [] -> ()
    | (Literal part | Data part) :: rest -> text part; each rest
    | Flush :: rest -> flush (); each rest
    | Call print :: rest -> call print; each rest
  in
  each pieces
