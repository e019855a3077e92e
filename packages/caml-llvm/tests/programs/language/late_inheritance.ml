(* Inheriting a class that is known only at run time. *)

let say = Printf.printf

module type Shape = sig
  class virtual shape : string -> ?scale:float -> unit -> object ('self)
    val mutable moves : int
    val virtual sides : int
    method name : string
    method virtual area : float
    method private label : string
    method describe : string
    method move : unit
    method twin : 'self
  end
end

let shapes prefix : (module Shape) =
  let made = ref 0 in
  (module struct
    class counted = object
      val mutable secret = incr made; !made
      method private hidden = secret <- secret + 100; secret
      initializer say "counted %d\n" secret
    end

    class virtual shape name ?(scale = 1.5) () =
      let name = prefix ^ name in
      object (self)
        inherit counted
        val mutable moves = 0
        val virtual sides : int
        method name = name
        method virtual area : float
        method private label = "plain"
        method describe =
          Printf.sprintf "%s %s %g %d %d %d" self#name self#label (scale *. self#area) sides moves self#hidden
        method move = moves <- moves + 1
        method twin = {< moves = moves + 10 >}
        initializer say "shape %s\n" self#label
      end
  end)

let () =
  List.iter
    (fun prefix ->
      let module S = (val shapes prefix) in
      let module Local = struct
        class square side = object (self)
          inherit S.shape "square" () as super
          val sides = 4
          val secret = "mine"
          method hidden = secret
          method area = side *. side
          method! private label = "not " ^ super#label
          method! move = super#move; moves <- 2 * moves
          initializer say "square %s\n" self#hidden
        end
      end in
      let square = new Local.square 2. in
      square#move;
      let twin = square#twin and copy = Oo.copy square in
      square#move;
      List.iter (fun s -> say "%s %s\n" s#describe s#hidden) [ square; twin; copy ];
      let dot = object inherit S.shape "dot" ~scale:3. () val sides = 0 method area = 0.5 end in
      say "%s %b\n" dot#describe (Oo.id twin <> Oo.id square && square = square))
    [ "a "; "b " ]

(* A chain of mixins whose length only the run decides. *)
module type Counter = sig
  class c : int -> object val mutable total : int method step : int method steps : int list end
end

module Base = struct
  class c start = object (self)
    val mutable total = start
    method step = total <- total + 1; total
    method steps = let first = self#step in [ first; self#step ]
  end
end

let rec stack n (module C : Counter) : (module Counter) =
  if n = 0 then (module C)
  else
    stack (n - 1)
      (module struct
        class c start = object
          inherit C.c (start + n) as below
          val mutable calls = 0
          method! step = calls <- calls + 1; total <- total + calls; below#step * 2
        end
      end)

module Top = (val stack (2 + Array.length Sys.argv) (module Base))

class early = object val mutable total = -1 method step = 0 method peek = total end
class both = object inherit early inherit! Top.c 5 end
class alias = Top.c 7

let () =
  let b = new both in
  List.iter (say "%d ") ((new Top.c 0)#steps @ (new alias)#steps @ b#steps);
  say "%d\n" b#peek

(* Packed again under a signature that hides a variable, and passed through a packed functor. *)
module type Stepper = sig class c : int -> object method step : int method steps : int list end end
module type Wrap = functor (S : Stepper) -> Stepper

let wrap : (module Wrap) =
  (module functor (S : Stepper) -> struct
    class c n = object inherit S.c n as s val total = 1000 method! step = total + s#step end
  end)

let () =
  let module Narrow = (val (module Top : Stepper)) in
  let module W = (val wrap) in
  let module Twice = W (W (Narrow)) in
  List.iter (say "%d ") (object inherit Twice.c 1 end)#steps;
  say "\n"

(* Recursive modules, inside a function and at top level. *)
let local (greeting : string) =
  let module M = struct
    module rec A : sig
      class a : object method hello : string method other : string end
    end = struct
      class a = object method hello = greeting method other = (new B.b)#hello end
    end

    and B : sig
      class b : object method hello : string method other : string end
    end = struct
      class b = object inherit A.a as a method! hello = a#hello ^ "!" end
    end
  end in
  (new M.A.a)#other

let () = say "%s %s\n" (local "hi") (local "ho")

module rec Tower : sig
  class floor : int -> object method height : int method up : int -> int end
end = struct
  class floor n = object (self)
    method height = n
    method up k =
      if k = 0 then self#height
      else (object inherit Tower.floor (n + 1) as s method! height = 2 * s#height end)#up (k - 1)
  end
end

let () = say "%d\n" ((new Tower.floor 0)#up 10)

(* A method that only the type of self mentions. *)
module type Open = sig
  class virtual c : object ('s) constraint 's = < size : int; .. > method double : int end
end

let () =
  let module O =
    (val (module struct
           class virtual c = object (self : < size : int; .. >) method double = 2 * self#size end
         end : Open))
  in
  say "%d\n" (object inherit O.c method size = 21 end)#double
