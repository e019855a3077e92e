(* Builds an object whose ancestors are known only at run time. Each of its classes in turn adds
   variables and initializers here. *)

open CamlinternalRaw

type any

external new_block : int -> int -> any = "%ir.obj_block"
external set_field : any -> int -> 'a -> unit = "%ir.obj_set_field"
external fresh_id : unit -> int = "%ir.fresh_id"
external add : int -> int -> int = "%addint"

type blueprint = {
  mutable size : int;
  mutable values : (int * any) list;
  mutable initializers : (any -> unit) list;
}

(* The class's number, the id and the table of methods come first. *)
let create () = { size = 3; values = []; initializers = [] }

let new_variable plan =
  let position = plan.size in
  plan.size <- add position 1;
  position

let set_variable plan position value = plan.values <- (position, value) :: plan.values
let add_initializer plan code = plan.initializers <- code :: plan.initializers
let rec oldest_first f = function [] -> () | x :: older -> oldest_first f older; f x

let instantiate plan (number : int) (methods : any) =
  let self = new_block 248 plan.size in
  set_field self 0 number;
  set_field self 1 (fresh_id ());
  set_field self 2 methods;
  oldest_first (fun (position, value) -> set_field self position value) plan.values;
  oldest_first (fun code -> code self) plan.initializers;
  self
