(* The trees of CamlinternalMap without a field for values, which would show in a set's hash. *)

open Stdlib
open CamlinternalRaw

type 'a tree = Leaf | Fork of { left : 'a tree; item : 'a; right : 'a tree; height : int }

let[@inline] height = function Leaf -> 0 | Fork n -> n.height
let taller = CamlinternalMap.taller
let descend = CamlinternalMap.descend
let[@inline] singleton item = Fork { left = Leaf; item; right = Leaf; height = 1 }

let[@inline never] fork left item right =
  Fork { left; item; right; height = taller (height left) (height right) + 1 }

let[@inline never] balance left item right =
  let tilt = height left - height right in
  match (left, right) with
  | Fork tall, _ when tilt > 2 -> (
      match tall.right with
      | Fork inner when inner.height > height tall.left ->
          fork (fork tall.left tall.item inner.left) inner.item (fork inner.right item right)
      | inner -> fork tall.left tall.item (fork inner item right))
  | _, Fork tall when tilt < -2 -> (
      match tall.left with
      | Fork inner when inner.height > height tall.right ->
          fork (fork left item inner.left) inner.item (fork inner.right tall.item tall.right)
      | inner -> fork (fork left item inner) tall.item tall.right)
  | _ -> fork left item right

let[@inline] with_side tree leftward child =
  match tree with
  | Leaf -> Leaf
  | Fork n ->
      let old = choose leftward n.left n.right in
      if child == old then tree
      else
        let left = choose leftward child n.left and right = choose leftward n.right child in
        if height child = height old then Fork { n with left; right }
        else balance left n.item right

let with_left tree left = with_side tree true left
let with_right tree right = with_side tree false right

let rec join left item right =
  let left_height = height left and right_height = height right in
  match (left, right) with
  | Fork n, _ when left_height > right_height + 2 || right_height = 0 ->
      with_right left (join n.right item right)
  | _, Fork n when right_height > left_height + 2 || left_height = 0 ->
      with_left right (join left item n.left)
  | _ -> Fork { left; item; right; height = taller left_height right_height + 1 }

(* [join] around the root of [tree], unless that would only make [tree] again. *)
let[@inline] rejoin tree left right =
  match tree with
  | Fork n when left != n.left || right != n.right || (left == Leaf) <> (right == Leaf) ->
      join left n.item right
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

let[@inline] bridge connect left right =
  match leftmost right with
  | Leaf -> left
  | Fork least -> if left == Leaf then right else connect left least.item (without_least right)

let close_gap left right = bridge balance left right
let append left right = bridge join left right

(* The elements of [items] from [start] on are distinct and sorted. *)
let rec of_sorted items start count =
  if count = 0 then Leaf
  else
    let before = count / 2 in
    fork (of_sorted items start before) (Array.get items (start + before))
      (of_sorted items (start + before + 1) (count - before - 1))

type 'a path = Finished | Visit of 'a * 'a tree * 'a path

let rec ascending tree later =
  match tree with Leaf -> later | Fork n -> ascending n.left (Visit (n.item, n.right, later))

let rec descending tree later =
  match tree with Leaf -> later | Fork n -> descending n.right (Visit (n.item, n.left, later))

let rec seq_of enter path () =
  match path with
  | Finished -> Seq.Nil
  | Visit (item, tree, later) -> Seq.Cons (item, seq_of enter (enter tree later))
