(* What the lexers that ocamllex generates run on. They read and write these records directly. *)

type position = {
  pos_fname : string;
  pos_lnum : int;
  pos_bol : int;
  pos_cnum : int;
}

type lexbuf = {
  refill_buff : lexbuf -> unit;
  mutable lex_buffer : bytes;
  mutable lex_buffer_len : int;
  mutable lex_abs_pos : int;
  mutable lex_start_pos : int;
  mutable lex_curr_pos : int;
  mutable lex_last_pos : int;
  mutable lex_last_action : int;
  mutable lex_eof_reached : bool;
  mutable lex_mem : int array;
  mutable lex_start_p : position;
  mutable lex_curr_p : position;
}

type lex_tables = {
  lex_base : string;
  lex_backtrk : string;
  lex_default : string;
  lex_trans : string;
  lex_check : string;
  lex_base_code : string;
  lex_backtrk_code : string;
  lex_default_code : string;
  lex_trans_code : string;
  lex_check_code : string;
  lex_code : string;
}

let dummy_pos = { pos_fname = ""; pos_lnum = 0; pos_bol = 0; pos_cnum = -1 }

(* Buffers *)

let create with_positions refill_buff data size ended =
  let start = if with_positions then { dummy_pos with pos_lnum = 1; pos_cnum = 0 } else dummy_pos in
  {
    refill_buff;
    lex_buffer = data;
    lex_buffer_len = size;
    lex_abs_pos = 0;
    lex_start_pos = 0;
    lex_curr_pos = 0;
    lex_last_pos = 0;
    lex_last_action = 0;
    lex_eof_reached = ended;
    lex_mem = [||];
    lex_start_p = start;
    lex_curr_p = start;
  }

let from_string ?(with_positions = true) text =
  let refill lexbuf = lexbuf.lex_eof_reached <- true in
  create with_positions refill (Bytes.of_string text) (String.length text) true

(* Drops what comes before the current lexeme, and grows the buffer if that is not enough. *)
let make_room lexbuf extra =
  let dropped = lexbuf.lex_start_pos and old = lexbuf.lex_buffer in
  let kept = lexbuf.lex_buffer_len - dropped in
  if kept + extra > Bytes.length old then lexbuf.lex_buffer <- Bytes.create (2 * Bytes.length old);
  Bytes.blit old dropped lexbuf.lex_buffer 0 kept;
  lexbuf.lex_buffer_len <- kept;
  lexbuf.lex_abs_pos <- lexbuf.lex_abs_pos + dropped;
  lexbuf.lex_start_pos <- 0;
  lexbuf.lex_curr_pos <- lexbuf.lex_curr_pos - dropped;
  lexbuf.lex_last_pos <- lexbuf.lex_last_pos - dropped;
  Array.map_inplace (fun mark -> if mark < 0 then mark else mark - dropped) lexbuf.lex_mem

let from_function ?(with_positions = true) read =
  let chunk = Bytes.create 512 in
  let refill lexbuf =
    let count = max 0 (read chunk (Bytes.length chunk)) in
    if count = 0 then lexbuf.lex_eof_reached <- true;
    if lexbuf.lex_buffer_len + count > Bytes.length lexbuf.lex_buffer then make_room lexbuf count;
    Bytes.blit chunk 0 lexbuf.lex_buffer lexbuf.lex_buffer_len count;
    lexbuf.lex_buffer_len <- lexbuf.lex_buffer_len + count
  in
  create with_positions refill (Bytes.create 1024) 0 false

let from_channel ?with_positions channel =
  from_function ?with_positions (fun chunk count -> input channel chunk 0 count)

(* Positions *)

let with_positions lexbuf = lexbuf.lex_curr_p != dummy_pos
let set_filename lexbuf pos_fname = lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_fname }

let set_position lexbuf position =
  lexbuf.lex_abs_pos <- position.pos_cnum;
  lexbuf.lex_curr_p <- { position with pos_fname = lexbuf.lex_curr_p.pos_fname }

let new_line ({ lex_curr_p = here; _ } as lexbuf) =
  if with_positions lexbuf then
    lexbuf.lex_curr_p <- { here with pos_lnum = here.pos_lnum + 1; pos_bol = here.pos_cnum }

let flush_input lexbuf =
  lexbuf.lex_buffer_len <- 0;
  lexbuf.lex_curr_pos <- 0;
  lexbuf.lex_abs_pos <- 0;
  if with_positions lexbuf then
    lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_lnum = 1; pos_bol = 0; pos_cnum = 0 }

let lexeme_start_p lexbuf = lexbuf.lex_start_p
let lexeme_end_p lexbuf = lexbuf.lex_curr_p
let lexeme_start lexbuf = lexbuf.lex_start_p.pos_cnum
let lexeme_end lexbuf = lexbuf.lex_curr_p.pos_cnum

(* Lexemes *)

let sub_lexeme lexbuf start stop = Bytes.sub_string lexbuf.lex_buffer start (stop - start)

let sub_lexeme_opt lexbuf start stop =
  if start < 0 then None else Some (sub_lexeme lexbuf start stop)

let sub_lexeme_char lexbuf i = Bytes.get lexbuf.lex_buffer i
let sub_lexeme_char_opt lexbuf i = if i < 0 then None else Some (sub_lexeme_char lexbuf i)
let lexeme lexbuf = sub_lexeme lexbuf lexbuf.lex_start_pos lexbuf.lex_curr_pos
let lexeme_char lexbuf i = sub_lexeme_char lexbuf (lexbuf.lex_start_pos + i)

(* The automaton *)

let[@inline] entry table i = String.get_int16_le table (2 * i)
let end_of_input = 256

(* Rows overlap in [values]; [owners] says to which state each entry belongs. *)
let[@inline] packed values owners defaults row state symbol =
  if entry owners (row + symbol) = state then entry values (row + symbol) else entry defaults state

(* Moves the marks that "as" needs. The program at [i] is pairs of a target and a source, where
   255 as the first ends it, and as the second stands for [fresh]. *)
let rec move_marks tables lexbuf fresh i =
  match String.get_uint8 tables.lex_code i with
  | 255 -> ()
  | target ->
      let source = String.get_uint8 tables.lex_code (i + 1) in
      lexbuf.lex_mem.(target) <- (if source = 255 then fresh else lexbuf.lex_mem.(source));
      move_marks tables lexbuf fresh (i + 2)

let[@inline] run ~marks tables first lexbuf =
  let rec step state =
    let row = entry tables.lex_base state in
    if row < 0 then begin
      if marks then move_marks tables lexbuf (-1) (entry tables.lex_base_code state);
      lnot row
    end
    else begin
      let action = entry tables.lex_backtrk state and here = lexbuf.lex_curr_pos in
      if action >= 0 then begin
        if marks then move_marks tables lexbuf (-1) (entry tables.lex_backtrk_code state);
        lexbuf.lex_last_pos <- here;
        lexbuf.lex_last_action <- action
      end;
      let more = here < lexbuf.lex_buffer_len in
      if not (more || lexbuf.lex_eof_reached) then (lexbuf.refill_buff lexbuf; step state)
      else
        let symbol = if more then Bytes.get_uint8 lexbuf.lex_buffer here else end_of_input in
        let next = packed tables.lex_trans tables.lex_check tables.lex_default row state symbol in
        if next < 0 then begin
          lexbuf.lex_curr_pos <- lexbuf.lex_last_pos;
          if lexbuf.lex_last_action < 0 then failwith "lexing: empty token";
          lexbuf.lex_last_action
        end
        else begin
          if more then lexbuf.lex_curr_pos <- here + 1 else lexbuf.lex_eof_reached <- false;
          if marks then begin
            let row = entry tables.lex_base_code state in
            let program =
              packed tables.lex_trans_code tables.lex_check_code tables.lex_default_code
                row state symbol
            in
            if program > 0 then move_marks tables lexbuf lexbuf.lex_curr_pos program
          end;
          step next
        end
    end
  in
  lexbuf.lex_start_pos <- lexbuf.lex_curr_pos;
  lexbuf.lex_last_pos <- lexbuf.lex_curr_pos;
  lexbuf.lex_last_action <- -1;
  let action = step first in
  if with_positions lexbuf then begin
    lexbuf.lex_start_p <- lexbuf.lex_curr_p;
    lexbuf.lex_curr_p <-
      { lexbuf.lex_curr_p with pos_cnum = lexbuf.lex_abs_pos + lexbuf.lex_curr_pos }
  end;
  action

let engine tables state lexbuf = run ~marks:false tables state lexbuf
let new_engine tables state lexbuf = run ~marks:true tables state lexbuf
