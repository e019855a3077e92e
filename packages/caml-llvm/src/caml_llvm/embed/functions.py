"""OCaml's functions as builtins, and how Python's arguments meet their parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from caml_llvm.embed import abi, schema
from caml_llvm.embed.builtin import Definition
from caml_llvm.embed.names import distinct, python_name
from caml_llvm.embed.plans import Plan, Struct
from caml_llvm.embed.schema import Function, Term
from caml_llvm.embed.values import Closure, Handle, Seq, rootless
from compilerkit_core.diagnostics import did_you_mean

if TYPE_CHECKING:
    from caml_llvm.embed.library import Library


class Place(NamedTuple):
    """What an error calls a value as a whole, and how the path to a part of it starts."""

    description: str
    name: str


class Parameter(NamedTuple):
    name: str
    type: Term
    is_keyword: bool
    is_optional: bool


def parameters(function: Function, names: Sequence[str] = ()) -> list[Parameter]:
    """`names` are those in the definition. Keywords come first in the choice of a name."""
    labels = [label.removeprefix("?") for label in function.labels]
    keywords = dict(zip(filter(None, labels), distinct([*filter(None, labels)]), strict=True))
    taken = set(keywords.values())
    found = []
    for index, (label, type_) in enumerate(zip(labels, function.args, strict=False)):
        name = keywords.get(label) or python_name("".join(names[index : index + 1]))
        if not label and (not name or name in taken or name.startswith("_")):
            name = f"arg{index + 1}"
        taken.add(name)
        is_optional = function.labels[index].startswith("?") or (not label and type_ == schema.UNIT)
        found.append(Parameter(name, type_, bool(label), is_optional))
    return found


def fewest_arguments(function: Function, names: Sequence[str]) -> int:
    """As many as its definition takes; for a closure, up to its first one without a label."""
    return len(names) or (*function.labels, "").index("") + ("" in function.labels)


def callback_positions(function: Function) -> list[int]:
    """A callable gets by position the parameters without a label, but for a lone `()`."""
    positions = [index for index, label in enumerate(function.labels) if not label]
    return [] if [function.args[index] for index in positions] == [schema.UNIT] else positions


def signature_words(
    params: Sequence[Parameter], annotation: Callable[[Parameter], str], default: str
) -> list[str]:
    """What goes between the brackets of a `def`."""
    positional = [param for param in params if not param.is_keyword]
    needed = max([0, *[at + 1 for at, param in enumerate(positional) if not param.is_optional]])
    words = [p.name + annotation(p) + default * (at >= needed) for at, p in enumerate(positional)]
    keywords = {
        p.name: p.name + annotation(p) + default * p.is_optional for p in params if p.is_keyword
    }
    return [*words, *["/"] * bool(words), *["*"] * bool(keywords), *keywords.values()]


class Shape(Struct):
    """`sources` has the position of each parameter's argument, or -1."""

    def __init__(
        self,
        library: Library,
        types: Sequence[Term],
        sources: Sequence[int],
        places: Sequence[Place],
    ) -> None:
        """The last of `types` and of `places` is the result's."""
        super().__init__(abi.SHAPE_PARAMS + abi.PARAM_SIZE * len(sources))
        self.types, self.sources, self.places = types, sources, places
        self[abi.SHAPE_COUNT] = len(sources)
        self.point(abi.SHAPE_RESULT, library.plan(types[-1]))
        self.point(abi.SHAPE_RESULT_PLACE, places[-1])
        for index, source in enumerate(sources):
            param = abi.SHAPE_PARAMS + abi.PARAM_SIZE * index
            self.point(param + abi.PARAM_NODE, library.plan(types[index]))
            self[param + abi.PARAM_SOURCE] = source
            self.point(param + abi.PARAM_PLACE, places[index])


def callback_shape(library: Library, function: Function) -> Shape:
    params, positional = parameters(function), callback_positions(function)
    keywords = [index for index, param in enumerate(params) if param.is_keyword]
    sources = positional + keywords
    place = Place(f"the result of a callback of type {library.schema.show(function)}", "result")
    result = schema.DISCARDED if function.args[-1] == schema.UNIT else function.args[-1]
    types = [*[function.args[index] for index in sources], result]
    shape = Shape(library, types, sources, [place] * len(types))
    shape[abi.SHAPE_TAKEN] = len(positional)
    if keywords:
        shape.point(abi.SHAPE_NAMES, tuple([params[index].name for index in keywords]))
    return shape


class FunctionPlan(Plan):
    """With `code`, the node of one export, which takes the parameters that have `names`.

    Without, that of all closures of a type.
    """

    def __init__(
        self,
        library: Library,
        term: Function,
        name: str = "",
        names: Sequence[str] = (),
        code: int = 0,
    ) -> None:
        super().__init__(library, term)
        self.written, self.function = term, term.flattened()
        self.name, self.names = name, names
        self._closure_class = Seq if library.schema.sequence_node(term) else Closure
        self[abi.CODE], self[abi.ARITY] = code, len(names)
        self._shapes: dict[object, Shape] = {}
        self._by_address: dict[int, Shape] = {}
        self._definition = Definition(b"closure", library.address("caml_host_call"))
        library.keep(self._definition)

    def builtin(self, doc: str | None = None) -> Callable[..., Any]:
        self._definition.name = self.name.rpartition(".")[2].encode("utf-8", "replace")
        self._definition.doc = doc and doc.encode("utf-8", "replace")
        return self._bound(rootless(Handle, self))

    def closure(self, handle: Handle) -> Closure:
        closure = rootless(self._closure_class, self)
        closure._slot, closure.__call__ = handle._slot, self._bound(handle)
        return closure

    def _bound(self, handle: Handle) -> Callable[..., Any]:
        return self._definition.bound(handle, self.library.name)

    def bind(self, count: int, keywords: tuple[str, ...] | None) -> Shape:
        """The native code asks again only for a call of another form than the last."""
        shape = self._shapes.get((count, keywords))
        if shape is None:
            shape = self._remember((count, keywords), self._shape(count, keywords or ()))
        self[abi.LAST_COUNT], self[abi.LAST_NAMES] = count, 0
        if keywords is not None:
            self.point(abi.LAST_NAMES, keywords)
        self.point(abi.LAST_SHAPE, shape)
        return shape

    def refine(self, address: int, meanings: schema.Meanings) -> Shape:
        """The shape at `address`, with some of its type variables known."""
        key = address, meanings
        if key not in self._shapes:
            shape, known = self._by_address[address], dict(meanings)
            types = [schema.substitute(each, lambda v: known.get(v, v)) for each in shape.types]
            self._remember(key, Shape(self.library, types, shape.sources, shape.places))
        return self._shapes[key]

    def _remember(self, key: object, shape: Shape) -> Shape:
        self._shapes[key] = self._by_address[shape.address] = shape
        return shape

    def _shape(self, count: int, keywords: Sequence[str]) -> Shape:
        params = parameters(self.function, self.names)
        title = f"{self.name}()" if self.name else f"the OCaml function of type {self}:"
        positional = [index for index, param in enumerate(params) if not param.is_keyword]
        if count > len(positional):
            given = f"{count} {'was' if count == 1 else 'were'} given"
            plural = "s" * (len(positional) != 1)
            raise TypeError(
                f"{title} takes {len(positional)} positional argument{plural} but {given}"
            )
        sources = {index: source for source, index in enumerate(positional[:count])}
        known = [param.name for param in params if param.is_keyword]
        for source, name in enumerate(keywords, count):
            if name not in known:
                hint = did_you_mean(name, known)
                message = f"{title} got an unexpected keyword argument '{name}'"
                raise TypeError(f"{message}; {hint}" if hint else message)
            sources[[p.is_keyword and p.name for p in params].index(name)] = source

        taken = max([fewest_arguments(self.written, self.names), *[i + 1 for i in sources]])
        while taken < len(params) and self.function.labels[taken - 1].startswith("?"):
            taken += 1
        places = []
        for index, param in enumerate(params[:taken]):
            number = "" if param.is_keyword else f" {positional.index(index) + 1}"
            is_named = param.is_keyword or param.name != f"arg{index + 1}"
            argument = f"argument{number}" + f" '{param.name}'" * is_named
            if index not in sources and not param.is_optional:
                raise TypeError(f"{title} missing {'keyword ' * param.is_keyword}{argument}")
            places.append(Place(f"{title} {argument}", param.name))
        types = [*self.function.args[:taken], self.written.after(taken)]
        order = [sources.get(index, -1) for index in range(taken)]
        return Shape(self.library, types, order, [*places, Place(title, "result")])
