(* The "@" directives in the literal text of a format, as Format reads them. *)

open Stdlib
open CamlinternalMessage

type t =
  | Literal of string
  | Open_box of string option  (* With what follows in angle brackets, if that is literal. *)
  | Open_tag of string option
  | Close_box
  | Close_tag
  | Break of int * int
  | Flush
  | Flush_newline
  | Force_newline
  | Size of int

let rec skip_while test text i =
  if i < String.length text && test text.[i] then skip_while test text (i + 1) else i

let[@inline never] skip_spaces text i = skip_while (fun c -> c = ' ' || c = '\t') text i
let is_at text i c = i < String.length text && text.[i] = c

(* The integers in "<...>" at [i], and the index after it. *)
let bracketed_numbers text i =
  let rec from i numbers =
    let start = skip_spaces text i in
    let stop = skip_while (fun c -> c = '-' || (c >= '0' && c <= '9')) text start in
    if is_at text start '>' then (List.rev numbers, start + 1)
    else
      match int_of_string_opt (String.sub text start (stop - start)) with
      | Some n -> from stop (n :: numbers)
      | None -> ([], i)
  in
  if is_at text i '<' then from (i + 1) [] else ([], i)

(* The directive whose "@" is just before [i], and the index after it. *)
let[@inline never] read text i =
  let opening make =
    match if is_at text (i + 1) '<' then String.index_from_opt text i '>' else None with
    | Some stop -> (make (Some (String.sub text (i + 2) (stop - i - 2))), stop + 1)
    | None -> (make None, i + 1)
  in
  match text.[i] with
  | '[' -> opening (fun inside -> Open_box inside)
  | '{' -> opening (fun inside -> Open_tag inside)
  | ']' -> (Close_box, i + 1)
  | '}' -> (Close_tag, i + 1)
  | ',' -> (Break (0, 0), i + 1)
  | ' ' -> (Break (1, 0), i + 1)
  | '?' -> (Flush, i + 1)
  | '.' -> (Flush_newline, i + 1)
  | '\n' -> (Force_newline, i + 1)
  | '@' -> (Literal "@", i + 1)
  | ';' -> (
      match bracketed_numbers text (i + 1) with
      | [ spaces ], next -> (Break (spaces, 0), next)
      | [ spaces; offset ], next -> (Break (spaces, offset), next)
      | _ -> (Break (1, 0), i + 1))
  | _ -> (
      match bracketed_numbers text i with
      | [ size ], next -> (Size size, next)
      | _ -> (Literal (String.sub text (i - 1) 2), i + 1))

(* The indentation and style that a description such as "hov 2" asks for. *)
let[@inline never] box description : int * CamlinternalLayout.style =
  let invalid () =
    failwith ("invalid box description " ^ CamlinternalConvert.quoted '"' description)
  in
  let start = skip_spaces description 0 in
  let stop = skip_while (fun c -> c >= 'a' && c <= 'z') description start in
  let first = skip_spaces description stop in
  let last = skip_while (fun c -> c = '-' || (c >= '0' && c <= '9')) description first in
  if skip_spaces description last < String.length description then invalid ();
  let indent =
    if first = last then 0
    else
      try int_of_string (String.sub description first (last - first))
      with Failure _ -> invalid ()
  in
  match String.sub description start (stop - start) with
  | "" | "b" -> (indent, Structural)
  | "h" -> (indent, Horizontal)
  | "v" -> (indent, Vertical)
  | "hv" -> (indent, Consistent)
  | "hov" -> (indent, Packed)
  | _ -> invalid ()
