(* Effect handlers on the runtime's fibers.

   Each handled computation has a scope: a stack of its own, and the scope that
   resumed it last. That parent waits in [serve] for the computation's report,
   and runs the handler on its own stack. *)

type 'a t = 'a eff = ..

exception Unhandled : 'a t -> exn
exception Continuation_already_resumed

type fiber
type any = Obj.t

external magic : 'a -> 'b = "%identity"
external create : (any -> any) -> fiber = "%ir.fiber_create"
external switch : fiber -> any -> any = "%ir.fiber_switch"
external release : fiber -> unit = "%c void caml_fiber_release(value)"
external this_fiber : unit -> fiber = "%c value caml_fiber_current()"

module Trail = CamlinternalTrail

type scope = { fiber : fiber; mutable parent : scope; mutable handler : handler; trail : Trail.t }

and handler = {
  on_return : any -> any;
  on_raise : exn -> any;
  on_effect : any t -> (suspended -> any) option;
}

(* The scopes from [inner], which performed, out to [outer], which handles. *)
and suspended = { mutable inner : scope; mutable outer : scope }

(* What a switch's message means. A global, so that no message needs a block. *)
type signal = Value | Exception | Performed

let signal = ref Value
let performed : any t ref = ref (magic ())
let nowhere : scope = magic ()
let no_handler : handler = magic ()
let current = ref nowhere

(* Each call from Python starts with [nowhere], so that no continuation holds Python's frames. *)
let swap_scope scope =
  let previous = !current in
  current := scope;
  previous

let running () =
  if !current == nowhere then begin
    let trail = if Trail.is_kept () then Trail.current () else magic () in
    current := { fiber = this_fiber (); parent = nowhere; handler = no_handler; trail }
  end;
  !current

let[@inline] transfer (target : scope) meaning message =
  current := target;
  if Trail.is_kept () then Trail.state.current <- target.trail;
  signal := meaning;
  switch target.fiber message

let[@inline] receive message = if !signal = Exception then raise (magic message) else message

(* Inlined, because a return that follows a switch of stacks is mispredicted. *)
let[@inline] perform (type a) (e : a t) : a =
  let self = !current in
  if self == nowhere || self.parent == nowhere then raise (Unhandled e);
  performed := magic e;
  magic (receive (transfer self.parent Performed (magic { inner = self; outer = self })))

let rec serve (child : scope) (message : any) : any =
  match !signal with
  | Value ->
      release child.fiber;
      child.handler.on_return message
  | Exception ->
      release child.fiber;
      child.handler.on_raise (magic message)
  | Performed -> (
      let e = !performed and k : suspended = magic message in
      match child.handler.on_effect e with
      | Some handle -> handle k
      | None ->
          let self = child.parent in
          if self.parent == nowhere then
            serve child (transfer k.inner Exception (magic (Unhandled e)))
          else begin
            k.outer <- self;
            performed := e;
            serve child (transfer self.parent Performed message)
          end)

let[@inline] enter (outer : scope) (inner : scope) meaning message =
  outer.parent <- running ();
  if Trail.is_kept () then outer.trail.parent <- Some outer.parent.trail;
  serve outer (transfer inner meaning message)

let[@inline] take (k : suspended) =
  let inner = k.inner in
  if inner == nowhere then raise Continuation_already_resumed;
  k.inner <- nowhere;
  inner

let resume (k : suspended) meaning message = enter k.outer (take k) meaning message

let new_scope (f : any -> any) handler =
  let finish meaning message = transfer !current.parent meaning message in
  let start message =
    match f (receive message) with
    | result -> finish Value result
    | exception e -> finish Exception (magic e)
  in
  let trail = if Trail.is_kept () then Trail.create () else magic () in
  { fiber = create start; parent = nowhere; handler; trail }

let callstack (k : suspended) count : Printexc.raw_backtrace =
  if Trail.is_kept () then
    magic (if k.inner == nowhere then [||] else Trail.callstack k.inner.trail (Some k.outer.trail) count)
  else magic [||]

module Deep = struct
  type nonrec ('a, 'b) continuation = ('a, 'b) continuation

  let continue (k : ('a, 'b) continuation) (v : 'a) : 'b = magic (resume (magic k) Value (magic v))

  let discontinue (k : ('a, 'b) continuation) (e : exn) : 'b =
    magic (resume (magic k) Exception (magic e))

  let discontinue_with_backtrace k e (_ : Printexc.raw_backtrace) = discontinue k e

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'b) continuation -> 'b) option;
  }

  let match_with (f : 'c -> 'a) (x : 'c) (handler : ('a, 'b) handler) : 'b =
    let handler =
      { on_return = magic handler.retc; on_raise = magic handler.exnc; on_effect = magic handler.effc }
    in
    let scope = new_scope (magic f) handler in
    magic (enter scope scope Value (magic x))

  type 'a effect_handler = { effc : 'b. 'b t -> (('b, 'a) continuation -> 'a) option }

  let try_with f x ({ effc } : _ effect_handler) =
    match_with f x { retc = (fun result -> result); exnc = raise; effc }

  let get_callstack (k : ('a, 'b) continuation) count = callstack (magic k) count
end

module Shallow = struct
  type ('a, 'b) continuation = suspended

  let fiber (f : 'a -> 'b) : ('a, 'b) continuation =
    let scope = new_scope (magic f) no_handler in
    { inner = scope; outer = scope }

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'a) continuation -> 'b) option;
  }

  let resume_with (k : suspended) meaning message (handler : ('a, 'b) handler) : 'b =
    let inner = take k in
    k.outer.handler <-
      { on_return = magic handler.retc; on_raise = magic handler.exnc; on_effect = magic handler.effc };
    magic (enter k.outer inner meaning message)

  let continue_with k (v : 'c) handler = resume_with k Value (magic v) handler
  let discontinue_with k (e : exn) handler = resume_with k Exception (magic e) handler

  let discontinue_with_backtrace k e (_ : Printexc.raw_backtrace) handler =
    discontinue_with k e handler

  let get_callstack = callstack
end
