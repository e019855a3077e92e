"""A script with no `main`: Counter, re and sets of strs in a spelling corrector."""

import random
import re
from collections import Counter

LETTERS = "etaoinshrdlucmfw"

random.seed(5)
stems = ["".join(random.choices(LETTERS, k=random.randint(3, 8))) for _ in range(4000)]
corpus = " ".join(random.choice(stems).title() + random.choice(",. ") for _ in range(150_000))
known = Counter(re.findall(r"\w+", corpus.lower()))


def edits(word):
    found = set()
    for i in range(len(word) + 1):
        head, tail = word[:i], word[i:]
        if tail:
            found.add(head + tail[1:])
        for letter in LETTERS:
            found.add(head + letter + tail)
            found.add(head + letter + tail[1:])
    return found


def correct(word):
    near = [each for each in edits(word) if each in known]
    return max(near, key=lambda each: (known[each], each), default=word)


right = 0
for _ in range(25_000):
    meant = random.choice(stems)
    place = random.randrange(len(meant))
    right += correct(meant[:place] + random.choice(LETTERS) + meant[place + 1 :]) == meant
print(right, known.most_common(3))
