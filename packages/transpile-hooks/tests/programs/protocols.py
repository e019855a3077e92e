import io
from abc import ABC, abstractmethod
from contextlib import ExitStack, closing, contextmanager, nullcontext, redirect_stdout, suppress
from types import SimpleNamespace
from typing import *

if TYPE_CHECKING:
    import nowhere  # noqa: F401

T = TypeVar("T")
Json = Union[Dict[str, "Json"], List[Any], None]
UserId = NewType("UserId", int)


def attempt(f):
    try:
        print(repr(f()))
    except Exception as e:
        print(type(e).__name__, e)


class Repository(ABC, Generic[T]):
    @abstractmethod
    def load(self) -> T: ...

    @property
    @abstractmethod
    def size(self) -> int: ...


class Memory(Repository[int]):
    size = 3

    def load(self):
        return cast(int, 1)


@runtime_checkable
class Closer(Protocol):
    def close(self) -> None: ...


class Door:
    def close(self):
        print("closed")


class Row(NamedTuple):
    id: int
    name: str = "?"

    def shout(self):
        return self.name.upper()


class Movie(TypedDict, total=False):
    title: str


@overload
def twice(x: int) -> int: ...
def twice(x: int, times: Optional[int] = 2) -> list[int]:  # noqa: F811
    return x * times


attempt(Repository)
Repository.register(Door)
print(
    Memory().load(),
    isinstance(Door(), Repository),
    isinstance(Door(), Closer),
    isinstance(1, Closer),
    twice(2),
    UserId(4),
)
print(
    Row(1),
    Row(2, "b").shout(),
    Row._fields,
    Row(1)._replace(id=3),
    Movie(title="x"),
    SimpleNamespace(a=1),
)
print(
    Optional[int],
    List[int],
    Callable[..., int],
    Literal["a"],
    T,
    get_args(Dict[str, int]),
    get_origin(List[int]),
    isinstance([], Sequence),
)
print(get_type_hints(twice), Row.__annotations__, Repository[int])


@contextmanager
def tag(name):
    print("open", name)
    try:
        yield name.upper()
    except KeyError:
        print("swallowed")
    finally:
        print("close", name)


@tag("decorator")
def work():
    print("work")


with tag("a") as a, nullcontext(2) as two, closing(Door()):
    print(a, two)
    raise KeyError
work()
work()
with suppress(ValueError), ExitStack() as stack:
    stack.callback(print, "last")
    print([stack.enter_context(tag(n)) for n in "xy"])
    raise ValueError
with redirect_stdout(io.StringIO()) as captured:
    print("hidden", 1)
print(repr(captured.getvalue()))
