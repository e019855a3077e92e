(* Only a structure with a path from the top of the file qualifies its exceptions. *)
let show e = print_endline (Printexc.to_string e)
module type S = sig exception E end

module Outer = struct
  module Inner : S = struct exception E end
  include struct exception Included end
  open struct exception Opened end
  let () = List.iter show [ Inner.E; Included; Opened ]
end

module Make (X : sig end) = struct
  exception E
  open struct exception Opened end
  let () = show Opened
end
module Made = Make (struct end)
module Same (X : sig module N : S end) = X
module Argument = Same (struct module N = struct exception E end end)
module rec Recursive : S = struct exception E end
let () = List.iter show [ Made.E; Argument.N.E; Recursive.E ]

let local () =
  let module M = struct
    exception E of int
    module N = struct exception E end
    let here = String.trim __FUNCTION__
  end in
  let module F (X : sig end) = struct exception E end in
  let module A = F (struct end) in
  let open struct exception Opened end in
  List.iter show [ M.E 1; M.N.E; A.E; Opened ];
  print_endline M.here

let () = local ()
