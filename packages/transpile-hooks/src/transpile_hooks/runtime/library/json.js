// The hot loops of the `json` module. `JSON.parse` would lose the order of keys, the difference
// between 1 and 1.0, and the digits of large ints.

function $jsonQuote(text, isAscii) /* str */ {
  if (!/[^ !#-[\]-~]/.test(text)) return `"${text}"`;
  const quoted = JSON.stringify(text);
  return isAscii
    ? quoted.replace(/[^ -~]/g, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"))
    : quoted;
}

// The keys of the last object at each depth, and the short keys that have been met, up to a limit.
const $jsonShapes = [];
const $jsonKeys = new Map();

function $jsonKey(text) {
  if (text.length > 32) return text;
  if ($jsonKeys.size < 1000 && !$jsonKeys.has(text)) {
    const key = $interned(text);
    $jsonKeys.set(key, key);
  }
  return $jsonKeys.get(text) ?? text;
}

// `hooks` are those of a JSONDecoder, each possibly null. `fail(message, place)` raises.
class $JsonReader {
  constructor(text, at, isStrict, hooks, fail) {
    this.text = text;
    this.at = at;
    this.isStrict = isStrict;
    this.stack = [];
    this.top = 0;
    this.shapes = $jsonShapes;
    this.depth = 0;
    this.onObject = hooks[0] && $fn(hooks[0]);
    this.onPairs = hooks[1] && $fn(hooks[1]);
    this.onFloat = hooks[2] && $fn(hooks[2]);
    this.onInt = hooks[3] && $fn(hooks[3]);
    this.onConstant = hooks[4] && $fn(hooks[4]);
    this.onError = fail;
  }
  fail(message, at = this.at) {
    this.onError(message, [...this.text.slice(0, at)].length);
  }
  // The next character's code after any white space.
  peek() {
    for (;;) {
      const code = this.text.charCodeAt(this.at);
      if (code !== 32 && code !== 10 && code !== 13 && code !== 9) return code;
      this.at++;
    }
  }
  accept(code) {
    return this.peek() === code && ++this.at > 0;
  }
  word(word) {
    return this.text.startsWith(word, this.at) && (this.at += word.length) > 0;
  }
  value() {
    const code = this.peek();
    if (code === 34) return this.string();
    if (code === 123) return this.object();
    if (code === 91) return this.array();
    if (this.isDigit(code === 45 ? 1 : 0)) return this.number();
    if (this.word("true")) return true;
    if (this.word("false")) return false;
    if (this.word("null")) return null;
    const name =
      ["NaN", "Infinity", "-Infinity"].find((each) => this.word(each)) ??
      this.fail("Expecting value");
    return this.onConstant ? this.onConstant(name) : Number(name);
  }
  isDigit(ahead) {
    const code = this.text.charCodeAt(this.at + ahead);
    return code >= 48 && code <= 57;
  }
  digits(skipped) {
    if (!this.isDigit(skipped)) return false;
    for (this.at += skipped; this.isDigit(0);) this.at++;
    return true;
  }
  number() {
    const { text, at } = this;
    if (text[at] === "-") this.at++;
    if (text[this.at] === "0") this.at++;
    else this.digits(0);
    const whole = this.at;
    if (text[whole] === ".") this.digits(1);
    if ((text.charCodeAt(this.at) | 32) === 101)
      this.digits(/[-+]/.test(text[this.at + 1]) ? 2 : 1);
    if (this.at === whole && whole - at < 10 && text[at] !== "-" && !this.onInt) {
      let small = 0;
      for (let i = at; i < whole; i++) small = small * 10 + text.charCodeAt(i) - 48;
      return small;
    }
    const numeral = text.slice(at, this.at);
    if (this.at > whole) return this.onFloat ? this.onFloat(numeral) : $box(Number(numeral));
    return this.onInt
      ? this.onInt(numeral)
      : numeral.length < 16
        ? Number(numeral) + 0
        : $normal(BigInt(numeral));
  }
  string() {
    const { text, at: start } = this;
    let result = "";
    for (let from = start + 1, at = from; ; at++) {
      const code = text.charCodeAt(at);
      if (code === 34) return ((this.at = at + 1), result + text.slice(from, at));
      if (code === 92 && at + 1 < text.length) {
        result += text.slice(from, at) + this.escape(at + 1);
        at += text[at + 1] === "u" ? 5 : 1;
        from = at + 1;
      } else if (at >= text.length) this.fail("Unterminated string starting at", start);
      else if (code < 32 && this.isStrict) this.fail("Invalid control character at", at);
    }
  }
  escape(at) {
    const letter = this.text[at];
    if (letter !== "u")
      return '"\\/\b\f\n\r\t'['"\\/bfnrt'.indexOf(letter)] ?? this.fail("Invalid \\escape", at - 1);
    const digits = this.text.slice(at + 1, at + 5);
    return /^[\da-f]{4}/i.test(digits)
      ? $py$chr(parseInt(digits, 16))
      : this.fail("Invalid \\uXXXX escape", at);
  }
  // The items gather on one stack, so that each list is made at its final size.
  array() {
    const start = this.top;
    this.at++;
    if (this.accept(93)) return [];
    do {
      const item = this.value();
      this.stack[this.top++] = item;
    } while (this.accept(44));
    if (!this.accept(93)) this.fail("Expecting ',' delimiter");
    const items = this.stack.slice(start, this.top);
    this.top = start;
    return items;
  }
  // Objects at one depth mostly have the keys of the one before, whose strings are then reused.
  object() {
    const start = this.top;
    const known = this.shapes[this.depth++] ?? [];
    let keys = known;
    let count = 0;
    this.at++;
    if (!this.accept(125)) {
      do {
        if (this.peek() !== 34) this.fail("Expecting property name enclosed in double quotes");
        if (keys !== known || !this.acceptKey(known[count])) {
          if (keys === known) keys = known.slice(0, count);
          keys.push($jsonKey(this.string()));
        }
        const value = this.accept(58) ? this.value() : this.fail("Expecting ':' delimiter");
        this.stack[this.top++] = value;
        count++;
      } while (this.accept(44));
      if (!this.accept(125)) this.fail("Expecting ',' delimiter");
    }
    const values = this.stack.slice(start, this.top);
    this.top = start;
    this.depth--;
    if (this.onPairs) return this.onPairs(values.map((value, i) => new $Tuple([keys[i], value])));
    const made =
      keys === known ? new $Dict(keys.slice(0, count), values) : this.learn(keys, values);
    return this.onObject ? this.onObject(made) : made;
  }
  acceptKey(key) {
    if (key === undefined) return false;
    const { text, at } = this;
    for (let i = 0; i < key.length; i++) {
      const code = key.charCodeAt(i);
      // In the text, these would not stand for themselves.
      if (code !== text.charCodeAt(at + 1 + i) || code === 34 || code === 92) return false;
      if (code < 32) return false;
    }
    return text.charCodeAt(at + 1 + key.length) === 34 && (this.at += key.length + 2) > 0;
  }
  learn(keys, values) {
    const made = new $Dict([], []);
    for (let i = 0; i < keys.length; i++) $dictSet(made, keys[i], values[i]);
    if (made.$size === keys.length) this.shapes[this.depth] = keys.slice(0, 64);
    return made;
  }
}

// The options are read from a JSONEncoder, whose `default` takes any other type.
class $JsonWriter {
  constructor(encoder) {
    this.encoder = encoder;
    this.isAscii = $truth(encoder.ensure_ascii);
    this.isSorted = $truth(encoder.sort_keys);
    this.indent =
      typeof encoder.indent === "number"
        ? " ".repeat(Math.max(encoder.indent, 0))
        : (encoder.indent ?? "");
    this.around = [];
  }
  scalar(value) {
    if (value === null || typeof value === "boolean" || $isInt(value)) return "" + value;
    const number = typeof value === "number" ? value : value.$f;
    if (number === undefined || Number.isFinite(number))
      return number === undefined ? number : $floatText(number);
    return $truth(this.encoder.allow_nan)
      ? "" + number
      : $fail($ValueError, "Out of range float values are not JSON compliant");
  }
  text(given, margin) {
    const value = $raw(given);
    return typeof value === "string"
      ? $jsonQuote(value, this.isAscii)
      : (this.scalar(value) ?? this.nested(given, value, margin));
  }
  nested(given, value, margin) {
    // A cycle shows soon enough below this depth, which keeps the search off the usual path.
    if (this.around.length > 32 && this.around.includes(given))
      $fail($ValueError, "Circular reference detected");
    this.around.push(given);
    const items = value.$a ?? value;
    const inner = margin + this.indent;
    let text = "";
    if (Array.isArray(items)) {
      for (let i = 0; i < items.length; i++)
        text += (i ? this.encoder.item_separator : "[") + inner + this.text(items[i], inner);
      text = text ? text + margin + "]" : "[]";
    } else if (value instanceof $Dict) {
      text = this.members(value, inner);
      text = text ? text + margin + "}" : "{}";
    } else text = this.text($fn($getattr(this.encoder, "default"))(given), margin);
    this.around.pop();
    // Reading a character flattens the text, whose many parts would otherwise burden the collector.
    if (text.length < 4096) text.charCodeAt(0);
    return text;
  }
  members(d, margin) {
    const { item_separator, key_separator, skipkeys } = this.encoder;
    const keys = this.isSorted ? $py$sorted(d) : d.$keys;
    let text = "";
    for (let i = 0; i < keys.length; i++) {
      if (keys[i] === undefined) continue;
      const key = $raw(keys[i]);
      const name = typeof key === "string" ? key : this.scalar(key);
      if (name !== undefined) {
        const value = this.text(this.isSorted ? $dictItem(d, keys[i]) : d.$values[i], margin);
        text +=
          (text ? item_separator : "{") +
          margin +
          $jsonQuote(name, this.isAscii) +
          key_separator +
          value;
      } else if (!$truth(skipkeys))
        $fail($TypeError, `keys must be str, int, float, bool or None, not ${$typeName(keys[i])}`);
    }
    return text;
  }
}
