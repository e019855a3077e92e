(* Complex numbers. *)

type t = { re : float; im : float }

let zero = { re = 0.; im = 0. }
let one = { re = 1.; im = 0. }
let i = { re = 0.; im = 1. }
let neg { re; im } = { re = -.re; im = -.im }
let conj z = { z with im = -.z.im }
let add z w = { re = z.re +. w.re; im = z.im +. w.im }
let sub z w = { re = z.re -. w.re; im = z.im -. w.im }
let mul z w = { re = (z.re *. w.re) -. (z.im *. w.im); im = (z.re *. w.im) +. (z.im *. w.re) }
let norm2 { re; im } = (re *. re) +. (im *. im)
let norm { re; im } = hypot re im
let arg { re; im } = atan2 im re
let polar radius angle = { re = radius *. cos angle; im = radius *. sin angle }

(* Smith's method: dividing through by the larger part keeps the terms from overflowing. *)
let div z w =
  if abs_float w.re >= abs_float w.im then
    let ratio = w.im /. w.re in
    let scale = w.re +. (ratio *. w.im) in
    { re = (z.re +. (ratio *. z.im)) /. scale; im = (z.im -. (ratio *. z.re)) /. scale }
  else
    let ratio = w.re /. w.im in
    let scale = w.im +. (ratio *. w.re) in
    { re = ((ratio *. z.re) +. z.im) /. scale; im = ((ratio *. z.im) -. z.re) /. scale }

let inv z = div one z

let sqrt z =
  if z.re = 0. && z.im = 0. then zero
  else
    let across = abs_float z.re and up = abs_float z.im in
    let larger, ratio, offset =
      if across >= up then (across, up /. across, 1.) else (up, across /. up, across /. up)
    in
    let major = sqrt larger *. sqrt (0.5 *. (offset +. sqrt (1. +. (ratio *. ratio)))) in
    if z.re >= 0. then { re = major; im = 0.5 *. z.im /. major }
    else { re = 0.5 *. up /. major; im = (if z.im >= 0. then major else -.major) }

let exp z = polar (exp z.re) z.im
let log z = { re = log (norm z); im = arg z }
let pow base exponent = exp (mul exponent (log base))
