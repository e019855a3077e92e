(* The line breaker behind Format, after Oppen, "Prettyprinting" (1980).

   Tokens wait in a queue until their extent is known: for a box, the length of all that it holds;
   for a break, the length up to the next one. A token is also let go, as if endless, once what
   waits is longer than the rest of the line. Every choice made here is the one OCaml makes. *)

open Stdlib

type style = Horizontal | Vertical | Consistent | Packed | Structural

(* Text before a gap, its size, and text after it. *)
type gap = string * int * string

type kind =
  | Text of string * int * int
  | Break of { fits : gap; breaks : gap }
  | Tab_break of { spaces : int; offset : int }
  | Open of { indent : int; style : style }
  | If_newline
  | Act of (unit -> unit)  (* Takes no room. *)
  | Close

(* While [extent] is negative, it is minus the length of all that came before. *)
type token = { kind : kind; length : int; mutable extent : int }

type box = { style : style; width : int }

type device = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type t = {
  mutable device : device;
  mutable margin : int;
  mutable max_indent : int;
  mutable max_boxes : int;
  mutable ellipsis : string;
  (* Where tokens come in. *)
  waiting : token Queue.t;
  mutable unmeasured : (int * token) list;  (* With the value of [received] just after each. *)
  mutable received : int;
  mutable depth : int;
  (* Where they go out. *)
  mutable sent : int;
  mutable room : int;
  mutable indent : int;
  mutable fresh_line : bool;
  mutable boxes : box list;
  mutable tab_boxes : int list ref list;
}

let endless = 1_000_000_010
let column page = page.margin - page.room
let write page text = page.device.out_string text 0 (String.length text)

(* Going out *)

let put_text page size text start count =
  page.room <- page.room - size;
  page.device.out_string text start count;
  page.fresh_line <- false

let[@inline never] put_edge page text =
  let size = String.length text in
  if size > 0 then put_text page size text 0 size

let stay_on_line page (before, spaces, after) =
  put_edge page before;
  page.room <- page.room - spaces;
  page.device.out_spaces spaces;
  put_edge page after

let[@inline never] start_line page width (before, offset, after) =
  put_edge page before;
  page.device.out_newline ();
  page.fresh_line <- true;
  page.indent <- min page.max_indent (page.margin - width + offset);
  page.room <- page.margin - page.indent;
  page.device.out_indent page.indent;
  put_edge page after

let new_line page =
  match page.boxes with
  | [] -> page.device.out_newline ()
  | box :: _ -> start_line page box.width ("", 0, "")

let must_break page box extent (before, offset, _) =
  let overflows = extent + String.length before > page.room in
  match box.style with
  | Horizontal -> false
  | Vertical | Consistent -> true
  | Packed -> overflows
  | Structural ->
      (not page.fresh_line) && (overflows || page.indent > page.margin - box.width + offset)

let enter_box page extent indent style =
  (match page.boxes with
  | box :: _ when box.style = Horizontal || box.width <= page.room -> ()
  | _ -> if column page > page.max_indent then new_line page);
  let style = if style <> Vertical && extent <= page.room then Horizontal else style in
  page.boxes <- { style; width = page.room - indent } :: page.boxes

let go_to_tab page stops spaces offset =
  let here = column page in
  match (List.find_opt (fun stop -> stop >= here) stops, stops) with
  | Some stop, _ -> stay_on_line page ("", stop - here + spaces, "")
  | None, [] -> stay_on_line page ("", spaces, "")
  | None, first :: _ -> start_line page page.margin ("", first + offset, "")

let all_but_first = function [] -> [] | _ :: rest -> rest

let emit page extent = function
  | Text (text, start, count) -> put_text page extent text start count
  | Open { indent; style } -> enter_box page extent indent style
  | Close -> page.boxes <- all_but_first page.boxes
  | Act action -> action ()
  | Break { fits; breaks } -> (
      match page.boxes with
      | [] -> ()
      | box :: _ ->
          if must_break page box extent breaks then start_line page box.width breaks
          else stay_on_line page fits)
  | Tab_break { spaces; offset } -> (
      match page.tab_boxes with [] -> () | stops :: _ -> go_to_tab page !stops spaces offset)
  | If_newline ->
      if page.indent <> column page && not (Queue.is_empty page.waiting) then begin
        let skipped = Queue.take page.waiting in
        page.sent <- page.sent - skipped.length;
        page.room <- page.room + skipped.extent
      end

let[@inline never] rec send page =
  match Queue.peek_opt page.waiting with
  | Some token when token.extent >= 0 || page.received - page.sent >= page.room ->
      Queue.drop page.waiting;
      emit page (if token.extent >= 0 then token.extent else endless) token.kind;
      page.sent <- page.sent + token.length;
      send page
  | _ -> ()

(* Coming in *)

let[@inline] visible page = page.depth < page.max_boxes

let[@inline never] hold page token =
  page.received <- page.received + token.length;
  Queue.add token page.waiting

let hold_marker page kind = hold page { kind; length = 0; extent = 0 }
let[@inline never] send_marker page kind = if visible page then (hold_marker page kind; send page)

let[@inline never] send_text page size text start count =
  hold page { kind = Text (text, start, count); length = size; extent = size };
  send page

let text page size text start count = if visible page then send_text page size text start count

(* Fixes the extent of the latest unmeasured token, if it is of the sort asked for. *)
let[@inline never] measure page ~box =
  match page.unmeasured with
  | (mark, _) :: _ when mark < page.sent -> page.unmeasured <- []
  | (_, token) :: earlier when box = match token.kind with Open _ -> true | _ -> false ->
      token.extent <- token.extent + page.received;
      page.unmeasured <- earlier
  | _ -> ()

let[@inline never] hold_unmeasured page ~ends_break kind length =
  let token = { kind; length; extent = -page.received } in
  hold page token;
  if ends_break then measure page ~box:false;
  page.unmeasured <- (page.received, token) :: page.unmeasured

let break page kind length = if visible page then hold_unmeasured page ~ends_break:true kind length

let[@inline never] open_box page indent style =
  page.depth <- page.depth + 1;
  if visible page then hold_unmeasured page ~ends_break:false (Open { indent; style }) 0
  else if page.depth = page.max_boxes then
    let size = String.length page.ellipsis in
    send_text page size page.ellipsis 0 size

let[@inline never] close_box page =
  if page.depth > 1 then begin
    if visible page then begin
      hold_marker page Close;
      measure page ~box:false;
      measure page ~box:true
    end;
    page.depth <- page.depth - 1
  end

let open_tab_box page =
  page.depth <- page.depth + 1;
  send_marker page (Act (fun () -> page.tab_boxes <- ref [] :: page.tab_boxes))

let close_tab_box page =
  if page.depth > 1 && visible page then begin
    send_marker page (Act (fun () -> page.tab_boxes <- all_but_first page.tab_boxes));
    page.depth <- page.depth - 1
  end

let set_tab page =
  let add () =
    match page.tab_boxes with
    | [] -> ()
    | stops :: _ -> stops := List.merge Int.compare !stops [ column page ]
  in
  send_marker page (Act add)

(* The whole page *)

let[@inline never] restart page =
  Queue.clear page.waiting;
  page.unmeasured <- [];
  page.boxes <- [];
  page.tab_boxes <- [];
  page.received <- 1;
  page.sent <- 1;
  page.depth <- 0;
  page.indent <- 0;
  page.room <- page.margin;
  open_box page 0 Packed

let create device =
  let page =
    {
      device;
      margin = 78;
      max_indent = 68;
      max_boxes = max_int;
      ellipsis = ".";
      waiting = Queue.create ();
      unmeasured = [];
      received = 1;
      depth = 0;
      sent = 1;
      room = 78;
      indent = 0;
      fresh_line = true;
      boxes = [];
      tab_boxes = [];
    }
  in
  restart page;
  page

let send_all page =
  while page.depth > 1 do
    close_box page
  done;
  page.received <- endless;
  send page
