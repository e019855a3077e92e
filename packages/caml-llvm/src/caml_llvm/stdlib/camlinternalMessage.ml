(* Opened by code that builds error messages, where size matters and speed does not. *)

let[@inline never] ( ^ ) first second = CamlinternalCore.(first ^ second)
