// Bytes and bytearrays. Both show their content as `$s`, a string with one character for each
// byte, so that their methods can be those of str.

class $Bytes {
  constructor(text) {
    this.$s = text;
  }
  get $cls() {
    return $bytes;
  }
  $decode(encoding, errors) {
    return $bytes$decode(this, encoding, errors);
  }
  $like(text) {
    return new $Bytes(text);
  }
}

const $bytes = $builtinType("bytes", $Bytes);

function $bytesOf(text) {
  return new $Bytes(text);
}

function $asBytes(x) {
  return $raw(x)?.$s ?? $fail($TypeError, `a bytes-like object is required, not '${$typeName(x)}'`);
}

function $byte(x) {
  const code = $index(x);
  return code >= 0 && code < 256 ? code : $fail($ValueError, "byte must be in range(0, 256)");
}

// What `find` and its like look for: bytes, or one byte's value.
function $needle(x) {
  return $raw(x)?.$s ?? ($intIn(x) === undefined ? $asBytes(x) : String.fromCharCode($byte(x)));
}

function $byteCodes(source, encoding = undefined, errors = "strict") {
  const value = $raw(source);
  if (typeof value === "string") {
    if (encoding === undefined) $fail($TypeError, "string argument without an encoding");
    return $toCodes($encode(value, encoding, errors));
  }
  if (encoding !== undefined) $fail($TypeError, "encoding without a string argument");
  const custom = $special(source, "__bytes__")?.call(source) ?? value;
  if (custom?.$s !== undefined) return $toCodes(custom.$s);
  if ($asIndex(value) !== undefined)
    return value < 0 ? $fail($ValueError, "negative count") : $repeat([0], value);
  if (!$isIterable(value))
    $fail($TypeError, `cannot convert '${$typeName(value)}' object to bytes`);
  return $items(source).map((item) =>
    $index(item) >= 0 && $index(item) < 256
      ? $index(item)
      : $fail($ValueError, "bytes must be in range(0, 256)"),
  );
}

function $py$bytes(source = 0, encoding = undefined, errors = undefined) {
  return source instanceof $Bytes && !encoding
    ? source
    : new $Bytes($fromCodes($byteCodes(source, encoding, errors)));
}

function $bytes$decode(b, encoding = "utf-8", errors = "strict") {
  return $decode(b.$s, encoding, errors);
}

function $bytes$__repr__(b) {
  return "b" + $quoted(b.$s, /['\\]|[^ -~]/g);
}

function $bytes$__hash__(b) {
  return $py$hash(b.$s);
}

function $bytes$__len__(b) {
  return b.$s.length;
}

function $bytes$__iter__(b) {
  return new $ListIterator(b.$codes ?? $toCodes(b.$s));
}

function $bytes$__getitem__(b, key) {
  if (key instanceof $Slice) return new $Bytes($getSlice(b.$s, ...$sliceParts(key)));
  return b.$s.charCodeAt($position(key, b.$s.length, ""));
}

function $bytes$__contains__(b, part) {
  return b.$s.includes($needle(part));
}

function $onBytes(b, other, operation) {
  const text = $raw(other)?.$s;
  return text === undefined ? $py$NotImplemented : operation(b.$s, text);
}

function $bytes$__add__(b, other) {
  return $onBytes(b, other, (x, y) => b.$like(x + y));
}

function $bytes$__mul__(b, times) {
  return $asIndex(times) === undefined ? $py$NotImplemented : b.$like($str$__mul__(b.$s, times));
}

function $bytes$__rmul__(b, times) {
  return $bytes$__mul__(b, times);
}

function $bytes$__mod__(b, values) {
  return b.$like($interpolate(b.$s, values, $asBytes, $bytesOf));
}

function $bytes$hex(b, sep = "", bytes_per_sep = 1) {
  const [codes, mark, digits] = [b.$s, sep.$s ?? sep, "0123456789abcdef"];
  let text = "";
  for (let i = 0; i < codes.length; i++) {
    if (mark && i && (bytes_per_sep > 0 ? codes.length - i : i) % bytes_per_sep === 0) text += mark;
    text += digits[codes.charCodeAt(i) >> 4] + digits[codes.charCodeAt(i) & 15];
  }
  return text;
}

function $bytes$class$fromhex(cls, text) {
  const [valid] = /^(?:\s|[\da-f]{2})*/i.exec($asStr(text));
  if (valid !== text) {
    const at = valid.length + /[\da-f]/i.test(text[valid.length]);
    $fail($ValueError, `non-hexadecimal number found in fromhex() arg at position ${at}`);
  }
  const digits = text.replace(/\s/g, "");
  const valueAt = (i) => (digits.charCodeAt(i) & 15) + 9 * (digits.charCodeAt(i) >> 6);
  const codes = [];
  for (let i = 0; i < digits.length; i += 2) codes.push(16 * valueAt(i) + valueAt(i + 1));
  return cls === $bytes ? new $Bytes($fromCodes(codes)) : cls(codes);
}

function $bytes$join(b, iterable) {
  const text = (item, i) =>
    $raw(item)?.$s ??
    $fail($TypeError, `sequence item ${i}: expected a bytes-like object, ${$typeName(item)} found`);
  return b.$like($items(iterable).map(text).join(b.$s));
}

function $bytes$replace(b, old, new_, count = -1) {
  return b.$like($str$replace(b.$s, $asBytes(old), $asBytes(new_), count));
}

function $bytes$splitlines(b, keepends = false) {
  return $splitLines(b.$s, /(\r\n?|\n)/, keepends).map(b.$like);
}

function $bytes$expandtabs(b, tabsize = 8) {
  return b.$like($str$expandtabs(b.$s, tabsize));
}

function $bytes$zfill(b, width) {
  return b.$like($str$zfill(b.$s, width));
}

function $bytes$static$maketrans(from, to) {
  const [keys, values] = [$asBytes(from), $asBytes(to)];
  if (keys.length !== values.length)
    $fail($ValueError, "maketrans arguments must have same length");
  const all = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code));
  return new $Bytes(all.map((c) => values[keys.lastIndexOf(c)] ?? c).join(""));
}

function $bytes$translate(b, table, delete_ = null) {
  if (table !== null && $asBytes(table).length !== 256)
    $fail($ValueError, "translation table must be 256 characters long");
  const kept = [...b.$s].filter((c) => delete_ === null || !$asBytes(delete_).includes(c));
  return b.$like(kept.map((c) => (table === null ? c : $asBytes(table)[c.charCodeAt(0)])).join(""));
}

// Only ASCII has classes and cases in bytes. The rest moves to where Unicode has none either.
function $masked(text) {
  return text.replace(/[\x1c-\x1f\x80-\xff]/g, (c) =>
    String.fromCharCode(c.charCodeAt(0) + 0xe000),
  );
}

function $unmasked(b, text) {
  return b.$like(text.replace(/[^\0-\xff]/g, (c) => String.fromCharCode(c.charCodeAt(0) & 255)));
}

function $maskedArgument(x) {
  return x === null ? x : $masked($asBytes(x));
}

function $affixes(x) {
  return new $Tuple(($tupleIn(x) ?? [x]).map($asBytes));
}

function $bytes$isascii(b) {
  return $str$isascii(b.$s);
}

function $bytes$__eq__(b, other) {
  // An `array` can be read as bytes, but equals none.
  if (other?.$isBuffer) return $py$NotImplemented;
  return $onBytes(b, other, (x, y) => x === y);
}

function $bytes$__lt__(b, other) {
  return $onBytes(b, other, (x, y) => x < y);
}

function $bytes$__le__(b, other) {
  return $onBytes(b, other, (x, y) => x <= y);
}

function $bytes$__gt__(b, other) {
  return $onBytes(b, other, (x, y) => x > y);
}

function $bytes$__ge__(b, other) {
  return $onBytes(b, other, (x, y) => x >= y);
}

function $bytes$find(b, sub, start = null, end = null) {
  return $str$find(b.$s, $needle(sub), start, end);
}

function $bytes$rfind(b, sub, start = null, end = null) {
  return $str$rfind(b.$s, $needle(sub), start, end);
}

function $bytes$count(b, sub, start = null, end = null) {
  return $str$count(b.$s, $needle(sub), start, end);
}

function $bytes$index(b, sub, start = null, end = null) {
  return $mustFind($bytes$find(b, sub, start, end), "subsection");
}

function $bytes$rindex(b, sub, start = null, end = null) {
  return $mustFind($bytes$rfind(b, sub, start, end), "subsection");
}

function $bytes$startswith(b, sub, start = null, end = null) {
  return $str$startswith(b.$s, $affixes(sub), start, end);
}

function $bytes$endswith(b, sub, start = null, end = null) {
  return $str$endswith(b.$s, $affixes(sub), start, end);
}

function $bytes$removeprefix(b, affix) {
  return b.$like($str$removeprefix(b.$s, $asBytes(affix)));
}

function $bytes$removesuffix(b, affix) {
  return b.$like($str$removesuffix(b.$s, $asBytes(affix)));
}

function $bytes$partition(b, sep) {
  return new $Tuple($str$partition(b.$s, $asBytes(sep)).$a.map(b.$like));
}

function $bytes$rpartition(b, sep) {
  return new $Tuple($str$rpartition(b.$s, $asBytes(sep)).$a.map(b.$like));
}

function $bytes$split(b, sep = null, maxsplit = -1) {
  return $str$split($masked(b.$s), $maskedArgument(sep), maxsplit).map((part) =>
    $unmasked(b, part),
  );
}

function $bytes$rsplit(b, sep = null, maxsplit = -1) {
  return $str$rsplit($masked(b.$s), $maskedArgument(sep), maxsplit).map((part) =>
    $unmasked(b, part),
  );
}

function $bytes$strip(b, chars = null) {
  return $unmasked(b, $str$strip($masked(b.$s), $maskedArgument(chars)));
}

function $bytes$lstrip(b, chars = null) {
  return $unmasked(b, $str$lstrip($masked(b.$s), $maskedArgument(chars)));
}

function $bytes$rstrip(b, chars = null) {
  return $unmasked(b, $str$rstrip($masked(b.$s), $maskedArgument(chars)));
}

function $bytes$ljust(b, width, fillchar = null) {
  return b.$like($str$ljust(b.$s, width, fillchar === null ? " " : $asBytes(fillchar)));
}

function $bytes$rjust(b, width, fillchar = null) {
  return b.$like($str$rjust(b.$s, width, fillchar === null ? " " : $asBytes(fillchar)));
}

function $bytes$center(b, width, fillchar = null) {
  return b.$like($str$center(b.$s, width, fillchar === null ? " " : $asBytes(fillchar)));
}

function $bytes$lower(b) {
  return $unmasked(b, $str$lower($masked(b.$s)));
}

function $bytes$upper(b) {
  return $unmasked(b, $str$upper($masked(b.$s)));
}

function $bytes$swapcase(b) {
  return $unmasked(b, $str$swapcase($masked(b.$s)));
}

function $bytes$capitalize(b) {
  return $unmasked(b, $str$capitalize($masked(b.$s)));
}

function $bytes$title(b) {
  return $unmasked(b, $str$title($masked(b.$s)));
}

function $bytes$isalpha(b) {
  return $str$isalpha($masked(b.$s));
}

function $bytes$isalnum(b) {
  return $str$isalnum($masked(b.$s));
}

function $bytes$isdigit(b) {
  return $str$isdigit($masked(b.$s));
}

function $bytes$isspace(b) {
  return $str$isspace($masked(b.$s));
}

function $bytes$islower(b) {
  return $str$islower($masked(b.$s));
}

function $bytes$isupper(b) {
  return $str$isupper($masked(b.$s));
}

function $bytes$istitle(b) {
  return $str$istitle($masked(b.$s));
}
