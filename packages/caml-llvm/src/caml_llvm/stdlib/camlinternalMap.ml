(* Search trees of bindings, in which the heights of two siblings differ by at most two.

   Polymorphic comparison and hashing can see a tree's shape and the order of a node's fields, so
   both are OCaml's. The speed comes from leaving a sibling unread when a height hasn't changed. *)

open Stdlib
open CamlinternalRaw

type ('k, 'v) tree =
  | Leaf
  | Fork of { left : ('k, 'v) tree; key : 'k; value : 'v; right : ('k, 'v) tree; height : int }

let[@inline] height = function Leaf -> 0 | Fork n -> n.height
let[@inline] taller (x : int) y = choose (x > y) x y
let[@inline] singleton key value = Fork { left = Leaf; key; value; right = Leaf; height = 1 }

(* A search takes no branch, which would be guessed wrong half the time. Both ways are fetched
   while the keys are compared. *)
let[@inline] descend leftward left right = prefetch left; prefetch right; choose leftward left right

let[@inline never] fork left key value right =
  Fork { left; key; value; right; height = taller (height left) (height right) + 1 }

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
let[@inline] with_side tree leftward child =
  match tree with
  | Leaf -> Leaf
  | Fork n ->
      let old = choose leftward n.left n.right in
      if child == old then tree
      else
        let left = choose leftward child n.left and right = choose leftward n.right child in
        if height child = height old then Fork { n with left; right }
        else balance left n.key n.value right

let with_left tree left = with_side tree true left
let with_right tree right = with_side tree false right

(* For sides of any heights. *)
let rec join left key value right =
  let left_height = height left and right_height = height right in
  match (left, right) with
  | Fork n, _ when left_height > right_height + 2 || right_height = 0 ->
      with_right left (join n.right key value right)
  | _, Fork n when right_height > left_height + 2 || left_height = 0 ->
      with_left right (join left key value n.left)
  | _ -> Fork { left; key; value; right; height = taller left_height right_height + 1 }

(* [join] around the root of [tree], unless that would only make [tree] again. *)
let[@inline] rejoin tree left right =
  match tree with
  | Fork n when left != n.left || right != n.right || (left == Leaf) <> (right == Leaf) ->
      join left n.key n.value right
  | _ -> tree

let rec cardinal = function
  | Leaf -> 0
  | Fork { height = 1; _ } -> 1
  | Fork n -> cardinal n.left + 1 + cardinal n.right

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
  | Fork least ->
      if left == Leaf then right else connect left least.key least.value (without_least right)

let close_gap left right = bridge balance left right
let append left right = bridge join left right

let join_opt left key value right =
  match value with Some value -> join left key value right | None -> append left right

(* In-order traversal, one binding at a time. *)
type ('k, 'v) path = Finished | Visit of 'k * 'v * ('k, 'v) tree * ('k, 'v) path

let rec ascending tree later =
  match tree with
  | Leaf -> later
  | Fork n -> ascending n.left (Visit (n.key, n.value, n.right, later))

let rec descending tree later =
  match tree with
  | Leaf -> later
  | Fork n -> descending n.right (Visit (n.key, n.value, n.left, later))

let rec seq_of enter path () =
  match path with
  | Finished -> Seq.Nil
  | Visit (key, value, tree, later) -> Seq.Cons ((key, value), seq_of enter (enter tree later))
