(* Pretty-printing in boxes. *)

module Layout = CamlinternalLayout
module Hints = CamlinternalHints

type stag = ..
type tag = string
type stag += String_tag of tag

type formatter_out_functions = Layout.device = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type formatter_stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

type formatter = {
  page : Layout.t;
  mutable reserve : int;  (* From the greatest indentation to the margin. *)
  mutable on_tags : formatter_stag_functions;
  mutable prints_tags : bool;
  mutable marks_tags : bool;
  mutable printed_tags : stag list;
  mutable marked_tags : stag list;
}

(* Boxes, text and breaks *)

let pp_open_box f indent = Layout.open_box f.page indent Structural
let pp_open_hbox f () = Layout.open_box f.page 0 Horizontal
let pp_open_vbox f indent = Layout.open_box f.page indent Vertical
let pp_open_hvbox f indent = Layout.open_box f.page indent Consistent
let pp_open_hovbox f indent = Layout.open_box f.page indent Packed
let pp_close_box f () = Layout.close_box f.page
let pp_print_substring_as ~pos ~len f size text = Layout.text f.page size text pos len
let pp_print_substring ~pos ~len f text = Layout.text f.page len text pos len
let pp_print_as f size text = Layout.text f.page size text 0 (String.length text)
let pp_print_string f text = pp_print_as f (String.length text) text
let pp_print_bytes f data = pp_print_string f (Bytes.to_string data)
let pp_print_int f n = pp_print_string f (string_of_int n)
let pp_print_float f x = pp_print_string f (string_of_float x)
let pp_print_char f c = pp_print_string f (String.make 1 c)
let pp_print_bool f b = pp_print_string f (string_of_bool b)
let pp_print_nothing _ () = ()

let pp_print_custom_break f ~fits ~breaks =
  let before, spaces, after = fits in
  Layout.break f.page (Break { fits; breaks }) (String.length before + spaces + String.length after)

let[@inline never] pp_print_break f spaces offset =
  pp_print_custom_break f ~fits:("", spaces, "") ~breaks:("", offset, "")

let pp_print_space f () = pp_print_break f 1 0
let pp_print_cut f () = pp_print_break f 0 0
let pp_force_newline f () = Layout.send_marker f.page (Act (fun () -> Layout.new_line f.page))
let pp_print_if_newline f () = Layout.send_marker f.page If_newline
let pp_open_tbox f () = Layout.open_tab_box f.page
let pp_close_tbox f () = Layout.close_tab_box f.page
let pp_set_tab f () = Layout.set_tab f.page
let pp_print_tbreak f spaces offset = Layout.break f.page (Tab_break { spaces; offset }) spaces
let pp_print_tab f () = pp_print_tbreak f 0 0

(* Tags *)

let[@inline never] pp_open_stag f tag =
  let mark () =
    Layout.write f.page (f.on_tags.mark_open_stag tag);
    f.marked_tags <- tag :: f.marked_tags
  in
  if f.prints_tags then begin
    f.printed_tags <- tag :: f.printed_tags;
    f.on_tags.print_open_stag tag
  end;
  if f.marks_tags then Layout.hold_marker f.page (Act mark)

let[@inline never] pp_close_stag f () =
  let mark () =
    match f.marked_tags with
    | [] -> ()
    | tag :: outer ->
        f.marked_tags <- outer;
        Layout.write f.page (f.on_tags.mark_close_stag tag)
  in
  if f.marks_tags then Layout.hold_marker f.page (Act mark);
  match f.printed_tags with
  | tag :: outer when f.prints_tags ->
      f.printed_tags <- outer;
      f.on_tags.print_close_stag tag
  | _ -> ()

let pp_set_print_tags f enabled = f.prints_tags <- enabled
let pp_set_mark_tags f enabled = f.marks_tags <- enabled
let pp_set_tags f enabled = pp_set_print_tags f enabled; pp_set_mark_tags f enabled
let pp_get_print_tags f () = f.prints_tags
let pp_get_mark_tags f () = f.marks_tags
let pp_set_formatter_stag_functions f functions = f.on_tags <- functions
let pp_get_formatter_stag_functions f () = f.on_tags

(* Flushing *)

let restart f =
  f.printed_tags <- [];
  f.marked_tags <- [];
  Layout.restart f.page

let[@inline never] finish f ~newline =
  List.iter (fun _ -> pp_close_stag f ()) f.printed_tags;
  Layout.send_all f.page;
  if newline then f.page.device.out_newline ();
  restart f

let pp_print_flush f () = finish f ~newline:false; f.page.device.out_flush ()
let pp_print_newline f () = finish f ~newline:true; f.page.device.out_flush ()

(* Geometry *)

type geometry = { max_indent : int; margin : int }

let pp_infinity = Layout.endless
let pp_get_margin f () = f.page.margin
let pp_get_max_indent f () = f.page.max_indent
let pp_get_geometry f () = { max_indent = f.page.max_indent; margin = f.page.margin }

let pp_set_max_indent f limit =
  if limit > 1 && limit < f.page.margin then begin
    f.reserve <- f.page.margin - limit;
    f.page.max_indent <- limit;
    restart f
  end

let pp_set_margin f wanted =
  if wanted > 0 then begin
    let margin = min wanted (pp_infinity - 1) and limit = f.page.max_indent in
    f.page.margin <- margin;
    pp_set_max_indent f (if limit <= margin then limit else max (margin - f.reserve) (margin / 2))
  end

let flaw { max_indent; margin } =
  if max_indent < 2 then Some "max_indent < 2"
  else if margin <= max_indent then Some "margin <= max_indent"
  else if margin >= pp_infinity then Some "margin >= pp_infinity"
  else None

let check_geometry geometry = flaw geometry = None
let apply_geometry f { max_indent; margin } = pp_set_margin f margin; pp_set_max_indent f max_indent
let pp_update_geometry f change = apply_geometry f (change (pp_get_geometry f ()))

let pp_set_geometry f ~max_indent ~margin =
  match flaw { max_indent; margin } with
  | Some problem -> invalid_arg ("Format.pp_set_geometry: " ^ problem)
  | None -> apply_geometry f { max_indent; margin }

let pp_safe_set_geometry f ~max_indent ~margin =
  if check_geometry { max_indent; margin } then apply_geometry f { max_indent; margin }

let pp_set_max_boxes f depth = if depth > 1 then f.page.max_boxes <- depth
let pp_get_max_boxes f () = f.page.max_boxes
let pp_over_max_boxes f () = f.page.depth = f.page.max_boxes
let pp_set_ellipsis_text f text = f.page.ellipsis <- text
let pp_get_ellipsis_text f () = f.page.ellipsis

(* Where output goes *)

let pp_set_formatter_out_functions f device = f.page.device <- device
let pp_get_formatter_out_functions f () = f.page.device

let pp_set_formatter_output_functions f out_string out_flush =
  f.page.device <- { f.page.device with out_string; out_flush }

let pp_get_formatter_output_functions f () = (f.page.device.out_string, f.page.device.out_flush)
let blank_line = String.make 80 ' '

(* Layout goes through whatever [out_string] the formatter has when it is written. *)
let send_to f out_string out_flush =
  let rec blanks count =
    if count > 0 then begin
      f.page.device.out_string blank_line 0 (min count 80);
      blanks (count - 80)
    end
  in
  let out_newline () = Layout.write f.page "\n" in
  f.page.device <- { out_string; out_flush; out_newline; out_spaces = blanks; out_indent = blanks }

let pp_set_formatter_out_channel f channel =
  send_to f (output_substring channel) (fun () -> flush channel)

let formatter_of_out_functions device =
  let marker opener = function String_tag name -> opener ^ name ^ ">" | _ -> "" in
  {
    page = Layout.create device;
    reserve = 10;
    on_tags =
      {
        mark_open_stag = (fun tag -> marker "<" tag);
        mark_close_stag = (fun tag -> marker "</" tag);
        print_open_stag = ignore;
        print_close_stag = ignore;
      };
    prints_tags = false;
    marks_tags = false;
    printed_tags = [];
    marked_tags = [];
  }

let make_formatter out_string out_flush =
  let f =
    formatter_of_out_functions
      { out_string; out_flush; out_newline = ignore; out_spaces = ignore; out_indent = ignore }
  in
  send_to f out_string out_flush;
  f

let formatter_of_out_channel channel =
  make_formatter (output_substring channel) (fun () -> flush channel)

let formatter_of_buffer buffer = make_formatter (Buffer.add_substring buffer) ignore

let make_synchronized_formatter out_string out_flush =
  Domain.DLS.new_key (fun () ->
      let pending = Buffer.create 512 in
      make_formatter (Buffer.add_substring pending) (fun () ->
          out_string (Buffer.contents pending) 0 (Buffer.length pending);
          Buffer.clear pending;
          out_flush ()))

let synchronized_formatter_of_out_channel channel =
  make_synchronized_formatter (output_substring channel) (fun () -> flush channel)

let flushed_at_exit f = at_exit (pp_print_flush f); f
let err_formatter = flushed_at_exit (formatter_of_out_channel stderr)
let std_formatter = flushed_at_exit (formatter_of_out_channel stdout)
let stdbuf = Buffer.create 512
let str_formatter = formatter_of_buffer stdbuf
let get_std_formatter () = std_formatter
let get_err_formatter () = err_formatter
let get_str_formatter () = str_formatter
let get_stdbuf () = stdbuf

let flush_str_formatter () =
  finish str_formatter ~newline:false;
  let text = Buffer.contents stdbuf in
  Buffer.reset stdbuf;
  text

let text_of print =
  let buffer = Buffer.create 64 in
  let f = formatter_of_buffer buffer in
  print f;
  finish f ~newline:false;
  Buffer.contents buffer

type symbolic_output_item =
  | Output_flush
  | Output_newline
  | Output_string of string
  | Output_spaces of int
  | Output_indent of int

type symbolic_output_buffer = symbolic_output_item list ref

let make_symbolic_output_buffer () = ref []
let clear_symbolic_output_buffer items = items := []
let get_symbolic_output_buffer items = List.rev !items
let add_symbolic_output_item items item = items := item :: !items

let flush_symbolic_output_buffer items =
  let so_far = get_symbolic_output_buffer items in
  items := [];
  so_far

let formatter_of_symbolic_output_buffer items =
  let add item = add_symbolic_output_item items item in
  formatter_of_out_functions
    {
      out_string = (fun text start count -> add (Output_string (String.sub text start count)));
      out_flush = (fun () -> add Output_flush);
      out_newline = (fun () -> add Output_newline);
      out_spaces = (fun count -> add (Output_spaces count));
      out_indent = (fun count -> add (Output_indent count));
    }

(* Printers for containers *)

let pp_print_iter ?(pp_sep = pp_print_cut) iter print f items =
  let started = ref false in
  iter (fun x -> if !started then pp_sep f () else started := true; print f x) items

let pp_print_list ?pp_sep print f items = pp_print_iter ?pp_sep List.iter print f items
let pp_print_array ?pp_sep print f items = pp_print_iter ?pp_sep Array.iter print f items
let pp_print_seq ?pp_sep print f items = pp_print_iter ?pp_sep Seq.iter print f items

let pp_print_option ?(none = pp_print_nothing) print f = function
  | Some x -> print f x
  | None -> none f ()

let pp_print_result ~ok ~error f = function Ok x -> ok f x | Error e -> error f e
let pp_print_either ~left ~right f = function Either.Left x -> left f x | Right y -> right f y

let pp_print_text f text =
  let rec from pos =
    let stop = Hints.skip_while (fun c -> c <> ' ' && c <> '\n') text pos in
    if pos < String.length text then pp_print_substring ~pos ~len:(stop - pos) f text;
    if stop < String.length text then begin
      if text.[stop] = ' ' then pp_print_space f () else pp_force_newline f ();
      from (stop + 1)
    end
  in
  from 0

(* Format strings *)

type 'sink piece = ('sink, unit) CamlinternalFormat.piece

(* The pieces up to the first literal ">", and those after it. *)
let rec split_at_bracket inside : _ piece list -> _ = function
  | [] -> None
  | Literal text :: rest when String.contains text '>' ->
      let stop = String.index text '>' in
      let before = String.sub text 0 stop in
      let after = String.sub text (stop + 1) (String.length text - stop - 1) in
      Some CamlinternalFormat.(List.rev (Literal before :: inside), Literal after :: rest)
  | piece :: rest -> split_at_bracket (piece :: inside) rest

let obey f : Hints.t -> unit = function
  | Open_box description ->
      let indent, style = Hints.box (Option.value description ~default:"") in
      Layout.open_box f.page indent style
  | Open_tag name -> pp_open_stag f (String_tag (Option.value name ~default:""))
  | Literal plain -> pp_print_string f plain
  | Close_box -> pp_close_box f ()
  | Close_tag -> pp_close_stag f ()
  | Break (spaces, offset) -> pp_print_break f spaces offset
  | Flush -> pp_print_flush f ()
  | Flush_newline -> pp_print_newline f ()
  | Force_newline -> pp_force_newline f ()
  | Size _ -> ()

(* [size] is what "@<n>" has said of the next text, or else -1. *)
let rec play f size : formatter piece list -> unit = function
  | [] -> ()
  | Literal text :: rest -> play_literal f size text 0 rest
  | Data text :: rest ->
      pp_print_as f (if size < 0 then String.length text else size) text;
      play f (-1) rest
  | Flush :: rest -> pp_print_flush f (); play f (-1) rest
  | Call print :: rest -> print f; play f (-1) rest

and play_literal f size text pos rest =
  let stop = Hints.skip_while (fun c -> c <> '@') text pos in
  if stop > pos then begin
    Layout.text f.page (if size < 0 then stop - pos else size) text pos (stop - pos);
    play_literal f (-1) text stop rest
  end
  else if pos = String.length text then play f size rest
  else if pos + 1 = String.length text then
    match rest with
    | Data sign :: _ when sign == CamlinternalFormat.percent -> play f size rest
    | _ -> play f size (Data "@" :: rest)
  else
    let hint, next = Hints.read text (pos + 1) in
    match hint with
    | Size size -> play_literal f size text next rest
    | (Open_box None | Open_tag None) when Hints.is_at text next '<' -> (
        (* What stands in angle brackets may take arguments, and so span several pieces. *)
        match split_at_bracket [] rest with
        | None -> obey f hint; play_literal f (-1) text next rest
        | Some (inside, rest) ->
            let inside = Some (text_of (fun g -> play_literal g (-1) text (next + 1) inside)) in
            obey f (match hint with Open_box _ -> Open_box inside | _ -> Open_tag inside);
            play f (-1) rest)
    | _ -> obey f hint; play_literal f (-1) text next rest

let kdprintf finish format =
  CamlinternalFormat.collect (fun pieces -> finish (fun f -> play f (-1) pieces)) format

let kfprintf finish f format =
  CamlinternalFormat.collect (fun pieces -> play f (-1) pieces; finish f) format

let kasprintf finish format = kdprintf (fun print -> finish (text_of print)) format

let ksprintf finish format =
  let print f : (unit, string) CamlinternalFormat.piece -> formatter piece = function
    | Call make -> Call (fun _ -> pp_print_string f (make ()))
    | (Literal _ | Data _ | Flush) as piece -> CamlinternalRaw.cast piece
  in
  CamlinternalFormat.collect
    (fun pieces -> finish (text_of (fun f -> play f (-1) (List.map (print f) pieces))))
    format

let ikfprintf finish f format = CamlinternalFormat.discard (fun () -> finish f) format
let fprintf f format = kfprintf ignore f format
let ifprintf f format = ikfprintf ignore f format
let printf format = fprintf std_formatter format
let eprintf format = fprintf err_formatter format
let sprintf format = ksprintf Fun.id format
let asprintf format = kasprintf Fun.id format
let dprintf format = kdprintf Fun.id format

(* The same on the standard formatter *)

let open_box x = pp_open_box std_formatter x
let close_box () = pp_close_box std_formatter ()
let open_hbox () = pp_open_hbox std_formatter ()
let open_vbox x = pp_open_vbox std_formatter x
let open_hvbox x = pp_open_hvbox std_formatter x
let open_hovbox x = pp_open_hovbox std_formatter x
let print_string x = pp_print_string std_formatter x
let print_substring ~pos ~len text = pp_print_substring std_formatter ~pos ~len text
let print_bytes x = pp_print_bytes std_formatter x
let print_as size text = pp_print_as std_formatter size text
let print_substring_as ~pos ~len size text = pp_print_substring_as std_formatter ~pos ~len size text
let print_int x = pp_print_int std_formatter x
let print_float x = pp_print_float std_formatter x
let print_char x = pp_print_char std_formatter x
let print_bool x = pp_print_bool std_formatter x
let print_space () = pp_print_space std_formatter ()
let print_cut () = pp_print_cut std_formatter ()
let print_break spaces offset = pp_print_break std_formatter spaces offset
let force_newline () = pp_force_newline std_formatter ()
let print_if_newline () = pp_print_if_newline std_formatter ()
let print_flush () = pp_print_flush std_formatter ()
let print_newline () = pp_print_newline std_formatter ()
let set_margin x = pp_set_margin std_formatter x
let get_margin () = pp_get_margin std_formatter ()
let set_max_indent x = pp_set_max_indent std_formatter x
let get_max_indent () = pp_get_max_indent std_formatter ()
let set_geometry ~max_indent ~margin = pp_set_geometry std_formatter ~max_indent ~margin
let safe_set_geometry ~max_indent ~margin = pp_safe_set_geometry std_formatter ~max_indent ~margin
let update_geometry x = pp_update_geometry std_formatter x
let get_geometry () = pp_get_geometry std_formatter ()
let set_max_boxes x = pp_set_max_boxes std_formatter x
let get_max_boxes () = pp_get_max_boxes std_formatter ()
let over_max_boxes () = pp_over_max_boxes std_formatter ()
let open_tbox () = pp_open_tbox std_formatter ()
let close_tbox () = pp_close_tbox std_formatter ()
let set_tab () = pp_set_tab std_formatter ()
let print_tab () = pp_print_tab std_formatter ()
let print_tbreak spaces offset = pp_print_tbreak std_formatter spaces offset
let set_ellipsis_text x = pp_set_ellipsis_text std_formatter x
let get_ellipsis_text () = pp_get_ellipsis_text std_formatter ()
let open_stag x = pp_open_stag std_formatter x
let close_stag () = pp_close_stag std_formatter ()
let set_tags x = pp_set_tags std_formatter x
let set_print_tags x = pp_set_print_tags std_formatter x
let set_mark_tags x = pp_set_mark_tags std_formatter x
let get_print_tags () = pp_get_print_tags std_formatter ()
let get_mark_tags () = pp_get_mark_tags std_formatter ()
let set_formatter_out_channel x = pp_set_formatter_out_channel std_formatter x
let set_formatter_output_functions write flush =
  pp_set_formatter_output_functions std_formatter write flush
let get_formatter_output_functions () = pp_get_formatter_output_functions std_formatter ()
let set_formatter_out_functions x = pp_set_formatter_out_functions std_formatter x
let get_formatter_out_functions () = pp_get_formatter_out_functions std_formatter ()
let set_formatter_stag_functions x = pp_set_formatter_stag_functions std_formatter x
let get_formatter_stag_functions () = pp_get_formatter_stag_functions std_formatter ()
