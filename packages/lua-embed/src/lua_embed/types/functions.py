"""Functions, in both directions. Each signature generates a Python and a Lua half."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from lua_embed.errors import Mismatch
from lua_embed.runtime import LONG_STRING, Raw, Runtime, lua_type
from lua_embed.types.base import Lane, Type, reject
from lua_embed.types.containers import List, Tuple
from lua_embed.types.glue import Glue, Place, commas
from lua_embed.types.scalars import UNIT, Bytes, String

T = TypeVar("T")


class Varargs(Type[tuple[T, ...]]):
    """Any number of values: a function's last parameter, or its result. Elsewhere, a list."""

    may_be_string = False

    def __init__(self, item: Type[T]) -> None:
        self.item, self._list = item, List(item)

    @property
    def name(self) -> str:
        return self._list.name

    def parts(self) -> Sequence[Type[Any]]:
        return (self.item,)

    def project(self, raw: Raw, runtime: Runtime) -> tuple[T, ...]:
        return tuple(self._list.project(raw, runtime))

    def embed(self, value: tuple[T, ...], runtime: Runtime) -> Raw:
        return self._list.embed(value, runtime)


class _Rest(Lane):
    """Varargs as a table and a count."""

    width = 2

    def __init__(self, varargs: Varargs[Any]) -> None:
        super().__init__(varargs)
        self.list, self.may_be_string = varargs._list, [False, False]

    def lua_send(self, glue: Glue, value: str) -> list[str]:
        return [value, f"{value}.n"]

    def receive(self, glue: Glue, slots: Sequence[str], place: Place) -> str:
        take = place.around(lambda pair, runtime: tuple(self.list.take(pair[0], pair[1], runtime)))
        return f"({glue.constant(take)}(({commas(slots)}), runtime) if {slots[1]} else ())"

    def send(self, glue: Glue, value: str, place: Place) -> list[str]:
        return [*super().send(glue, value, place), f"len({value})"]

    def lua_receive(self, glue: Glue, slots: Sequence[str]) -> str:
        return f"unpack({slots[0]}, 1, {slots[1]})"


class _Value(NamedTuple):
    """An argument or a result."""

    lane: Lane
    place: Place


def _lua_send(glue: Glue, values: Sequence[_Value], names: Sequence[str]) -> list[str]:
    pairs = zip(values, names, strict=True)
    return [slot for value, name in pairs for slot in value.lane.lua_send(glue, name)]


def _slots(glue: Glue, values: Sequence[_Value]) -> list[list[str]]:
    return [glue.names(value.lane.width) for value in values]


def _flat(groups: Sequence[Sequence[str]]) -> list[str]:
    return [slot for group in groups for slot in group]


def _receive(glue: Glue, values: Sequence[_Value], slots: Sequence[list[str]]) -> list[str]:
    pairs = zip(values, slots, strict=True)
    return [value.lane.receive(glue, group, value.place) for value, group in pairs]


def _lua_receive(glue: Glue, values: Sequence[_Value], slots: Sequence[list[str]]) -> str:
    pairs = zip(values, slots, strict=True)
    return commas([value.lane.lua_receive(glue, group) for value, group in pairs])


def _send(glue: Glue, values: Sequence[_Value], names: Sequence[str]) -> list[str]:
    """The slots to hand to lupa, after making sure that Lua has room for their strings."""
    slots, sizes = [], []
    for (lane, place), name in zip(values, names, strict=True):
        for slot, is_string in zip(lane.send(glue, name, place), lane.may_be_string, strict=True):
            slots.append(glue.let(slot) if is_string else slot)
            if is_string:
                size = f"len({slots[-1]})"
                certain = isinstance(lane.type, String | Bytes)
                sizes.append(size if certain else f"({size} if type({slots[-1]}) is bytes else 0)")
    if sizes:
        size = glue.let(" + ".join(sizes))
        glue.emit(f"if {size} > {LONG_STRING} or used() + {size} > memory:")
        glue.emit(f"    runtime.expect_strings({size})")
    return slots


def _blame(
    sent: Sequence[_Value], error: BaseException, name: str, values: list[Any], runtime: Runtime
) -> BaseException:
    """Name the function in a mismatch. For an overflow or bad text, find the value to blame."""
    if isinstance(error, OverflowError | UnicodeError):
        try:
            for (lane, place), value in zip(sent, values, strict=True):
                place.around(lane.type.embed)(value, runtime)
        except Mismatch as mismatch:
            error = mismatch
    if isinstance(error, Mismatch):
        error.owner = error.owner or name
    return error


def _locate(error: BaseException, wrapper: Raw, runtime: Runtime) -> BaseException:
    """A function that gave a wrong result has left the stack, so Lua is asked where it was."""
    if isinstance(error, Mismatch) and error.subject.startswith("bad result"):
        error.stack = error.stack or runtime.push(runtime.core.definition, wrapper) or ()
    return error


def _undecodable(
    received: Sequence[_Value], error: BaseException, raws: list[Raw], runtime: Runtime
) -> BaseException:
    """The mismatch behind a decoding error, if an argument was its cause."""
    bad = error.object if isinstance(error, UnicodeDecodeError) else None
    for (lane, place), raw in zip(received, raws, strict=True):
        if type(raw) is bytes and raw == bad and lane.width == 1:
            try:
                place.around(lane.type.project)(raw, runtime)
            except Mismatch as mismatch:
                return mismatch.with_traceback(None)
    return error


class _Door:
    """Lets Lua reach a function as `door[a]` or `door[a] = b`.

    lupa passes an index and a value a third faster than the arguments of a call.
    """

    __slots__ = ("__getitem__", "__setitem__")

    def __init__(self, function: Callable[..., Raw]) -> None:
        self.__getitem__ = self.__setitem__ = function


def _door(arguments: int, results: int) -> str:
    """The cheapest way in for this many slots."""
    return "call" if results > 1 or arguments > 2 else "set" if arguments == 2 else "get"


class Function(Type[Callable[..., Any]]):
    """A signature. `parameters` is a list of types, or a dict from names to types.

    Surplus arguments and results are dropped, and missing ones are nil, as in Lua.
    """

    may_be_string = False

    def __init__(
        self,
        parameters: Sequence[Type[Any]] | Mapping[str, Type[Any]] = (),
        result: Type[Any] = UNIT,
        *,
        keywords: frozenset[str] = frozenset(),
        rest: bool = True,
        method: str | None = None,
    ) -> None:
        """`keywords` are passed by name. With `rest`, a final `Varargs` takes all the rest.

        With `method`, a call goes to the method of that name of the first argument.
        """
        self.method = method
        self.named = isinstance(parameters, Mapping)
        if not isinstance(parameters, Mapping):
            parameters = {f"arg{number}": type for number, type in enumerate(parameters, 1)}
        self.parameters, self.result, self.keywords = dict(parameters), result, keywords
        self.has_rest = rest and isinstance([None, *parameters.values()][-1], Varargs)

    @property
    def results(self) -> Sequence[Type[Any]]:
        if isinstance(self.result, Tuple):
            return self.result.items
        return () if self.result is UNIT else (self.result,)

    def declared(self) -> list[tuple[str, Type[Any]]]:
        """The parameters as Lua's documentation names them."""
        pairs = list(self.parameters.items())
        if self.has_rest:
            pairs[-1] = "...", pairs[-1][1].parts()[0]
        return pairs

    @property
    def name(self) -> str:
        parameters = commas([f"{name}: {type.name}" for name, type in self.declared()])
        results = commas([type.name for type in self.results])
        if isinstance(self.result, Varargs):
            results = f"{self.result.item.name} ..."
        return f"fun({parameters})" + (f": {results}" if results else "")

    def parts(self) -> Sequence[Type[Any]]:
        return [*self.parameters.values(), *self.results]

    def _values(self) -> tuple[list[_Value], list[_Value]]:
        arguments, results = [], []
        for number, (name, type) in enumerate(self.parameters.items(), 1):
            # As in Lua's own messages, a method's object is not counted.
            position = f"argument #{number - ('self' in self.parameters)}"
            position += f" ({name})" if self.named else ""
            subject = f"bad {'self' if name == 'self' else position} to"
            if self.has_rest and number == len(self.parameters):
                assert isinstance(type, Varargs)
                arguments.append(_Value(_Rest(type), Place("bad argument ... to")))
            else:
                arguments.append(_Value(type.lane(wide=number < 8), Place(subject)))
        if isinstance(self.result, Varargs):
            return arguments, [_Value(_Rest(self.result), Place("bad results from"))]
        for number, type in enumerate(self.results, 1):
            subject = f"bad result #{number} from" if len(self.results) > 1 else "bad result from"
            results.append(_Value(type.lane(wide=number < 8), Place(subject)))
        return arguments, results

    # Lua calls Python.

    @cached_property
    def _exporter(self) -> Glue:
        glue, (arguments, results) = Glue(), self._values()
        names, slots, returned = (
            glue.names(len(arguments)),
            _slots(glue, arguments),
            _slots(glue, results),
        )
        door = _door(len(_flat(slots)), len(_flat(returned)))
        formals = [*names[:-1], "..."] if self.has_rest else names
        glue.lua += [
            "return function(link) local host",
            f"return entry(function({commas(formals)})",
        ]
        glue.lua.append("if not host then host = core.link(link) end")
        if self.has_rest:
            glue.lua.append(f"local {names[-1]} = pack(...)")
        sent = [*_lua_send(glue, arguments, names), *["nil"] * (not slots)]
        targets = _flat(returned) or ["failed"]
        crossing = {
            "get": f"local {targets[0]} = host[{sent[0]}]",
            "set": f"host[{sent[0]}] = {sent[-1]} local {targets[0]} = answer[1]",
            "call": f"local {commas(targets)} = host({commas(sent)})",
        }
        glue.lua += [
            crossing[door],
            f"if {targets[0]} == raise then raise() end",
            f"return {_lua_receive(glue, results, returned)} end) end",
        ]

        give = "answer[1] =" if door == "set" else "return"
        with glue.block("def export(runtime, function, name):"):
            glue.emit("used, memory, answer = runtime.used, runtime.memory, runtime.core.answer")
            with glue.block(f"def call({commas(_flat(slots)) or '_'}):"):
                with glue.block("try:"):
                    glue.check_range, glue.explains_unicode = door != "set", True
                    names = self._emit_host_call(glue, _receive(glue, arguments, slots), results)
                    with glue.block("try:"):
                        values = _send(glue, results, names)
                        glue.emit(f"{give} {commas(values) or None}")
                    blame = glue.constant(partial(_blame, results))
                    with glue.block("except (OverflowError, UnicodeError) as error:"):
                        glue.emit(f"raise {blame}(error, name, [{commas(names)}], runtime)")
                with glue.block("except BaseException as error:"):
                    undecodable = glue.constant(partial(_undecodable, arguments))
                    firsts = commas([group[0] for group in slots])
                    glue.emit(f"error = {undecodable}(error, [{firsts}], runtime)")
                    glue.emit(" = ".join([*_flat(slots), "result", "None"]))
                    glue.emit(f"{give} runtime.fail(error, name)")
            glue.emit(f"return {glue.constant(_Door)}(call)" if door != "call" else "return call")
        return glue

    def _emit_host_call(self, glue: Glue, actuals: list[str], results: list[_Value]) -> list[str]:
        for index, name in enumerate(self.parameters):
            if name in self.keywords:
                actuals[index] = f"{name}={actuals[index]}"
        if self.has_rest:
            actuals[-1] = "*" + actuals[-1]
        callee = f"{actuals.pop(0)}.{self.method}" if self.method else "function"
        glue.emit(f"result = {callee}({commas(actuals)})")
        names = ["result"][: len(results)]
        if isinstance(self.result, Tuple) and results:
            names = glue.names(len(results))
            check = glue.constant(Place("bad results from").around(self.result.checked))
            fits = f"type(result) is tuple and len(result) == {len(names)}"
            glue.emit(f"{commas(names)}, = result if {fits} else {check}(result, runtime)")
        return names

    @cached_property
    def _export(self) -> Callable[..., Any]:
        export: Callable[..., Any] = self._exporter.python_namespace()["export"]
        return export

    def export(self, function: Callable[..., Any], name: str, runtime: Runtime) -> Raw:
        """A Lua function whose Python half is made at its first call, and lives for good."""
        number = len(runtime.unlinked)
        runtime.unlinked.append(lambda: self._export(runtime, function, name))
        return runtime.push(self._lua_half(self._exporter, runtime), number)

    def embed(self, value: Callable[..., Any], runtime: Runtime) -> Raw:
        home, original = getattr(value, "lua_function", (None, None))
        if home is runtime:
            return original
        if not callable(value):
            reject(self.name, value)
        call = self._export(runtime, value, getattr(value, "__name__", "function"))
        wrapper = runtime.push(self._lua_half(self._exporter, runtime), call)
        runtime.make_room(0)
        return wrapper

    def _lua_half(self, glue: Glue, runtime: Runtime) -> Raw:
        if glue not in runtime.compiled:
            runtime.compiled[glue] = glue.lua_result(runtime)
        return runtime.compiled[glue]

    # Python calls Lua.

    @cached_property
    def _importer(self) -> Glue:
        glue, (arguments, results) = Glue(check_range=False), self._values()
        slots, targets = _slots(glue, arguments), glue.names(len(results))
        glue.lua.append(f"return function(f) return function({commas(_flat(slots))})")
        call = f"f({_lua_receive(glue, arguments, slots)})"
        if isinstance(self.result, Varargs):
            call = f"pack({call})"
        glue.lua.append(f"local {commas(targets)} = {call}" if targets else call)
        glue.lua.append(f"return {commas(_lua_send(glue, results, targets))} end end")

        names = glue.names(len(arguments))
        formals = commas([*names[:-1], "*" + names[-1]] if self.has_rest else names)
        with glue.block("def bind(runtime, function, name):"):
            glue.emit("used, memory = runtime.used, runtime.memory")
            with glue.block(f"def body({commas(names)}):"), glue.block("try:"):
                self._emit_lua_call(glue, arguments, names, results)
            blame = glue.constant(partial(_blame, arguments))
            located = f"{glue.constant(_locate)}(error, function, runtime)"
            blame += f"({located}, name, [{commas(names)}], runtime)"
            glue.emit(f"    except (Mismatch, OverflowError) as error: raise {blame}")
            # `runtime.run(body)` written out, with a clock that starts when first read.
            with glue.block(f"def call({formals}):"):
                with glue.block("if runtime.deadline is not None:"):
                    glue.emit(f"return runtime.run(body, {commas(names)})")
                glue.emit("runtime.deadline = 0.0")
                with glue.block("try:"):
                    self._emit_lua_call(glue, arguments, names, results)
                with glue.block("except BaseException as error:"):
                    glue.emit(f"problem = runtime.translate({blame}, outermost=True)")
                glue.emit("finally: runtime.deadline = None")
                glue.emit("raise problem")
            glue.emit("return call")
        return glue

    def _emit_lua_call(
        self, glue: Glue, arguments: list[_Value], names: list[str], results: list[_Value]
    ) -> None:
        call, slots = f"function({commas(_send(glue, arguments, names))})", _slots(glue, results)
        glue.emit(f"{commas(_flat(slots))} = {call}" if slots else call)
        several = "," if isinstance(self.result, Tuple) and results else ""
        glue.emit(f"return {commas(_receive(glue, results, slots))}{several}")

    @cached_property
    def _bind(self) -> Callable[..., Any]:
        bind: Callable[..., Any] = self._importer.python_namespace()["bind"]
        return bind

    def bind(
        self, raw: Raw, name: str, runtime: Runtime, *, remember: bool = False
    ) -> Callable[..., Any]:
        """A Python function that calls a Lua one, and may `remember` it for the way back."""
        wrapper = runtime.keep(raw, self._lua_half(self._importer, runtime))
        function: Callable[..., Any] = self._bind(runtime, wrapper, name)
        if remember:
            vars(function)["lua_function"] = runtime, runtime.keep(raw)
        return function

    def project(self, raw: Raw, runtime: Runtime) -> Callable[..., Any]:
        if lua_type(raw) != "function" and not runtime.push(runtime.core.is_callable, raw):
            runtime.mismatch(self.name, raw)
        return self.bind(raw, "", runtime, remember=True)
