"""Programs of several modules behave as under CPython."""

import pytest

PROJECTS = {
    "package": {
        "shop/__init__.py": "print('shop')\nfrom .prices import total\nNAME = 'shop'\n",
        "shop/prices.py": "from . import tax\nfrom .util.text import show\n"
        "def total(n): return show(n * tax.RATE)\n",
        "shop/tax.py": "RATE = 2.0\n",
        "shop/util/text.py": "from ..tax import RATE\n"
        "def show(x): return f'{x} {__name__} {RATE}'\n",
        "app.py": "import shop.util.text as t, shop\nfrom shop import prices as p, total\n"
        "print(total(2), p.total is total, shop.tax.RATE, t.show(1), shop.NAME, shop.__name__)\n"
        "shop.tax.RATE = 3\nprint(total(2))\n",
    },
    "cycle": {
        "a.py": "print('a')\nimport b\ndef f(): return b.g() + 1\nX = 1\nprint('a done')\n",
        "b.py": "import a\ndef g(): return a.X\ntry:\n    from a import X\n"
        "except ImportError:\n    print('too early')\ntry:\n    a.X\n"
        "except AttributeError:\n    print('not yet')\n",
        "app.py": "import a, b\nprint(a.f())\n",
    },
    "values are copied, attributes are live": {
        "state.py": "count = 0\ndef bump():\n    global count\n    count += 1\n"
        "def greet(): return 'hi'\ndef call(): return greet()\n",
        "app.py": "import state\nfrom state import count, bump, greet\nbump()\n"
        "state.greet = lambda: 'patched'\nprint(count, state.count, greet(), state.call())\n",
    },
    "star and lazy": {
        "tools.py": "print('tools')\n__all__ = ['one']\none = 1\ntwo = 2\n",
        "late.py": "print('late')\nvalue = 5\n",
        "app.py": "from tools import *\ntwo = 0\ndef f():\n    import late\n    return late.value\n"
        "print(one, two)\nprint(f(), f())\n",
    },
    "module as a value": {
        "config.py": "'''Doc.'''\nlevel = 1\ndef get(): return level\n",
        "app.py": "import config, math\nm = [config][0]\nsetattr(m, 'level', 2)\nm.extra = 3\n"
        "print(m.get(), getattr(config, 'level'), config.extra, hasattr(m, 'no'), m.__doc__)\n"
        "print(getattr(math, 'floor')(2.5))\n",
    },
    "attributes that a module computes": {
        "lazy.py": "def __getattr__(name):\n    if name == 'big': return 7\n"
        "    raise AttributeError(name)\n",
        "app.py": "import lazy\nfrom lazy import big\nprint(big, lazy.big, hasattr(lazy, 'no'))\n"
        "try: from lazy import no\nexcept ImportError: print('none')\n",
    },
    "versions of packages": {
        "app.py": "from importlib import metadata\nprint(metadata.version('pytest'))\n"
        "try: metadata.version('no-such')\nexcept metadata.PackageNotFoundError as e: print(e)\n",
    },
    "optional import": {
        "app.py": "try:\n    import not_installed as lib\nexcept ImportError as e:\n"
        "    lib = None\n    print(e)\nprint(lib)\n",
    },
    "optional import behind a flag": {
        "pkg/__init__.py": "print(__spec__.name, __spec__.parent)\n",
        "app.py": "import sys, pkg\ntry:\n    import not_installed\n    have = True\n"
        "except ImportError:\n    have = False\nif sys.version_info >= (4, 0):\n    import future\n"
        "def use(): return not_installed.value + future.value\nprint(have and use())\n",
    },
    "a module before the package that passes it on": {
        "pkg/__init__.py": "from .inner import *\n",
        "pkg/inner.py": "one, two = 1, 2\n",
        "app.py": "from pkg.inner import one\nfrom pkg import two\nprint(one, two)\n",
    },
    "a module named like one of the library's": {
        "keyword.py": "kwlist = []\ndef iskeyword(name): return False\nmine = True\n",
        "app.py": "import keyword\nfrom collections import namedtuple\n"
        "print(keyword.mine, namedtuple('P', 'x')(1))\n",
    },
}


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_project(files, write, same_as_cpython):
    paths = {name: write(name, text) for name, text in files.items()}
    same_as_cpython(paths["app.py"])
