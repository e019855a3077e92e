"""json, re and exceptions: checking messages against a schema, and flattening them."""

import json
import re

EMAIL = re.compile(r"[\w.]+@\w+\.[a-z]{2,}")
SCHEMA = {
    "id": int,
    "user": {"email": EMAIL, "name": str},
    "lines": [{"sku": str, "count": int, "price": float}],
}


class Invalid(Exception):
    pass


def check(value, rule, path):
    if isinstance(rule, dict):
        for key, inner in rule.items():
            if key not in value:
                raise Invalid(f"{path}.{key} is missing")
            check(value[key], inner, f"{path}.{key}")
    elif isinstance(rule, list):
        for place, item in enumerate(value):
            check(item, rule[0], f"{path}[{place}]")
    elif isinstance(rule, type):
        if not isinstance(value, rule):
            raise Invalid(f"{path} is no {rule.__name__}")
    elif not rule.fullmatch(value):
        raise Invalid(f"{path} is ill-formed")


def flatten(value, prefix=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from flatten(item, prefix + key + "/")
    elif isinstance(value, list):
        for place, item in enumerate(value):
            yield from flatten(item, prefix + str(place) + "/")
    else:
        yield prefix.rstrip("/"), value


def message(n):
    user = {"email": f"u{n}@shop.org" if n % 19 else "none", "name": f"User {n}"}
    lines = [{"sku": f"s{n * k % 313}", "count": k, "price": k + 0.25} for k in range(n % 4 + 1)]
    return json.dumps({"id": n if n % 23 else str(n), "user": user, "lines": lines})


def main():
    problems = {}
    size = 0
    for n in range(50_000):
        event = json.loads(message(n))
        try:
            check(event, SCHEMA, "event")
        except Invalid as error:
            problems[str(error)] = problems.get(str(error), 0) + 1
        else:
            size += len(json.dumps(dict(flatten(event)), sort_keys=True))
    print(size, problems)


if __name__ == "__main__":
    main()
