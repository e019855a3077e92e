(* Moving shapes and their observers, with classes and inheritance. *)
class virtual shape (start : float) = object (self)
  val mutable x = start
  val mutable speed = 1.
  method virtual area : float
  method virtual corners : int
  method position = x
  method weight = self#area *. 0.5
  method advance dt =
    x <- x +. speed *. dt;
    if x > 100. || x < 0. then speed <- -. speed
end

class circle start radius = object
  inherit shape start
  method area = 3.14159 *. radius *. radius
  method corners = 0
end

class rectangle start width height = object
  inherit shape start
  method area = width *. height
  method corners = 4
end

class heavy_square start side = object
  inherit rectangle start side side as super
  method! weight = 2. *. super#weight
  method! advance dt = super#advance (dt /. 2.)
end

class tally = object
  val mutable corners = 0
  val mutable moment = 0.
  method observe (s : shape) =
    corners <- corners + s#corners;
    moment <- moment +. s#weight *. s#position
  method corners = corners
  method moment = moment
end

let make i : shape =
  let start = float_of_int (i mod 100) and size = float_of_int (1 + i mod 7) in
  match i mod 3 with
  | 0 -> new circle start size
  | 1 -> new rectangle start size 2.
  | _ -> new heavy_square start size

let () =
  for round = 1 to int_of_string Sys.argv.(1) do
    let shapes = List.init 1000 (fun i -> make (i + round)) and tally = new tally in
    for _ = 1 to 100 do
      List.iter (fun s -> s#advance 0.25; tally#observe s) shapes
    done;
    Printf.printf "%d %.1f\n" tally#corners tally#moment
  done
