(* Traces rays among reflecting spheres, with records of floats. *)
type vector = { x : float; y : float; z : float }
type sphere = { centre : vector; radius : float; colour : vector; shine : float }
type ray = { origin : vector; direction : vector }

let ( +| ) a b = { x = a.x +. b.x; y = a.y +. b.y; z = a.z +. b.z }
let ( -| ) a b = { x = a.x -. b.x; y = a.y -. b.y; z = a.z -. b.z }
let scale k a = { x = k *. a.x; y = k *. a.y; z = k *. a.z }
let dot a b = a.x *. b.x +. a.y *. b.y +. a.z *. b.z
let unit a = scale (1. /. sqrt (dot a a)) a

let scene =
  List.init 12 (fun i ->
      let t = float_of_int i in
      { centre = { x = 3. *. cos t; y = 2. *. sin (2. *. t); z = 8. +. t /. 3. };
        radius = 0.6 +. t /. 20.; colour = { x = t /. 12.; y = 0.5; z = 1. -. t /. 12. };
        shine = 0.5 })

let light = unit { x = -1.; y = 2.; z = -2. }

let distance ray sphere =
  let offset = sphere.centre -| ray.origin in
  let along = dot offset ray.direction in
  let square = sphere.radius *. sphere.radius -. (dot offset offset -. along *. along) in
  if square < 0. then None
  else
    let t = along -. sqrt square in
    if t > 1e-6 then Some t else None

let nearest ray =
  List.fold_left
    (fun best sphere ->
       match distance ray sphere, best with
       | Some t, Some (closest, _) when t < closest -> Some (t, sphere)
       | Some t, None -> Some (t, sphere)
       | _ -> best)
    None scene

let rec trace depth ray =
  match nearest ray with
  | None -> { x = 0.1; y = 0.1; z = 0.2 +. 0.1 *. ray.direction.y }
  | Some (t, sphere) ->
    let point = ray.origin +| scale t ray.direction in
    let normal = unit (point -| sphere.centre) in
    let shaded = List.exists (fun s -> distance { origin = point; direction = light } s <> None) scene in
    let own = scale (if shaded then 0.1 else max 0.1 (dot normal light)) sphere.colour in
    if depth = 0 then own
    else
      let direction = ray.direction -| scale (2. *. dot normal ray.direction) normal in
      own +| scale sphere.shine (trace (depth - 1) { origin = point; direction })

let () =
  let size = int_of_string Sys.argv.(1) in
  let origin = { x = 0.; y = 0.; z = 0. } in
  let sum = ref origin and across i = float_of_int i /. float_of_int size -. 0.5 in
  for row = 0 to size - 1 do
    for column = 0 to size - 1 do
      sum := !sum +| trace 4 { origin; direction = unit { x = across column; y = across row; z = 1. } }
    done
  done;
  Printf.printf "%.3f %.3f %.3f\n" !sum.x !sum.y !sum.z
