"""Strings: formatting lines, parsing them again, and a tokenizer."""

SENTENCE = "the quick brown fox jumps over a lazy dog while seven wizards box"
WORDS = SENTENCE.split()


def make_log(count):
    lines = []
    for i in range(count):
        message = " ".join(WORDS[(i * k + k) % len(WORDS)] for k in range(1, 6))
        lines.append(
            f"{i:06d} | {'WARN' if i % 7 == 0 else 'INFO'} | {message.title()} | {i / 7:.2f}"
        )
    return "\n".join(lines)


def summarize(log):
    counts = {}
    total = 0.0
    for line in log.splitlines():
        _, level, message, seconds = [part.strip() for part in line.split("|")]
        if level.startswith("I"):
            total += float(seconds)
        for word in message.lower().replace("fox", "cat").split():
            counts[word] = counts.get(word, 0) + 1
    return round(total, 2), sorted(counts.items())[:3]


def tokenize(source):
    tokens = []
    i = 0
    while i < len(source):
        if source[i].isalnum():
            start = i
            while i < len(source) and source[i].isalnum():
                i += 1
            tokens.append(source[start:i])
        else:
            if source[i] not in " \n":
                tokens.append(source[i])
            i += 1
    return len(tokens)


def main():
    log = make_log(30_000)
    for _ in range(6):
        print(summarize(log), tokenize(log))


if __name__ == "__main__":
    main()
