"""The small modules that applications import, on seeded inputs."""

import calendar
import copy
import csv
import hashlib
import html
import io
import json
import logging
import os.path
import pprint
import queue
import random
import sys
import traceback
import uuid
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from urllib.parse import parse_qs, quote, unquote, urlencode, urlparse, urlsplit

from show import show

random.seed(5)


def text(letters, most):
    return "".join(random.choices(letters, k=random.randint(0, most)))


for size in [0, 1, 55, 56, 63, 64, 65, 119, 120, 1000]:
    data = random.randbytes(size)
    print(
        hashlib.md5(data).hexdigest(),
        hashlib.sha1(data).hexdigest(),
        hashlib.sha256(data).hexdigest(),
    )
name = uuid.uuid5(uuid.NAMESPACE_DNS, "é.org")
show(
    lambda: hashlib.md5("a"),
    lambda: (
        name,
        name.version,
        name.int,
        uuid.uuid3(name, "a"),
        uuid.uuid4().version,
        copy.deepcopy(name) == name,
    ),
    lambda: uuid.UUID("12"),
)
show(
    lambda: [calendar.monthcalendar(2024, m) for m in (2, 9, 12)],
    lambda: calendar.monthrange(1900, 13),
    lambda: (
        calendar.leapdays(1896, 2005),
        calendar.isleap(1900),
        calendar.month_abbr[3],
        calendar.timegm((2020, 3, 1, 1, 2, 3)),
    ),
)
print(html.escape("<a b='&'>\""), os.getenv("NO_SUCH_NAME", 1), "PATH" in os.environ)
for _ in range(150):
    p = text("a./", 8)
    print(
        os.path.split(p), os.path.splitext(p), os.path.normpath(p), os.path.join(p, text("a/", 2))
    )
    url = random.choice(["http://", "HTTPS://u:p@", "", "x:", "//"]) + text("aB1:/?#;=&%41é+ ", 12)
    show(
        lambda: (
            urlparse(url),
            urlparse(url).geturl(),
            urlsplit(url).hostname,
            urlsplit(url).password,
        ),
        lambda: urlsplit(url).port,
    )
    print(quote(url), unquote(url), parse_qs(url), urlencode({url: [1, url]}, _ % 2))


def written(rows, options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


for options in [
    {},
    {"strict": True},
    {"skipinitialspace": True, "delimiter": ";"},
    {"quoting": csv.QUOTE_NONNUMERIC},
    {"escapechar": "\\", "doublequote": False},
    {"quoting": csv.QUOTE_NONE},
]:
    for _ in range(40):
        doc = text('1a,,;"" \n\\', 12) + "\n"
        show(
            lambda: list(csv.reader(io.StringIO(doc), **options)),
            lambda: written([[text('a,"\r\n\\', 3), 1.5, None], [""]], options),
        )
print(list(csv.DictReader(["a,b", "1", "", "1,2,3"])))
sheet = csv.DictWriter(sys.stdout, ["a", "b"], lineterminator="\n")
show(sheet.writeheader, lambda: sheet.writerow({"b": 1}), lambda: sheet.writerow({"c": 1}))


@dataclass
class Pair:
    left: object
    right: object


def value(depth):
    if depth == 0:
        return random.choice([None, 1.5, 123456, text("abc  \n", 30)])
    items = [value(random.randrange(depth)) for _ in range(random.randint(0, 5))]
    keyed = {text("abc", 4): item for item in items}
    numbers = range(random.randint(1, 20))
    return random.choice(
        [
            items,
            tuple(items),
            keyed,
            keyed,
            set(numbers),
            frozenset(numbers),
            Pair(items, 1),
            OrderedDict(keyed),
            defaultdict(list, keyed),
            deque(items),
            Counter(text("abcdefgh", 20)),
        ]
    )


for _ in range(120):
    pprint.pprint(
        value(_ % 4),
        width=random.randint(20, 70),
        indent=random.choice([1, 1, 3]),
        compact=_ % 3 == 0,
        sort_dicts=_ % 5 > 0,
        depth=random.choice([None, None, 2]),
    )

logging.basicConfig(
    stream=sys.stdout,
    level="INFO",
    format="%(levelname)-8s %(name)s %(module)s.%(funcName)s:%(lineno)d %(message)s",
)
child, parent = logging.getLogger("shop.db.pool"), logging.getLogger("shop")


class Kept(logging.Handler):
    def emit(self, record):
        print("kept", self.format(record).splitlines()[-1])


kept = Kept(logging.WARNING)
kept.setFormatter(
    logging.Formatter("{user} {levelno} {message}", style="{", defaults={"user": "-"})
)
parent.addHandler(kept)
child.debug("hidden")
child.info("%d%% of %s", 5, [1])
logging.warning("%(a)s", {"a": 1})
logging.LoggerAdapter(child, {"user": "ann"}).error("100%")


def audit():
    child.info("inside")
    child.info("above", stacklevel=2)


audit()
parent.propagate = False
try:
    {}["k"]
except KeyError as error:
    child.exception("failed")
    print(
        traceback.format_exc().splitlines()[-1],
        traceback.format_exception_only(error),
        traceback.format_exception(error)[-1],
    )
show(lambda: (child, child.parent, logging.getLogger()), lambda: child.setLevel("LOUD"))

for kind in queue.Queue, queue.LifoQueue, queue.PriorityQueue:
    line = kind(3)
    show(*[lambda n=n: line.put_nowait(n) for n in (2, 3, 1, 4)], *[line.get_nowait] * 4)

words = [text("abcdefgh", 6) * random.choice([1, 1, 5]) for _ in range(30000)]
counts, groups = Counter(words), defaultdict(list)
for place, word in enumerate(words):
    groups[word].append(place)
    if place % 7 == 0:
        groups.pop(words[place // 2], None)
for tally in counts, groups, dict.copy(groups):
    print(len(tally), sum(word in tally for word in words), list(tally)[-5:])
print(
    counts.most_common(4),
    json.loads(
        r'[{"a":1,"b":{"a":2}},{"a":3},{"a":1,"a":2},{"a":1,"a":2},{"ab":0,"b":1},{"\\":1},{"\"":2},{}]'
    ),
)

for make in int, str, lambda n: (n, 1):
    for bound in 5, 60:
        recent = OrderedDict()
        for _ in range(2000):
            key = make(random.randrange(2 * bound))
            if key in recent:
                recent.move_to_end(key, random.random() < 0.9)
            elif len(recent) < bound:
                recent[key] = _
            else:
                recent.popitem(last=_ % 5 == 0)
        print(recent)
