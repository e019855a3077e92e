let discounted ~percent cents = cents - (cents * percent / 100)
let show cents = Printf.sprintf "%d.%02d" (cents / 100) (cents mod 100)
let price cents percent = show (discounted ~percent cents)
