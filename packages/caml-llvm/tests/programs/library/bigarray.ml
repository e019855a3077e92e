(* Bigarray, and the single-threaded Mutex and Domain. *)
let attempt show f = print_endline (try show (f ()) with e -> "! " ^ Printexc.to_string e)
open Bigarray

let row show v = String.concat " " (List.init (Array1.dim v) (fun i -> show (Array1.change_layout v c_layout).{i}))
let stored kind show items = print_endline (row show (Array1.of_array kind c_layout items))
let ints f = attempt (row string_of_int) f

let () =
  List.iter (fun f -> f string_of_int [| -1; 200; 70000; min_int |]) [ stored int8_signed; stored int8_unsigned; stored int16_signed; stored int ];
  List.iter (fun f -> f (Printf.sprintf "%h") [| 0.1; -0.; 65519.; 65520.; 1e-7; 3e-8; 6.2e-5; 2049.; infinity |])
    [ stored float16; stored float32; stored float64 ];
  stored complex32 (fun z -> string_of_float z.Complex.im) [| { re = 1.; im = 0.1 } |];
  stored int32 Int32.to_string [| -7l |];
  let grid = Array2.init int c_layout 2 3 (fun i j -> 10 * i + j) in
  let columns = Array2.change_layout grid fortran_layout in
  columns.{3, 1} <- 99;
  ints (fun () -> Array2.slice_left grid 0); ints (fun () -> Array2.slice_right columns 2);
  ints (fun () -> Array1.sub (reshape_1 (genarray_of_array2 columns) 6) 2 3);
  ints (fun () -> Array2.(blit (sub_left grid 1 1) (sub_left grid 0 1); slice_left grid 0));
  ints (fun () -> Array2.slice_left grid 2); ints (fun () -> Array1.sub (Array2.slice_left grid 0) 2 2);
  ints (fun () -> Array1.create int c_layout (-1)); ints (fun () -> array1_of_genarray (genarray_of_array2 grid));
  attempt string_of_int (fun () -> columns.{0, 1});
  let cube = Array3.init int fortran_layout 2 3 4 (fun i j k -> 100 * i + 10 * j + k) in
  ints (fun () -> Array3.slice_right_1 cube 2 3);
  Array2.fill (Array3.slice_right_2 cube 4) 0;
  Printf.printf "%d %d %d\n" cube.{2, 3, 4} (Genarray.get (genarray_of_array3 cube) [| 2; 1; 3 |]) (Array3.size_in_bytes cube);
  Out_channel.output_bigarray stdout (Array1.sub (Array1.init char c_layout 6 (String.get "abcd\n!")) 1 5) 1 3

let () =
  let lock = Mutex.create () and key = Domain.DLS.new_key (fun () -> 1) in
  attempt string_of_bool (fun () -> Mutex.protect lock (fun () -> Mutex.try_lock lock));
  attempt string_of_bool (fun () -> Mutex.unlock lock; true);
  Domain.DLS.(set key (get key + 1); print_int (get key))

let () =
  let row = Bigarray.(Array1.of_array float64 c_layout) in
  Printf.printf "\n%b %b %d %d %b\n"
    (row [| 1. |] = Bigarray.Array1.sub (row [| 0.; 1. |]) 1 1)
    (row [| nan |] = row [| nan |])
    (compare (row [| nan |]) (row [| nan |]))
    (compare (row [| 2. |]) (row [| 1.; 1. |]))
    (List.mem (1, row [| 2. |]) [ (1, row [| 2. |]) ])
