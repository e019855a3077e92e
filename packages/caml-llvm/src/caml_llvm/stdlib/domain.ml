(* What a program can ask of its only domain. No other can be started. *)

type id = int

let self () = 0
let self_index () = 0
let is_main_domain () = true
let recommended_domain_count () = 1
let cpu_relax () = ()
let at_exit = at_exit

module DLS = struct
  type 'a key = { mutable value : 'a option; initial : unit -> 'a }

  let new_key ?split_from_parent:(_ : ('a -> 'a) option) (initial : unit -> 'a) =
    { value = None; initial }

  let set key x = key.value <- Some x

  let get key =
    match key.value with
    | Some x -> x
    | None -> let x = key.initial () in set key x; x
end
