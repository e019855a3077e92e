(* Search trees of bindings, in which the heights of two siblings differ by at most two.

   Polymorphic comparison and hashing can see a tree's shape and the order of a node's fields, so
   both are OCaml's. The speed comes from leaving a sibling unread when a height hasn't changed. *)

open Stdlib

type ('k, 'v) tree =
  | Leaf
  | Fork of { left : ('k, 'v) tree; key : 'k; value : 'v; right : ('k, 'v) tree; height : int }

let[@inline] height = function Leaf -> 0 | Fork n -> n.height
let[@inline] singleton key value = Fork { left = Leaf; key; value; right = Leaf; height = 1 }

let fork left key value right =
  Fork { left; key; value; right; height = max (height left) (height right) + 1 }

(* For sides whose heights differ by at most three. *)
let[@inline never] balance left key value right =
  let tilt = height left - height right in
  match (left, right) with
  | Fork tall, _ when tilt > 2 -> (
      match tall.right with
      | Fork inner when inner.height > height tall.left ->
          fork (fork tall.left tall.key tall.value inner.left) inner.key inner.value
            (fork inner.right key value right)
      | inner -> fork tall.left tall.key tall.value (fork inner key value right))
  | _, Fork tall when tilt < -2 -> (
      match tall.left with
      | Fork inner when inner.height > height tall.right ->
          fork (fork left key value inner.left) inner.key inner.value
            (fork inner.right tall.key tall.value tall.right)
      | inner -> fork (fork left key value inner) tall.key tall.value tall.right)
  | _ -> fork left key value right

(* A node with one side replaced by a tree at most one taller or shorter. *)

let[@inline] with_left tree left =
  match tree with
  | Fork n when left != n.left ->
      if height left = height n.left then Fork { n with left }
      else balance left n.key n.value n.right
  | _ -> tree

let[@inline] with_right tree right =
  match tree with
  | Fork n when right != n.right ->
      if height right = height n.right then Fork { n with right }
      else balance n.left n.key n.value right
  | _ -> tree

(* For sides of any heights. *)
let rec join left key value right =
  let tilt = height left - height right in
  match (left, right) with
  | Fork n, _ when tilt > 2 || right == Leaf -> with_right left (join n.right key value right)
  | _, Fork n when tilt < -2 || left == Leaf -> with_left right (join left key value n.left)
  | _ -> fork left key value right

let rec leftmost = function Fork { left = Fork _ as left; _ } -> leftmost left | tree -> tree
let rec rightmost = function Fork { right = Fork _ as right; _ } -> rightmost right | tree -> tree

let rec without_least = function
  | Leaf -> Leaf
  | Fork { left = Leaf; right; _ } -> right
  | Fork n as tree -> with_left tree (without_least n.left)

(* Two trees with no binding between them: the least of [right] goes there. *)
let[@inline] bridge connect left right =
  match leftmost right with
  | Leaf -> left
  | Fork least -> if left == Leaf then right else connect left least.key least.value (without_least right)

let close_gap left right = bridge balance left right
let append left right = bridge join left right

let join_opt left key value right =
  match value with Some value -> join left key value right | None -> append left right

(* In-order traversal, one binding at a time. *)
type ('k, 'v) path = Finished | Visit of 'k * 'v * ('k, 'v) tree * ('k, 'v) path

let rec ascending tree later =
  match tree with Leaf -> later | Fork n -> ascending n.left (Visit (n.key, n.value, n.right, later))

let rec descending tree later =
  match tree with Leaf -> later | Fork n -> descending n.right (Visit (n.key, n.value, n.left, later))

let rec seq_of enter path () =
  match path with
  | Finished -> Seq.Nil
  | Visit (key, value, tree, later) -> Seq.Cons ((key, value), seq_of enter (enter tree later))
