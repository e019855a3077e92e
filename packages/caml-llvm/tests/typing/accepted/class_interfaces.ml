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
