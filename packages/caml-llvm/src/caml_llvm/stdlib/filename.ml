(* File names, by Unix's rules. *)

let current_dir_name = "."
let parent_dir_name = ".."
let dir_sep = "/"
let null = "/dev/null"

let concat directory name =
  if directory = "" || String.ends_with ~suffix:"/" directory then directory ^ name
  else directory ^ "/" ^ name

let is_relative path = not (String.starts_with ~prefix:"/" path)

let is_implicit path =
  not (List.exists (fun prefix -> String.starts_with ~prefix path) [ "/"; "./"; "../" ])

(* Parts *)

(* Moves [stop] back over slashes, or over anything else. *)
let rec back_over ~slashes path stop =
  if stop > 0 && (path.[stop - 1] = '/') = slashes then back_over ~slashes path (stop - 1) else stop

let basename path =
  let stop = back_over ~slashes:true path (String.length path) in
  let start = back_over ~slashes:false path stop in
  if path = "" then "." else if stop = 0 then "/" else String.sub path start (stop - start)

let dirname path =
  let name_stop = back_over ~slashes:true path (String.length path) in
  match back_over ~slashes:true path (back_over ~slashes:false path name_stop) with
  | 0 -> if is_relative path then "." else "/"
  | stop -> String.sub path 0 stop

let check_suffix path suffix = String.ends_with ~suffix path
let drop_last count path = String.sub path 0 (String.length path - count)

let chop_suffix_opt ~suffix path =
  if check_suffix path suffix then Some (drop_last (String.length suffix) path) else None

let chop_suffix path suffix =
  match chop_suffix_opt ~suffix path with
  | Some rest -> rest
  | None -> invalid_arg "Filename.chop_suffix"

(* The dots that start a name don't start an extension. *)
let extension path =
  let size = String.length path in
  let start = back_over ~slashes:false path size in
  match String.rindex_opt path '.' with
  | Some dot when dot > start && String.exists (( <> ) '.') (String.sub path start (dot - start)) ->
      String.sub path dot (size - dot)
  | _ -> ""

let remove_extension path = drop_last (String.length (extension path)) path

let chop_extension path =
  if extension path = "" then invalid_arg "Filename.chop_extension" else remove_extension path

(* Commands *)

let quote text = "'" ^ String.concat "'\\''" (String.split_on_char '\'' text) ^ "'"

let quote_command program ?stdin ?stdout ?stderr arguments =
  let redirect operator = function None -> [] | Some path -> [ operator ^ quote path ] in
  let errors = if stderr <> None && stderr = stdout then [ "2>&1" ] else redirect "2>" stderr in
  String.concat " "
    (List.map quote (program :: arguments) @ redirect "<" stdin @ redirect ">" stdout @ errors)

(* Temporary files *)

let temporary = ref (Option.value (Sys.getenv_opt "TMPDIR") ~default:"/tmp")
let get_temp_dir_name () = !temporary
let set_temp_dir_name path = temporary := path

(* [create] must fail if the name is taken. *)
let with_fresh_name ?(temp_dir = !temporary) prefix suffix create =
  let rec attempt left =
    let mark = CamlinternalConvert.int 'x' 0 0 6 (CamlinternalSystem.entropy () land 0xFF_FFFF) in
    let path = concat temp_dir (prefix ^ mark ^ suffix) in
    try (path, create path) with Sys_error _ when left > 0 -> attempt (left - 1)
  in
  attempt 20

let open_temp_file ?(mode = [ Open_text ]) ?(perms = 0o600) ?temp_dir prefix suffix =
  with_fresh_name ?temp_dir prefix suffix
    (open_out_gen (Open_wronly :: Open_creat :: Open_excl :: mode) perms)

let temp_file ?temp_dir prefix suffix =
  let path, channel = open_temp_file ?temp_dir prefix suffix in
  close_out channel;
  path

let temp_dir ?temp_dir ?(perms = 0o700) prefix suffix =
  fst (with_fresh_name ?temp_dir prefix suffix (fun path -> Sys.mkdir path perms))
