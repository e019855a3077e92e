// A str is a JavaScript string, indexed by code point. One without surrogates is "flat", and needs
// no translation. The test is cached, or indexing in a loop would be quadratic.

const $str = $builtinType("str");

class $StrIterator {
  constructor(text) {
    this.$text = text;
    this.$i = 0;
  }
  get $cls() {
    return $str_iterator;
  }
  $next() {
    const text = this.$text;
    const i = this.$i;
    if (i >= text.length) return undefined;
    if ($texts.mayBeWide && text.codePointAt(i) > 0xffff) return text.slice(i, (this.$i = i + 2));
    this.$i = i + 1;
    return text[i];
  }
}

const $str_iterator = $builtinType("str_iterator", $StrIterator, $iterator);

// Most programs never meet a surrogate. Whatever can bring one in must say so here, or else the
// compiler does for the whole program.
const $texts = { mayBeWide: false };

function $admitText(s) {
  $texts.mayBeWide ||= /[\ud800-\udfff]/.test(s);
  return s;
}

const $recent = { flat: "", older: "", wide: "", points: [] };

function $isFlat(s) {
  return !$texts.mayBeWide || (s.length < 12 ? $scanFlat(s) : s === $recent.flat || $testFlat(s));
}

function $scanFlat(s) {
  for (let i = 0; i < s.length; i++) if ((s.charCodeAt(i) & 0xf800) === 0xd800) return false;
  return true;
}

function $testFlat(s) {
  if (s === $recent.older) return true;
  if (s === $recent.wide || /[\ud800-\udfff]/.test(s)) return false;
  $recent.older = $recent.flat;
  $recent.flat = s;
  return true;
}

// Something with an element for each code point: the string itself, or an array.
function $points(s) {
  if ($isFlat(s)) return s;
  if (s !== $recent.wide) Object.assign($recent, { wide: s, points: [...s] });
  return $recent.points;
}

function $strLength(s) /* small */ {
  return $isFlat(s) ? s.length : $points(s).length;
}

function $strItem(s, key) {
  const isInside = Number.isInteger(key) && key >= 0 && key < s.length;
  return isInside && $isFlat(s) ? s[key] : $str$__getitem__(s, key);
}

function $asStr(x, complaint = "must be str, not ") {
  if (typeof x === "string") return x;
  return typeof x?.$v === "string" ? x.$v : $fail($TypeError, complaint + $typeName(x));
}

function $toStr(x) /* str */ {
  if (typeof x === "string") return x;
  return typeof x === "number" ? $py$repr(x) : $textBy(x, "__str__");
}

function $py$repr(x) /* str */ {
  if (typeof x === "number") return Number.isInteger(x) ? "" + x : $floatText(x);
  return typeof x === "string" ? $str$__repr__(x) : $textBy(x, "__repr__");
}

function $textBy(x, name) {
  const text = $raw($special(x, name).call(x));
  return typeof text === "string"
    ? text
    : $fail($TypeError, `${name} returned non-string (type ${$typeName(text)})`);
}

function $py$str(object = "", encoding = undefined, errors = undefined) /* str */ {
  if (encoding === undefined && errors === undefined) return $toStr(object);
  if ($raw(object)?.$s === undefined)
    $fail($TypeError, `decoding to str: need a bytes-like object, ${$typeName(object)} found`);
  return $raw(object).$decode(encoding, errors);
}

function $py$ascii(x) /* str */ {
  return $py$repr(x).replace(/[^\0-\x7f]/gu, (c) => $escapeCode(c.codePointAt(0)));
}

function $py$chr(i) /* str */ {
  const code = $index(i);
  if (code >= 0 && code < 0xd800) return String.fromCharCode(code);
  return code >= 0 && code < 0x110000
    ? $admitText(String.fromCodePoint(code))
    : $fail($ValueError, "chr() arg not in range(0x110000)");
}

function $py$ord(c) /* small */ {
  if (typeof c === "string" && c.length === 1) return c.charCodeAt(0);
  const text = $raw(c)?.$s ?? $raw(c);
  if (typeof text !== "string")
    $fail($TypeError, `ord() expected string of length 1, but ${$typeName(c)} found`);
  if ($strLength(text) === 1) return text.codePointAt(0);
  $fail($TypeError, `ord() expected a character, but string of length ${$strLength(text)} found`);
}

function $escapeCode(code) {
  const [letter, width] = code < 256 ? ["x", 2] : code < 65536 ? ["u", 4] : ["U", 8];
  return `\\${letter}${code.toString(16).padStart(width, "0")}`;
}

function $quoted(text, unprintable) {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const named = {
    "\\": "\\\\",
    "\n": "\\n",
    "\r": "\\r",
    "\t": "\\t",
    "'": quote === "'" ? "\\'" : "'",
  };
  return (
    quote + text.replace(unprintable, (c) => named[c] ?? $escapeCode(c.codePointAt(0))) + quote
  );
}

function $str$__repr__(s) {
  return /^[ -&(-[\]-~]*$/.test(s) ? `'${s}'` : $quoted(s, /['\\]|(?! )[\p{C}\p{Z}]/gu);
}

function $str$__str__(s) {
  return s;
}

function $str$__hash__(s) {
  return $py$hash(s);
}

function $str$__len__(s) {
  return $strLength(s);
}

function $str$__iter__(s) {
  return new $StrIterator(s);
}

function $str$__getitem__(s, key) {
  const points = $points(s);
  if (!(key instanceof $Slice)) return points[$position(key, points.length, "string")];
  if (points !== s || s.length > 4096) return $pick(points, key).join("");
  const { 0: start, 2: step, 3: count } = $extent(key, s.length);
  const codes = new Array(count);
  for (let i = 0; i < count; i++) codes[i] = s.charCodeAt(start + i * step);
  return String.fromCharCode.apply(null, codes);
}

function $str$__contains__(s, part) {
  return s.includes($asStr(part, "'in <string>' requires string as left operand, not "));
}

function $onTexts(s, other, operation) {
  return typeof $raw(other) === "string" ? operation(s, $raw(other)) : $py$NotImplemented;
}

function $str$__add__(s, other) {
  return $onTexts(s, other, (a, b) => a + b);
}

function $str$__eq__(s, other) {
  return $onTexts(s, other, (a, b) => a === b);
}

function $str$__lt__(s, other) {
  return $onTexts(s, other, (a, b) => $textOrder(a, b) < 0);
}

function $str$__le__(s, other) {
  return $onTexts(s, other, (a, b) => $textOrder(a, b) <= 0);
}

function $str$__gt__(s, other) {
  return $onTexts(s, other, (a, b) => $textOrder(a, b) > 0);
}

function $str$__ge__(s, other) {
  return $onTexts(s, other, (a, b) => $textOrder(a, b) >= 0);
}

function $str$__mul__(s, times) {
  const count = $asIndex(times);
  return count === undefined ? $py$NotImplemented : s.repeat(Math.max(Number(count), 0));
}

function $str$__rmul__(s, times) {
  return $str$__mul__(s, times);
}

function $str$join(s, iterable) /* str */ {
  if (!Array.isArray(iterable) && !$isIterable(iterable))
    $fail($TypeError, "can only join an iterable");
  const items = $items(iterable);
  for (let i = 0; i < items.length; i++) {
    if (typeof items[i] === "string") continue;
    const found = (item, place) =>
      `sequence item ${place}: expected str instance, ${$typeName(item)} found`;
    return items
      .map((item, place) =>
        typeof $raw(item) === "string" ? $raw(item) : $fail($TypeError, found(item, place)),
      )
      .join(s);
  }
  if (items.length > 12) return items.join(s);
  let text = items.length ? items[0] : "";
  for (let i = 1; i < items.length; i++) text += s + items[i];
  return text;
}

// The part between two slice indices, and where it starts. Null if it starts beyond the end.
function $window(s, start, end) {
  if (start === null && end === null) return { text: s, from: 0 };
  const points = $points(s);
  const [from, to] = [$edge(start, points.length, 0), $edge(end, points.length, points.length)];
  if (from > to || (start !== null && $sliceIndex(start) > points.length)) return null;
  return { text: points === s ? s.slice(from, to) : points.slice(from, to).join(""), from };
}

function $locate(s, sub, start, end, isFromEnd) {
  const [part, window] = [$asStr(sub), $window(s, start, end)];
  const at =
    window === null ? -1 : isFromEnd ? window.text.lastIndexOf(part) : window.text.indexOf(part);
  return at < 0 ? -1 : window.from + ($isFlat(s) ? at : [...window.text.slice(0, at)].length);
}

function $str$find(s, sub, start = null, end = null) /* small */ {
  return $locate(s, sub, start, end, false);
}

function $str$rfind(s, sub, start = null, end = null) /* small */ {
  return $locate(s, sub, start, end, true);
}

function $mustFind(place, what = "substring") {
  return place < 0 ? $fail($ValueError, what + " not found") : place;
}

function $str$index(s, sub, start = null, end = null) /* small */ {
  return $mustFind($locate(s, sub, start, end, false));
}

function $str$rindex(s, sub, start = null, end = null) /* small */ {
  return $mustFind($locate(s, sub, start, end, true));
}

function $str$count(s, sub, start = null, end = null) /* small */ {
  const [part, text] = [$asStr(sub), $window(s, start, end)?.text];
  if (text === undefined || part === "") return text === undefined ? 0 : $strLength(text) + 1;
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

function $hasAffix(s, affix, start, end, method) {
  const text = $window(s, start, end)?.text;
  for (const each of $tupleIn(affix) ?? [affix]) {
    const part = $asStr(each, method + " first arg must be str or a tuple of str, not ");
    if (method === "startswith" ? text?.startsWith(part) : text?.endsWith(part)) return true;
  }
  return false;
}

function $str$startswith(s, prefix, start = null, end = null) /* bool */ {
  if (typeof prefix === "string" && start === null && end === null) return s.startsWith(prefix);
  return $hasAffix(s, prefix, start, end, "startswith");
}

function $str$endswith(s, suffix, start = null, end = null) /* bool */ {
  if (typeof suffix === "string" && start === null && end === null) return s.endsWith(suffix);
  return $hasAffix(s, suffix, start, end, "endswith");
}

function $str$removeprefix(s, prefix) /* str */ {
  return s.startsWith($asStr(prefix)) ? s.slice($asStr(prefix).length) : s;
}

function $str$removesuffix(s, suffix) /* str */ {
  return s.endsWith($asStr(suffix)) ? s.slice(0, s.length - $asStr(suffix).length) : s;
}

function $str$replace(s, old, new_, count = -1) /* str */ {
  const from = $asStr(old, "replace() argument 1 must be str, not ");
  const to = $asStr(new_, "replace() argument 2 must be str, not ");
  if (count === -1 && from && s.length < 1000) {
    let text = "";
    let done = 0;
    for (let at; (at = s.indexOf(from, done)) >= 0; done = at + from.length)
      text += s.slice(done, at) + to;
    return text + s.slice(done);
  }
  const parts = from ? s.split(from) : ["", ...s, ""];
  const limit = $size(count);
  if (limit < 0 || limit >= parts.length - 1) return parts.join(to);
  return parts.slice(0, limit + 1).join(to) + from + parts.slice(limit + 1).join(from);
}

function $isSpaceCode(c) {
  if (c < 128) return c <= 32 && (c >= 28 || (c >= 9 && c <= 13));
  return c === 0x85 || (c !== 0xfeff && /\s/.test(String.fromCharCode(c)));
}

function $trimmed(s, chars, atStart, atEnd) {
  if (chars === null) {
    let from = 0;
    let to = s.length;
    while (atStart && from < to && $isSpaceCode(s.charCodeAt(from))) from++;
    while (atEnd && from < to && $isSpaceCode(s.charCodeAt(to - 1))) to--;
    return s.slice(from, to);
  }
  const set = $points($asStr(chars, "strip arg must be None or str, not "));
  const points = $points(s);
  const drops = (i) => set.includes(points[i]);
  let [from, to] = [0, points.length];
  while (atStart && from < to && drops(from)) from++;
  while (atEnd && from < to && drops(to - 1)) to--;
  return points === s ? s.slice(from, to) : points.slice(from, to).join("");
}

function $str$strip(s, chars = null) /* str */ {
  return $trimmed(s, chars, true, true);
}

function $str$lstrip(s, chars = null) /* str */ {
  return $trimmed(s, chars, true, false);
}

function $str$rstrip(s, chars = null) /* str */ {
  return $trimmed(s, chars, false, true);
}

function $separator(sep) {
  return $asStr(sep, "must be str or None, not ") || $fail($ValueError, "empty separator");
}

function $str$split(s, sep = null, maxsplit = -1) /* list */ {
  const limit = $size(maxsplit);
  if (sep !== null) {
    const parts = s.split($separator(sep));
    if (limit >= 0 && parts.length > limit + 1) parts.push(parts.splice(limit).join($raw(sep)));
    return parts;
  }
  const words = [];
  for (let i = 0; ;) {
    while (i < s.length && $isSpaceCode(s.charCodeAt(i))) i++;
    if (i === s.length) return words;
    const start = i;
    if (words.length === limit) i = s.length;
    while (i < s.length && !$isSpaceCode(s.charCodeAt(i))) i++;
    words.push(s.slice(start, i));
  }
}

function $str$rsplit(s, sep = null, maxsplit = -1) /* list */ {
  const flip = (text) => [...text].reverse().join("");
  return $str$split(flip(s), sep === null ? null : flip($separator(sep)), maxsplit)
    .map(flip)
    .reverse();
}

function $splitLines(s, ending, keepends) {
  const pieces = s.split(ending);
  const lines = [];
  for (let i = 0; i < pieces.length; i += 2) {
    if (pieces[i] || pieces[i + 1])
      lines.push(pieces[i] + ($truth(keepends) ? (pieces[i + 1] ?? "") : ""));
  }
  return lines;
}

function $str$splitlines(s, keepends = false) /* list */ {
  if (keepends === false && !/[\v-\r\x1c-\x1e\x85\u2028\u2029]/.test(s)) {
    const lines = s.split("\n");
    if (lines.at(-1) === "") lines.pop();
    return lines;
  }
  return $splitLines(s, /(\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029])/, keepends);
}

function $str$partition(s, sep) /* tuple */ {
  const at = s.indexOf((sep = $separator(sep)));
  return new $Tuple(at < 0 ? [s, "", ""] : [s.slice(0, at), sep, s.slice(at + sep.length)]);
}

function $str$rpartition(s, sep) /* tuple */ {
  const at = s.lastIndexOf((sep = $separator(sep)));
  return new $Tuple(at < 0 ? ["", "", s] : [s.slice(0, at), sep, s.slice(at + sep.length)]);
}

// `share` tells how much of the room goes to the left.
function $justified(s, width, fill, share) {
  if ($strLength($asStr(fill)) !== 1)
    $fail($TypeError, "The fill character must be exactly one character long");
  const room = Math.max($size(width) - $strLength(s), 0);
  return fill.repeat(share(room)) + s + fill.repeat(room - share(room));
}

function $str$ljust(s, width, fillchar = " ") /* str */ {
  return $justified(s, width, fillchar, () => 0);
}

function $str$rjust(s, width, fillchar = " ") /* str */ {
  return $justified(s, width, fillchar, (room) => room);
}

function $str$center(s, width, fillchar = " ") /* str */ {
  return $justified(s, width, fillchar, (room) => (room >> 1) + (room & $size(width) & 1));
}

function $str$zfill(s, width) /* str */ {
  const sign = s[0] === "-" || s[0] === "+" ? s[0] : "";
  return sign + $str$rjust(s.slice(sign.length), $size(width) - sign.length, "0");
}

function $str$expandtabs(s, tabsize = 8) /* str */ {
  const size = $size(tabsize);
  const padding = (run) => " ".repeat(size > 0 ? size - ($strLength(run) % size) : 0);
  // The tab is optional, or a long run without one would be scanned again from each character.
  return s.replace(/([^\t\n\r]*)(\t?)/g, (_, run, tab) => (tab ? run + padding(run) : run));
}

function $str$static$maketrans(x, y = undefined, z = "") {
  if (y === undefined) {
    const code = (key) =>
      typeof key !== "string"
        ? key
        : $strLength(key) === 1
          ? $py$ord(key)
          : $fail($ValueError, "string keys in translate table must be of length 1");
    return $dictOf($entries(x).flatMap(([key, value]) => [code(key), value]));
  }
  const [from, to, dropped] = [x, y, z].map((text) => [...$asStr(text)].map($py$ord));
  if (from.length !== to.length)
    $fail($ValueError, "the first two maketrans arguments must have equal length");
  return $dictOf([
    ...from.flatMap((code, i) => [code, to[i]]),
    ...dropped.flatMap((code) => [code, null]),
  ]);
}

function $str$translate(s, table) /* str */ {
  let result = "";
  for (const c of s) {
    const code = c.codePointAt(0);
    const found =
      table instanceof $Dict
        ? $dict$get(table, code, c)
        : $unless($LookupError, () => $item(table, code));
    if (found !== null) result += typeof found === "number" ? $py$chr(found) : $asStr(found ?? c);
  }
  return result;
}
