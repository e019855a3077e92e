(* What could crash, hang or end a host. *)

let add a b = a + b
let rec depth n = if n = 0 then 0 else max 0 (depth (n - 1)) + 1
let rec runaway n = max 0 (runaway (n + 1)) + 1
let survive () = try runaway 0 with Stack_overflow -> -1
let quit status = print_string "bye"; exit status
let call f = f ()
let down f n = if n = 0 then 0 else 1 + f (n - 1)

module Box : sig type t val make : int -> t val sum : t -> int end = struct
  type t = int list
  let make n = List.init n Fun.id
  let sum = List.fold_left ( + ) 0
end

let churn n = for i = 1 to n do ignore (Sys.opaque_identity (List.init 100 (fun k -> (i, k)))) done
let collect () = Gc.full_major ()
let state = ref 0
let bump () = let seen = !state in churn 1; state := seen + 1; !state
let kept : (unit -> int) option ref = ref None
let keep f = kept := f
let run_kept () = Option.get !kept ()

let spin () = while true do () done
let count n = let s = ref 0. in for i = 1 to n do s := sqrt (!s +. float i) done; !s
let count_down a b = let s = ref 0 in for i = a downto b do s := (!s * 31) + i done; !s
let rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)
let rec ping n = pong (n + 1) [@@inline never]
and pong n = ping (n - 1) [@@inline never]
let rec through : (unit -> unit) ref = ref (fun () -> !through ())
let indirect () = !through ()
let stubborn () = while true do try spin () with _ -> () done
let cleaned = ref false
let protected () = Fun.protect spin ~finally:(fun () -> cleaned := true)
let ask () = read_line ()

let say text = print_string text
let warn text = prerr_string text
let pretty n = Format.printf "@[%d@]" n
let around f = print_string "before "; f (); print_string " after"
let on_exit path = let file = open_out path in output_string file "left open"; at_exit (fun () -> print_string "done")

type _ Effect.t += Ask : int Effect.t
let asked () = Effect.perform Ask
let answer f = match let n = f () in n + asked () with n -> n | effect Ask, k -> Effect.Deep.continue k 1
let generator () =
  let next = ref (fun () -> 0) in
  let loop () = for i = 1 to max_int do state := i; ignore (asked ()) done; 0 in
  next := (fun () -> match loop () with n -> n | effect Ask, k -> next := (fun () -> Effect.Deep.continue k 0); !state);
  fun () -> !next ()
