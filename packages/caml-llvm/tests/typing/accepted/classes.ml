class point x0 = object val mutable x = x0 method x = x method move d = x <- x + d end
class cpoint x (c:string) = object inherit point x method c = c end
class virtual shape = object (s) method virtual area : float method show = string_of_float s#area end
class ['a] stack = object val mutable l : 'a list = [] method push x = l <- x :: l method pop = List.hd l end
let co = (new cpoint 1 "a" :> point)
let up x = (x :> point)
let lst = [new point 1; (new cpoint 1 "" :> point)]
let mv (p : #point) = p#move 1; p
class virtual ['a] visitor = object (self : 'self)
  method virtual visit : 'a -> unit
  method all items = List.iter self#visit items
  method private twice x = self#visit x; self#visit x
  method same (other : 'self) = self == other
  method fold : 'b. ('b -> 'a -> 'b) -> 'b -> 'b = fun _ start -> start
end
class counter ?(step = 1) () = object
  inherit [int] visitor as super
  val total = 0
  method visit _ = ()
  method! all items = super#all (step :: items)
  method next = {< total = total + step >}
end
class type named = object method name : string end
class person name : named = object method private secret = 1 method name = name end
class ping = object method other = new pong end
and pong = object (self) method other = new ping method me = (self :> pong) end
type 'a boxed = 'a constraint 'a = < size : int; .. >
let size (b : _ boxed) = b#size
