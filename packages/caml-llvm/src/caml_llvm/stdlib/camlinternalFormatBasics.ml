(* The type of format strings.

   The compiler turns a literal into [Format (shape, text)]. The shape, with one constructor for
   each argument, is there to give the format its type; at run time only the text is read. *)

type (_, _, _, _, _, _) shape =
  | Done : ('f, 'b, 'c, 'e, 'e, 'f) shape
  | Int : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (int -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Int32 : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (int32 -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Int64 : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (int64 -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Nativeint : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (nativeint -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Float : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (float -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Char : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (char -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | String : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (string -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Bool : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (bool -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Printer :
      ('a, 'b, 'c, 'd, 'e, 'f) shape
      -> (('b -> 'x -> 'c) -> 'x -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Action : ('a, 'b, 'c, 'd, 'e, 'f) shape -> (('b -> 'c) -> 'a, 'b, 'c, 'd, 'e, 'f) shape
  | Reader :
      ('a, 'b, 'c, 'd, 'e, 'f) shape
      -> ('x -> 'a, 'b, 'c, ('b -> 'x) -> 'd, 'e, 'f) shape
  | Skipped_reader :
      ('a, 'b, 'c, 'd, 'e, 'f) shape
      -> ('a, 'b, 'c, ('b -> 'x) -> 'd, 'e, 'f) shape
  | Nested :
      ('g, 'h, 'i, 'j, 'k, 'l) shape * ('a, 'b, 'c, 'd, 'e, 'f) shape
      -> (('g, 'h, 'i, 'j, 'k, 'l) format6 -> 'a, 'b, 'c, 'd, 'e, 'f) shape

and ('a, 'b, 'c, 'd, 'e, 'f) format6 = Format of ('a, 'b, 'c, 'd, 'e, 'f) shape * string

let[@inline] text (Format (_, text)) = text

(* The caller vouches for the type. *)
let of_text text = CamlinternalRaw.cast (Format (Done, text))
