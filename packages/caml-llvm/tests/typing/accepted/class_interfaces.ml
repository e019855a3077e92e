module Counter : sig
  class virtual counter : int -> object method next : int end
end = struct
  class counter step =
    object (self)
      val mutable count = 0
      method private advance = count <- count + step
      method next = self#advance; count
    end
end

class ['watcher] source =
  object (self)
    val mutable watchers : 'watcher list = []
    method watch w = watchers <- w :: watchers
    method size = List.length watchers
    method changed = List.iter (fun w -> w#told self) watchers
  end

class ['source] watcher = object method told (s : 'source) = print_int s#size end

let () = (new source)#watch (new watcher)

class shape = object method area = 0. end
and ['a] frame = object constraint 'a = #shape method fits (s : #shape) = s#area < 1. end

class type chain = object method rest : chain end
let to_chain x = (x :> chain)

class ['item] menu = object constraint 'item = < id : int; .. > method add (_ : 'item) = () end
class item = object method id = 0 method within (_ : item menu) = () end
class checked = object inherit item method on = true end
let shown x = ignore (x :> item); x
let on = (shown (new checked))#on

type -'a handle
class type ['a] holder = object
  constraint 'a = < handle : [> `Widget ] handle; .. >
  method add : 'a -> unit
end
class type pane = object val raw : int end
class type border = object inherit pane val raw : string end
