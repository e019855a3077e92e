"""A program that loads every Lua plugin beside it, and keeps going when one fails."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lua_embed import Interpreter, Library, Limits, LuaError, stdlib


@dataclass
class Message:
    author: str
    text: str


chat = Library("chat")


@chat.function
def words(text: str) -> list[str]:
    """The words of a text."""
    return text.split()


def main() -> None:
    lua = Interpreter(stdlib.SAFE + chat, limits=Limits(time=1))
    for path in sorted(Path(__file__).parent.glob("*.lua")):
        env = lua.environment()
        try:
            lua.dofile(path, env=env)
            reply = env.get("reply", Callable[[Message], Message | None])
            print(reply(Message("Ada", "how many words are these")))
        except LuaError as error:
            print(error)


if __name__ == "__main__":
    main()
