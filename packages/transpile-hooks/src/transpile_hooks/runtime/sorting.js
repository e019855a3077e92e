// Sorting. V8's own sort pays for a call on every comparison. Numbers, strs and tuples of them
// are sorted here with none, by radix. Anything else goes through V8's, which is a port of
// CPython's and so makes the same comparisons.

function $py$sorted(iterable, /* * */ key = null, reverse = false) /* list */ {
  return $sorted($py$list(iterable), key, reverse);
}

// May reorder `items`.
function $sorted(items, key, reverse) {
  if (key === null && items.length <= 32 && reverse === false && $arePlain(items)) {
    $insertionSort(items, items, 0, items.length);
    return items;
  }
  const size = items.length;
  const isReversed = $truth(reverse);
  if (
    key === null &&
    size > 64 &&
    items.every((item) => typeof item === "number" && (item | 0) === item)
  ) {
    const numbers = new Int32Array(items).sort();
    for (let i = 0; i < size; i++) items[i] = numbers[i];
    return isReversed ? items.reverse() : items;
  }
  const keys = items.slice();
  const order = size > 64 ? new Int32Array(size) : new Array(size);
  const rank = key === null || size === 0 ? null : $fn(key);
  // Reversing before and after keeps equal items in their order.
  for (let i = 0; i < size; i++) {
    if (rank !== null) keys[i] = rank(items[i]);
    order[i] = isReversed ? size - 1 - i : i;
  }
  $sortPart(isReversed ? keys.reverse() : keys, order, 0, size, 0, 0);
  for (let i = 0; i < size; i++) keys[i] = items[order[isReversed ? size - 1 - i : i]];
  return keys;
}

// Sorts a stretch of `keys`, and `order` with it. The keys are ranked by one number each, and
// each run of ties by the next: a tuple's next item, or a str's next few characters.
function $sortPart(keys, order, from, to, column, offset) {
  const size = to - from;
  if (size <= 32 && $arePlain(keys, from, to)) return $insertionSort(keys, order, from, to);
  const part = keys.slice(from, to);
  const ranking = size <= 32 ? null : $rank(part, column, offset);
  const places = ranking === null ? $timSort(part) : $radixSort(ranking.ranks);
  const before = order.slice(from, to);
  for (let i = 0; i < size; i++) {
    order[from + i] = before[places[i]];
    keys[from + i] = part[places[i]];
  }
  if (ranking === null) return;
  const { ranks, width } = ranking;
  for (let start = 0, end = 1; start < size; start = end++) {
    const rank = ranks[places[start]];
    while (end < size && ranks[places[end]] === rank) end++;
    if (end - start === 1) continue;
    if (width && rank % ranking.base)
      $sortPart(keys, order, from + start, from + end, column, offset + width);
    else if (part[0] instanceof $Tuple)
      $sortPart(keys, order, from + start, from + end, column + 1, 0);
  }
}

// Whether the keys, or their first items, are all numbers or all strs.
function $arePlain(keys, from = 0, to = keys.length) {
  let texts = 0;
  for (let i = from; i < to; i++) {
    const lead = keys[i] instanceof $Tuple ? keys[i].$x : keys[i];
    if (typeof lead === "string") texts++;
    else if (Number.isNaN($numberIn(lead))) return false;
  }
  return texts === 0 || texts === to - from;
}

// Null if the keys are not all alike.
function $rank(keys, column, offset) {
  const areTuples = keys[0] instanceof $Tuple;
  const ranks = new Float64Array(keys.length);
  const values = areTuples
    ? keys.map((key) => (key instanceof $Tuple ? $tupleAt(key, column) : null))
    : keys;
  if (typeof values[0] !== "string") {
    for (let i = 0; i < ranks.length; i++) {
      ranks[i] = typeof values[i] === "boolean" ? Number(values[i]) : $numberIn(values[i]) + 0;
      if (Number.isNaN(ranks[i])) return null;
    }
    return { ranks, width: 0, base: 0 };
  }
  // Long runs of shared text would only deepen the recursion.
  if (offset > 200) return null;
  return $rankTexts(values, ranks, offset, 7, 128) ?? $rankTexts(values, ranks, offset, 3, 0xd800);
}

// `width` characters as the digits of a number, with 0 for those beyond the end.
function $rankTexts(texts, ranks, offset, width, base) {
  for (let i = 0; i < ranks.length; i++) {
    const text = texts[i];
    if (typeof text !== "string") return null;
    let rank = 0;
    for (let at = offset; at < offset + width; at++) {
      const digit = at < text.length ? text.charCodeAt(at) + 1 : 0;
      if (digit >= base) return null;
      rank = rank * base + digit;
    }
    ranks[i] = rank;
  }
  return { ranks, width, base };
}

// The places of the numbers in rising order, found a byte at a time, from the lowest.
function $radixSort(numbers) {
  const size = numbers.length;
  const words = new Int32Array(numbers.buffer.slice(0));
  const varying = new Int32Array(2);
  // With these bits flipped, the bytes of a double rise with its value.
  for (let i = 0; i < words.length; i += 2) {
    const sign = words[i + 1] >> 31;
    words[i] ^= sign;
    words[i + 1] ^= sign | 0x80000000;
    varying[0] |= words[i] ^ words[0];
    varying[1] |= words[i + 1] ^ words[1];
  }
  const bytes = new Uint8Array(words.buffer);
  const starts = new Int32Array(257);
  let places = new Int32Array(size);
  let spare = new Int32Array(size);
  for (let i = 0; i < size; i++) places[i] = i;
  for (let byte = 0; byte < 8; byte++) {
    if (((varying[byte >> 2] >>> (8 * (byte & 3))) & 255) === 0) continue;
    starts.fill(0);
    for (let i = 0; i < size; i++) starts[bytes[i * 8 + byte] + 1]++;
    for (let i = 1; i < 256; i++) starts[i] += starts[i - 1];
    for (let i = 0; i < size; i++) spare[starts[bytes[places[i] * 8 + byte]]++] = places[i];
    [places, spare] = [spare, places];
  }
  return places;
}

function $insertionSort(keys, order, from, to) {
  for (let i = from + 1; i < to; i++) {
    const key = keys[i];
    const place = order[i];
    let j = i;
    for (; j > from && $ltTest(key, keys[j - 1]); j--) {
      keys[j] = keys[j - 1];
      order[j] = order[j - 1];
    }
    keys[j] = key;
    order[j] = place;
  }
}

// The places of the keys in rising order.
function $timSort(keys) {
  return keys.map((_, i) => i).sort((i, j) => ($ltTest(keys[i], keys[j]) ? -1 : 0));
}

function $lesser(a, b) {
  return (typeof a === "number" && typeof b === "number" ? b < a : $ltOther(b, a)) ? b : a;
}

function $greater(a, b) {
  return (typeof a === "number" && typeof b === "number" ? b > a : $gtTest(b, a)) ? b : a;
}

function $lesserFloat(a, b) /* float */ {
  return b < a ? b : a;
}

function $greaterFloat(a, b) /* float */ {
  return b > a ? b : a;
}

function $extreme(name, args, key, otherwise, isBetter) {
  if (!args.length) $fail($TypeError, `${name} expected at least 1 argument, got 0`);
  if (args.length > 1 && otherwise !== undefined) {
    $fail($TypeError, `Cannot specify a default for ${name}() with multiple positional arguments`);
  }
  const source = args.length > 1 ? args : args[0];
  if (key === null && Array.isArray(source) && source.length)
    return source.reduce(name === "min" ? $lesser : $greater);
  const iterator = $iter(source);
  let best = otherwise;
  let bestRank;
  for (let item; (item = iterator.$next()) !== undefined;) {
    const rank = key === null ? item : $fn(key)(item);
    if (bestRank === undefined || isBetter(rank, bestRank)) ((best = item), (bestRank = rank));
  }
  return best !== undefined ? best : $fail($ValueError, `${name}() arg is an empty sequence`);
}

function $py$min(args, key = null, default_ = undefined) {
  return $extreme("min", args, key, default_, $ltTest);
}

function $py$max(args, key = null, default_ = undefined) {
  return $extreme("max", args, key, default_, $gtTest);
}
