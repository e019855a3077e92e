let say = Printf.printf

class virtual shape name = object (self)
  val mutable moves = 0
  method virtual area : float
  method private label = name ^ "!"
  method move = moves <- moves + 1
  method show = Printf.sprintf "%s %g %d" self#label self#area moves
  initializer say "shape %s\n" name
end

class square ?(name = "square") side = object
  inherit shape name as super
  method area = side *. side
  method! move = super#move; moves <- moves * 10
  initializer say "side %g\n" side
end

class numbered = let made = ref 0 in fun () -> object val id = (incr made; !made) method id = id end

class both side = object (_ : 'self)
  inherit square ~name:"both" (side +. 1.)
  inherit numbered ()
  val scale = 1.5
  method scaled k : 'self = {< scale = scale *. k >}
  method scale = scale
  method fold : 'a. ('a -> int -> 'a) -> 'a -> 'a = fun f start -> f start id
end

let () =
  let first = new both 1. in
  let second = new both 2. in
  first#move;
  let copy = Oo.copy first and scaled = second#scaled 2. in
  first#move;
  List.iter (fun (s : shape) -> print_endline s#show) [ (first :> shape); (copy :> shape); new square 3. ];
  say "%g %g %s %b %b\n" second#scale scaled#scale (scaled#fold (fun s n -> s ^ string_of_int n) "id")
    (copy = first) (first = first)

(* What a class type hides is not overridden. *)
class sealed : object method total : int end = object (self)
  val hidden = 1
  method private part = 10
  method total = hidden + self#part
end
class open_again = object (self)
  inherit sealed
  val hidden = "two"
  method private part = "twenty"
  method words = hidden ^ self#part
end
let () = let o = new open_again in say "%d %s\n" o#total o#words

let counter step =
  let bump n = n + step in
  object (outer)
    val mutable count = 0
    method next = count <- bump count; count
    method view = object method twice = outer#next + outer#next method count = count end
  end
let () = let view = (counter 3)#view in let twice = view#twice in say "%d %d\n" twice view#count

class ping n = object method run : int = if n = 0 then 0 else 1 + (new pong (n - 1))#run end
and pong n = object method run : int = 2 * (new ping n)#run end

module type MAKER = sig class c : int -> object method get : int end end
let maker offset = (module struct class c n = object method get = n + offset end end : MAKER)
let () = let module M = (val maker 5) in say "%d %d\n" (new ping 3)#run (new M.c 1)#get
