import asyncio

import js
from js import JSON, URL, Map, Promise, console, setTimeout

from transpile_hooks import JsError, import_js, to_python

path = import_js("node:path")
read_file = import_js("node:fs/promises", "readFile")
greeter = import_js("greeter")

print(
    path.posix.join("a", "b"),
    js.Math.max(1, 2.0),
    URL("http://localhost/x?q=1").searchParams.get("q"),
)
console.log(JSON.stringify({"a": (1, 2.0), "b": None}))
parsed = JSON.parse('{"rows": [{"id": 1}], "class": 2}')
print(
    parsed.rows[0].id,
    parsed["class"],
    parsed.class_,
    "rows" in parsed,
    hasattr(parsed, "x"),
    to_python(parsed),
)
table = Map([("k", 1)])
table["j"] = 2
print(len(table), list(table), isinstance(table, Map), js.Array.from_("ab", lambda c: c.upper()))
print(
    greeter("Ada", loud=True),
    greeter.Counter(5).next(),
    greeter.each([1, 2], lambda n, i: n * 10 + i),
)
try:
    greeter.each([1], lambda n: 1 // 0)
except ZeroDivisionError:
    print("came back through JavaScript")


async def double(n):
    await asyncio.sleep(0.001)
    return n * 2


async def main():
    print(await Promise(lambda resolve: setTimeout(resolve, 5, "timer")))
    print(await Promise.all([double(1), Promise.resolve(3).then(double)]))
    try:
        await read_file("no such file")
    except JsError as error:
        print(error.code)
    try:
        await asyncio.wait_for(Promise(lambda: None), 0.01)
    except TimeoutError:
        print("gave up")
    print([n async for n in greeter.ticks()])
    return "done"


print(asyncio.run(main()))
AFTER = 1
