"""Seeded, well-typed OCaml programs that always end, and print their results and effects.

A form is a template. `<T>` is a hole for an expression of type `T`, and
`<T|x:A,y:B>` one with more variables in scope. `T` is the wanted type; `A` and
`B` are chosen at random; `E` and `F` are the wanted type's own parameters.
`$x` is a fresh name, and `<pat A>` starts a random match case on an `A`.
"""

import random
import re

PRELUDE = """\
type r = { mutable n : int; mutable f : float; s : string }
type v = { x : float; mutable y : float }
type 'a t = Z | Y | N of 'a | P of 'a t * int * 'a t | I of { mutable w : 'a; u : float }
exception E of int
type _ Effect.t += Ask : int -> int Effect.t
let trace = ref 0
let note n = trace := (!trace * 31 + n) land 0xFFFFFF
let[@inline never] hide x = Sys.opaque_identity x
let answer (n : int) = n
let cut s = if String.length s > 20 then String.sub s 0 20 else s
let rec take n = function x :: r when n > 0 -> x :: take (n - 1) r | _ -> []
let rec fold f acc = function [] -> acc | x :: r -> fold f (f acc x) r
let twice f x = f (f x)
let compose f g x = f (g x)
let larger a b = if a > b then a else b
let swap a i j = let x = a.(i) in a.(i) <- a.(j); a.(j) <- x
let list f l = "[" ^ String.concat ";" (List.map f l) ^ "]"
let float_ x = if x <> x then "nan" else Printf.sprintf "%h" x
let rec tree f d = function
  | Z -> "Z" | Y -> "Y" | N a -> "N" ^ f a | I i -> "I" ^ f i.w ^ float_ i.u
  | P (a, n, b) -> if d = 0 then "_" else tree f (d - 1) a ^ string_of_int n ^ tree f (d - 1) b
let case f =
  let shown = try f () with
    | E n -> "E" ^ string_of_int n | Failure s | Invalid_argument s -> s
    | Not_found -> "Not_found" | Division_by_zero -> "zero" | Effect.Unhandled _ -> "unhandled" in
  print_endline (shown ^ " " ^ string_of_int !trace)
"""

ANY = [
    "if <bool> then <T> else <T>",
    "let $x = <A> in <T|x:A>",
    "let $x = <A> in let $y = <T|x:A> in <unit|x:A,y:T>; $y",
    "let ($x, $y) = <pair(A,B)> in <T|x:A,y:B>",
    "<unit>; <T>",
    "hide <T>",
    "match <A> with <pat A> <pat A> <pat A> | _ -> <T>",
    "match <A>, <B> with <pat pair(A,B)> <pat pair(A,B)> | _ -> <T>",
    "match <A> with $x -> <T|x:A> | exception E $n -> <T|n:int>",
    "try <T> with E $n -> <T|n:int> | Not_found | Invalid_argument _ -> <T>",
    "try <T> with _ -> <T>",
    "try if <bool> then raise (E <int>) else <T> with E $n when $n > 0 -> <T|n:int>",
    "try <T> with effect Ask $n, $k -> Effect.Deep.continue $k (answer <int|n:int>)",
    "let $f = <fun(A,T)> in $f <A>",
    "let $f $x $y = <T|x:A,y:B> in if <bool> then $f <A> <B> else $f <A> <B>",
    "let $f $x $y = <T|x:A,y:B> in let $g = $f <A> in <T|g:fun(B,T)>",
    "let $f = <fun(A,fun(B,T))> in $f <A> <B>",
    "let $f ?($x = <A>) ~$y () = <T|x:A,y:B> in let $z = <B> in $f ~$y:$z ()",
    "let rec $f $n $x = if $n <= 0 then $x else $f ($n - 1) <T|n:int,x:T> in $f 3 <T>",
    "let rec $f $n = if $n <= 0 then <T> else let $x = $f ($n - 1) in <T|n:int,x:T> in $f 3",
    "let rec $f $n $x = if $n = 0 then <T|x:A> else $g ($n - 1) <B|x:A> "
    "and $g $n $y = $f $n <A|y:B> in $f 2 <A>",
    "let $r = ref <T> in for $i = 0 to <int> land 3 do let $x = !$r in $r "
    ":= <T|i:int,x:T> done; !$r",
    "let $r = ref <T> and $i = ref 3 in while !$i > 0 do decr $i; <unit|r:ref(T)> done; !$r",
    "fold (fun $x $y -> <T|x:T,y:A>) <T> <list(A)>",
    "Array.fold_left (fun $x $y -> <T|x:T,y:A>) <T> <array(A)>",
    "twice <fun(T,T)> <T>",
    "fst <pair(T,A)>",
    "let $r = <ref(T)> in hide !$r",
    "let $a = <array(T)> in let $i = <int> land 1 in if $i < Array.length "
    "$a then hide $a.($i) else <T>",
    "Lazy.force (lazy <T>)",
    "match <option(T)> with Some $x -> $x | None -> <T>",
]
COMPARABLE = ["larger <T> <T>", "min <T> <T>"]
FORMS = {
    "int": [
        *[f"<int> {op} <int>" for op in ("+", "-", "*", "land", "lor", "lxor")],
        *[f"<int> {op} (<int> land 31)" for op in ("lsl", "lsr", "asr")],
        *[f"let $a = <int> in let $b = <int> in $a {op} $b" for op in ("/", "mod")],
        "compare <C> <C>",
        "Hashtbl.hash <C>",
        "List.length <list(A)>",
        "String.length <string>",
        "int_of_float (Float.rem (max (-1e9) (min 1e9 (let $x = <float> in "
        "if $x = $x then $x else 0.))) 1e6)",
        "Int64.to_int <int64>",
        "let $r = <r> in hide $r.n",
        "let $n = <int> in note $n; $n",
        "Effect.perform (Ask <int>)",
        "let $a = <array(int)> and $r = ref 0 in for $i = 0 to <int> land "
        "3 do $r := !$r + $a.($i) done; !$r",
    ],
    "float": [
        *[f"<float> {op} <float>" for op in ("+.", "-.", "*.", "/.")],
        "float <int>",
        "sqrt (abs_float <float>)",
        "-. <float>",
        "<v>.x",
        "let $r = <r> in hide $r.f",
    ],
    "int64": [
        *[f"Int64.{op} <int64> <int64>" for op in ("add", "mul", "logxor")],
        "let $a = <int64> in let $b = <int64> in Int64.div $a $b",
        "Int64.of_int <int>",
        "Int64.of_int32 (Int32.mul (Int64.to_int32 <int64>) 77777l)",
    ],
    "bool": [
        *[f"<C> {op} <C>" for op in ("=", "<>", "<", "<=", ">", ">=")],
        "<bool> && <bool>",
        "<bool> || <bool>",
        "not <bool>",
        "List.exists <fun(A,bool)> <list(A)>",
    ],
    "string": [
        "cut (<string> ^ <string>)",
        "string_of_int <int>",
        'Printf.sprintf "%3d%b" <int> <bool>',
        "<r>.s",
    ],
    "unit": [
        "note <int>",
        "note <int>",
        "let $r = <ref(A)> in $r := <A>",
        "let $r = <r> in $r.n <- <int>",
        "let $r = <r> in $r.f <- <float>",
        "let $r = <v> in $r.y <- <float>",
        "let $a = <array(A)> in let $x = <A> in if Array.length $a > 0 then $a.(0) <- $x",
        "let $a = <array(A)> in if Array.length $a > 1 then swap $a 0 1",
        "match <t(A)> with I $i -> $i.w <- <A> | _ -> ()",
        "List.iter <fun(A,unit)> <list(A)>",
        "if <int> land 7 = 0 then raise (E <int>)",
    ],
    "r": ["{ n = <int>; f = <float>; s = <string> }", "let $x = <float> in { <r> with f = $x }"],
    "v": ["{ x = <float>; y = <float> }"],
    "pair": ["<E>, <F>"],
    "option": ["Some <E>", "Option.map <fun(A,E)> <option(A)>"],
    "ref": ["ref <E>"],
    "fun": ["fun $x -> <F|x:E>", "note 1; fun $x -> <F|x:E>", "compose <fun(A,F)> <fun(E,A)>"],
    "t": ["N <E>", "P (<T>, <int>, <T>)", "I { w = <E>; u = <float> }"],
    "array": [
        "[| <E>; <E> |]",
        "Array.init 3 <fun(int,E)>",
        "Array.map <fun(A,E)> <array(A)>",
        "Array.of_list <list(E)>",
    ],
    "list": [
        "take 4 (<E> :: <T>)",
        "take 4 (<T> @ <T>)",
        "List.map <fun(A,E)> <list(A)>",
        "List.filter <fun(E,bool)> <T>",
        "let rec $f $n = if $n = 0 then [] else let $x = <E|n:int> in $x :: $f ($n - 1) in $f 3",
        "let rec $f $n = if $n = 0 then [] else <E|n:int> :: $f ($n - 1) in $f 3",
    ],
}
LITERALS = {
    "int": ["0", "1", "2", "3", "(-1)", "(-7)", "100", "max_int", "min_int", "1234567890123"],
    "float": ["0.", "(-0.)", "1.", "2.5", "(-3.25)", "1e300", "1e-300", "nan", "infinity"],
    "int64": ["0L", "(-1L)", "7L", "Int64.min_int", "0x123456789ABCDEFL"],
    "bool": ["true", "false"],
    "string": ['""', '"a"', '"abcdefgh"', '"abcdefghi"'],
    "unit": ["()"],
    "option": ["None"],
    "list": ["[]"],
    "t": ["Z", "Y"],
}
SHOW = {
    "int": "string_of_int",
    "float": "float_",
    "int64": "Int64.to_string",
    "bool": "string_of_bool",
    "string": "Fun.id",
    "unit": '(fun () -> "()")',
    "r": "(fun r -> string_of_int r.n ^ float_ r.f ^ r.s)",
    "v": "(fun v -> float_ v.x ^ float_ v.y)",
    "pair": '(fun (a, b) -> {0} a ^ "," ^ {1} b)',
    "option": "(fun o -> list {0} (Option.to_list o))",
    "ref": "(fun r -> {0} !r)",
    "t": "(tree {0} 4)",
    "array": "(fun a -> list {0} (Array.to_list a))",
    "list": "(list {0})",
}
ARITIES = {"pair": 2, "fun": 2, "option": 1, "ref": 1, "t": 1, "array": 1, "list": 1}
HOLE = re.compile(r"<(pat )?([A-Za-z][\w(),]*)(?:\|([\w(),:]+))?>")


def generate(seed, cases=25):
    generator = Generator(random.Random(seed))
    lines, scope = [PRELUDE], []
    for _ in range(cases):
        wanted = generator.type(2, functions=False)
        lines.append(
            f"let () = case (fun () -> {show(wanted)} {generator.expression(wanted, scope, 5)})"
        )
        name, defined = generator.name(), generator.type(1)
        if generator.random.random() < 0.5:
            defined = ("fun", generator.type(1), defined)
            param = generator.name()
            body = generator.expression(defined[2], [*scope, (param, defined[1])], 3)
            lines.append(f"let {name} {param} = {body}")
        else:
            lines.append(f"let {name} = {generator.expression(defined, [], 0)}")
        scope = [*scope[-12:], (name, defined)]
    return "\n".join(lines) + "\n"


def show(type_):
    return SHOW[type_[0]].format(*map(show, type_[1:]))


def mentions(type_, *heads):
    return type_[0] in heads or any(mentions(part, *heads) for part in type_[1:])


class Generator:
    def __init__(self, random):
        self.random = random
        self.names = 0

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def type(self, depth, functions=True):
        heads = ["int", "int", "int", "float", "float", "bool", "string", "int64", "r", "v"]
        if depth:
            heads += [head for head in ARITIES if functions or head != "fun"]
        head = self.random.choice(heads)
        return (head, *[self.type(depth - 1, functions) for _ in range(ARITIES.get(head, 0))])

    def expression(self, wanted, scope, depth):
        text = self.quiet_expression(wanted, scope, depth)
        is_traced = depth > 0 and self.random.random() < 0.2
        return f"(note {self.names}; {text})" if is_traced else text

    def quiet_expression(self, wanted, scope, depth):
        choice, head = self.random.choice, wanted[0]
        variables = [name for name, type_ in scope if type_ == wanted]
        if variables and self.random.random() < (0.9 if depth <= 0 else 0.25):
            return choice(variables[-3:])
        if depth <= 0:
            if head in LITERALS and (head not in ARITIES or self.random.random() < 0.3):
                return choice(LITERALS[head])
            form = {"list": "[<E>; <E>]"}.get(head, FORMS[head][0])
        else:
            calls = [(n, t[1]) for n, t in scope if t[0] == "fun" and t[2] == wanted]
            if calls and self.random.random() < 0.3:
                name, argument = choice(calls)
                return f"({name} {self.expression(argument, scope, depth - 1)})"
            general = ANY + COMPARABLE * (not mentions(wanted, "fun"))
            form = choice(choice([general, FORMS[head]]))
        return f"({self.fill(form, wanted, scope, depth - 1)})"

    def fill(self, form, wanted, scope, depth):
        def some_type():
            usable = [type_ for _, type_ in scope[-6:]]
            return (
                self.random.choice(usable)
                if usable and self.random.random() < 0.4
                else self.type(1)
            )

        types = {
            "T": wanted,
            "A": some_type(),
            "B": some_type(),
            "C": self.type(2, functions=False),
        }
        types |= dict(zip("EF", wanted[1:], strict=False))
        types |= {head: (head,) for head in FORMS}
        types |= {head: lambda *parts, head=head: (head, *parts) for head in ARITIES}
        names = {letter: self.name() for letter in sorted(set(re.findall(r"\$(\w)", form)))}

        def hole(match):
            type_ = eval(match[2], types)
            if match[1]:
                return self.case(type_, wanted, scope, depth)
            more = re.findall(r"(\w):(.+?)(?=,\w:|$)", match[3] or "")
            inner = scope + [(names[letter], eval(text, types)) for letter, text in more]
            return self.expression(type_, inner, depth - (self.random.random() < 0.3))

        return HOLE.sub(hole, re.sub(r"\$(\w)", lambda match: names[match[1]], form))

    def case(self, matched, wanted, scope, depth):
        bound = []
        pattern = self.pattern(matched, bound, 3)
        guard = (
            f" when {self.expression(('bool',), scope + bound, 0)}"
            if self.random.random() < 0.2
            else ""
        )
        return f"| {pattern}{guard} -> {self.expression(wanted, scope + bound, depth)}"

    def pattern(self, type_, bound, depth):
        """With `bound` None, the pattern binds nothing."""
        head, roll = type_[0], self.random.random()

        def part(inner):
            return self.pattern(inner, bound, depth - 1)

        if depth == 0 or roll < 0.2 or head == "fun":
            if bound is None:
                return "_"
            bound.append((self.name(), type_))
            return bound[-1][0]
        if roll < 0.3:
            return (
                f"({self.pattern(type_, None, depth - 1)} | {self.pattern(type_, None, depth - 1)})"
            )
        if head in LITERALS and (head not in ARITIES or roll < 0.5):
            return self.random.choice(
                [
                    text
                    for text in LITERALS[head]
                    if "_" not in text and text not in ("nan", "infinity")
                ]
            )
        shapes = {
            "pair": [lambda: f"{part(type_[1])}, {part(type_[2])}"],
            "option": [lambda: f"Some {part(type_[1])}"],
            "list": [lambda: f"{part(type_[1])} :: {part(type_)}"],
            "ref": [lambda: f"{{ contents = {part(type_[1])} }}"],
            "array": [lambda: f"[| {part(type_[1])}; {part(type_[1])} |]"],
            "r": [lambda: f"{{ n = {part(('int',))}; s = {part(('string',))}; _ }}"],
            "v": [lambda: f"{{ x = {part(('float',))}; _ }}"],
            "t": [
                lambda: f"N {part(type_[1])}",
                lambda: f"P ({part(type_)}, {part(('int',))}, {part(type_)})",
                lambda: f"I {{ w = {part(type_[1])}; _ }}",
            ],
        }
        return f"({self.random.choice(shapes[head])()})"
