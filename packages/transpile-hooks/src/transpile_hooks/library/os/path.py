"""POSIX paths, as far as their text decides."""

from __future__ import annotations

sep = "/"


def isabs(s: str) -> bool:
    return s.startswith("/")


def join(a: str, *parts: str) -> str:
    for part in parts:
        a = part if isabs(part) else a + part if a[-1:] in ("", "/") else f"{a}/{part}"
    return a


def split(p: str) -> tuple[str, str]:
    head, slash, tail = p.rpartition("/")
    return head.rstrip("/") or head + slash, tail


def dirname(p: str) -> str:
    return split(p)[0]


def basename(p: str) -> str:
    return split(p)[1]


def splitext(p: str) -> tuple[str, str]:
    if "." not in basename(p).lstrip("."):
        return p, ""
    dot = p.rindex(".")
    return p[:dot], p[dot:]


def normpath(path: str) -> str:
    slashes = len(path) - len(path.lstrip("/"))
    kept: list[str] = []
    for part in path.split("/"):
        if part == ".." and kept and kept[-1] != "..":
            kept.pop()
        elif part not in ("", ".") and not (part == ".." and slashes):
            kept.append(part)
    # POSIX lets exactly two leading slashes mean something else than one.
    return "/" * (1 if slashes > 2 else slashes) + "/".join(kept) or "."
