// Dicts. The entries are in two arrays, in order; a deleted key leaves undefined. A str or a number
// is found by a scan while the dict is small. Then a str is found through a Map, which uses V8's cached hashes.
// Any other is found in an open table, whose slots hold a hash, the place plus one, and a mark.

class $Dict {
  // The keys must be different strs.
  constructor(keys, values) {
    this.$keys = keys;
    this.$values = values;
    this.$size = keys.length;
    this.$names = null;
    this.$table = null;
    this.$mask = 0;
    this.$isPlain = false;
    this.$filled = 0;
    // No live entry comes before this place.
    this.$first = 0;
  }
  get $cls() {
    return $dict;
  }
  get $isDict() {
    return true;
  }
}

const $dict = $builtinType("dict", $Dict);

// Where the last search of a table ended, and for what hash.
let $probed = 0;
let $probedHash = 0;

// The result of the last search of any dict: `d[k] += 1` stores where it has just read.
let $found = -1;

// The last tuple that was found, and the equal one that was stored.
const $lastMatch = { sought: undefined, stored: undefined };

// The str that a key stands for, if it is an instance of a subclass of str that compares as one.
function $textKey(key) {
  const isText = typeof key?.$v === "string";
  return isText && key.__eq__ === $str.prototype.__eq__ ? key.$v : key;
}

// The place of a key's entry, or -1.
function $find(d, key) {
  if (typeof key !== "string") return ($found = $findHashed(d, key));
  return ($found = d.$names !== null ? (d.$names.get(key) ?? -1) : $findUnindexed(d, key));
}

function $findUnindexed(d, key) {
  const keys = d.$keys;
  if (keys.length > 8) return $indexNames(d).get(key) ?? -1;
  for (let i = 0; i < keys.length; i++) if (keys[i] === key) return i;
  return -1;
}

// The same loop for numbers, apart so that each compares one kind of value.
function $scan(keys, key) {
  for (let i = 0; i < keys.length; i++) if (keys[i] === key) return i;
  return -1;
}

// While a dict has met only numbers, strs and tuples of them, no other key can equal such a tuple,
// so its hash need not be CPython's. That of a pair of small ints keeps neighbours on a grid close
// in memory. Undefined for a key that ends this state.
function $tableHash(d, key, mark) {
  if (!d.$isPlain || typeof key === "number") return $hash(key) ^ Math.imul($high, 31);
  if (mark > 0) return ((Math.imul(mark >> 15, 0x9e3779b1) >> 6) + (mark & 0x7fff)) | 0;
  return key instanceof $Tuple ? $cheapHash(key) : undefined;
}

function $cheapHash(tuple) {
  let hash = tuple.$size;
  for (let i = 0; i < tuple.$size; i++) {
    const item = $tupleAt(tuple, i);
    let part;
    if (typeof item === "number") part = (item | 0) === item ? item : $hashNumber(item) ^ $high;
    else if (typeof item === "string") part = $hashText(item);
    else if (!(item instanceof $Tuple) || (part = $cheapHash(item)) === undefined) return undefined;
    hash = Math.imul(hash ^ part, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

// Makes the table afresh.
function $rehash(d, isPlain) {
  d.$isPlain = isPlain;
  d.$table = null;
  $rebuildTable(d, null);
  d.$keys.forEach((key, place) => {
    if (key === undefined || typeof $textKey(key) === "string") return;
    const mark = $markOf(key);
    $enterHash(d, $tableHash(d, key, mark), place, mark);
  });
}

function $indexNames(d) {
  d.$names = new Map();
  d.$keys.forEach(
    (key, place) => typeof $textKey(key) === "string" && d.$names.set($textKey(key), place),
  );
  return d.$names;
}

function $findHashed(d, key) {
  if (d.$table === null) {
    if (typeof key === "number" && key === key && d.$keys.length <= 8) return $scan(d.$keys, key);
    $rehash(d, true);
  }
  const mark = $markOf(key);
  const mayBeText = typeof key === "object" && !(key instanceof $Tuple);
  if (mayBeText && $textKey(key) !== key) return $find(d, key.$v);
  const hash = $tableHash(d, key, mark) ?? ($rehash(d, false), $tableHash(d, key, mark));
  const table = d.$table;
  const mask = d.$mask;
  for (let i = hash & mask; ; i = (i + $stride(hash)) & mask) {
    const slot = 3 * i;
    const place = table[slot + 1] - 1;
    const isCandidate = place >= 0 && table[slot] === hash;
    if (
      place === -1 ||
      (isCandidate && ((mark !== 0 && table[slot + 2] === mark) || $same(d.$keys[place], key)))
    ) {
      $probed = slot;
      $probedHash = hash;
      if (mark === 0 && place >= 0 && key instanceof $Tuple) {
        $lastMatch.sought = key;
        $lastMatch.stored = d.$keys[place];
      }
      return place;
    }
  }
}

// A number that, with the hash, proves two keys equal without a visit to the stored one, or 0.
// Small ints have one, and pairs and triples of them. Only that of a pair is positive.
function $markOf(key) {
  if (typeof key === "number") return key >= 0 && (key | 0) === key ? -1 : 0;
  if (!(key instanceof $Tuple)) return 0;
  if (key.$size !== 2) return key.$size === 3 ? $tripleMark(key.$x, key.$y, key.$z) : 0;
  const x = key.$x;
  const y = key.$y;
  const fits =
    typeof x === "number" &&
    typeof y === "number" &&
    (x << 17) >> 17 === x &&
    (y << 17) >> 17 === y;
  return fits ? (1 << 30) | ((x & 0x7fff) << 15) | (y & 0x7fff) : 0;
}

function $tripleMark(x, y, z) {
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") return 0;
  const fits = (x & 1023) === x && (y & 1023) === y && (z & 1023) === z;
  return fits ? (1 << 31) | (x << 20) | (y << 10) | z : 0;
}

// The first probe keeps neighbouring ints together in memory. The rest scatter.
function $stride(hash) {
  return (Math.imul(hash, 0x9e3779b1) >>> 8) | 1;
}

function $enterHash(d, hash, place, mark) {
  const table = d.$table;
  let i = hash & d.$mask;
  while (table[3 * i + 1] !== 0) i = (i + $stride(hash)) & d.$mask;
  table[3 * i] = hash;
  table[3 * i + 1] = place + 1;
  table[3 * i + 2] = mark;
  d.$filled++;
}

// `moved` gives the new place for each old one, if entries have moved.
function $rebuildTable(d, moved) {
  const size = d.$size;
  const old = d.$table;
  let count = 4;
  while (count < size * (size < 4096 ? 4 : 2)) count *= 2;
  // A typed array is compact, but lives outside the heap, which is slow to arrange.
  d.$table = count > 256 ? new Int32Array(3 * count) : new Array(3 * count).fill(0);
  d.$mask = count - 1;
  d.$filled = 0;
  for (let slot = 0; old !== null && slot < old.length; slot += 3) {
    const place = old[slot + 1] - 1;
    if (place >= 0) $enterHash(d, old[slot], moved === null ? place : moved[place], old[slot + 2]);
  }
}

function $compact(d) {
  const [keys, values] = [d.$keys, d.$values];
  const moved = new Int32Array(keys.length);
  d.$keys = [];
  d.$values = [];
  for (let i = 0; i < keys.length; i++) {
    moved[i] = keys[i] === undefined ? -1 : d.$keys.push(keys[i]) - 1;
    if (moved[i] >= 0) d.$values.push(values[i]);
  }
  d.$first = 0;
  if (d.$names !== null) $indexNames(d);
  if (d.$table !== null) $rebuildTable(d, moved);
}

// Adds the key that `$find` has just missed.
function $dictAdd(d, key, value) {
  if (d.$keys.length > 2 * d.$size + 6) $compact(d);
  const place = d.$keys.length;
  if (typeof key === "string") d.$names?.set(key, place);
  else if (typeof key !== "number" && typeof $textKey(key) === "string")
    (d.$names ?? $indexNames(d)).set(key.$v, place);
  else if (d.$table !== null) {
    if (d.$filled * 3 > d.$mask * 2) $rebuildTable(d, null);
    $enterHash(d, $probedHash, place, $markOf(key));
  }
  if (place === 0) {
    // A first `push` would make room for 17, and many dicts never get a second entry.
    d.$keys = [key];
    d.$values = [value];
  } else {
    d.$keys.push(key);
    d.$values.push(value);
  }
  d.$size++;
}

// Removes the entry that `$find` has just found, and gives its value.
function $dictRemove(d, place) {
  const [keys, values] = [d.$keys, d.$values];
  const key = $textKey(keys[place]);
  const value = values[place];
  if (typeof key === "string") d.$names?.delete(key);
  else if (d.$table !== null) d.$table[$probed + 1] = -1;
  keys[place] = values[place] = undefined;
  d.$size--;
  while (keys.length && keys[keys.length - 1] === undefined) (keys.pop(), values.pop());
  d.$first = Math.min(d.$first, keys.length);
  while (d.$first < keys.length && keys[d.$first] === undefined) d.$first++;
  return value;
}

function $dictSet(d, key, value) {
  const held = $found >= 0 && $found < d.$keys.length ? d.$keys[$found] : undefined;
  const isAtHand = held === key || (key === $lastMatch.sought && held === $lastMatch.stored);
  const place = isAtHand ? $found : $find(d, key);
  if (place >= 0) d.$values[place] = value;
  else $dictAdd(d, key, value);
}

function $dictItem(d, key) {
  const place = $find(d, key);
  return place >= 0 ? d.$values[place] : $fail($KeyError, key);
}

// Keys and values alternate. After an undefined key comes a mapping to merge in.
function $dictOf(flat) /* dict */ {
  const startsAsCopy = flat[0] === undefined && flat[1] instanceof $Dict;
  const d = startsAsCopy ? $dict$copy(flat[1]) : new $Dict([], []);
  for (let i = startsAsCopy ? 2 : 0; i < flat.length; i += 2) {
    if (flat[i] !== undefined) $dictSet(d, flat[i], flat[i + 1]);
    else if (flat[i + 1] instanceof $Dict) $mergeInto(d, flat[i + 1]);
    else for (const [key, value] of $entries(flat[i + 1])) $dictSet(d, key, value);
  }
  return d;
}

function $mergeInto(d, source) {
  const keys = source.$keys;
  for (let i = 0; i < keys.length; i++)
    if (keys[i] !== undefined) $dictSet(d, keys[i], source.$values[i]);
}

// An array of a mapping's [key, value] pairs.
function $entries(mapping) {
  const d = $raw(mapping);
  if (d instanceof $Dict && $special(mapping, "__iter__") === $dict.prototype.__iter__) {
    return d.$keys
      .map((key, place) => [key, d.$values[place]])
      .filter(([key]) => key !== undefined);
  }
  const keys =
    $findAttr(mapping, "keys") ??
    $fail($TypeError, `'${$typeName(mapping)}' object is not a mapping`);
  return $items($fn(keys)()).map((key) => [key, $item(mapping, key)]);
}

function $py$dict(args, kwargs) /* dict */ {
  if (args.length === 1 && args[0] instanceof $Dict && !kwargs) return $dict$copy(args[0]);
  if (!args.length && kwargs) return kwargs;
  const d = new $Dict([], []);
  $dict$update(d, args, kwargs);
  return d;
}

function $dict$__init__(d, args, kwargs) {
  return $dict$update(d, args, kwargs);
}

function $dict$update(d, args, kwargs) {
  if (args.length > 1) $fail($TypeError, `dict expected at most 1 argument, got ${args.length}`);
  for (const source of kwargs ? [...args, kwargs] : args) {
    if (source instanceof $Dict) {
      $mergeInto(d, source);
      continue;
    }
    const isMapping = !Array.isArray(source) && !source?.$next && $findAttr(source, "keys");
    const iterator = $iter(isMapping ? $entries(source) : source);
    for (let i = 0, element; (element = iterator.$next()) !== undefined; i++) {
      const pair =
        element instanceof $Tuple && element.$size === 2 ? element : $asEntry(element, i);
      $dictSet(d, pair.$x, pair.$y);
    }
  }
  return null;
}

function $asEntry(element, place) {
  const what = "dictionary update sequence element #" + place;
  if (!$isIterable(element)) $fail($TypeError, `cannot convert ${what} to a sequence`);
  const pair = $items(element);
  if (pair.length !== 2) $fail($ValueError, `${what} has length ${pair.length}; 2 is required`);
  return new $Tuple(pair);
}

function $dict$class$fromkeys(cls, iterable, value = null) {
  const d = cls === $dict ? new $Dict([], []) : cls();
  for (const key of $items(iterable)) $setItem(d, key, value);
  return d;
}

function $dict$__repr__(d) {
  const show = ([key, value]) => `${$py$repr(key)}: ${$py$repr(value)}`;
  return $showOnce(d, "{...}", () => `{${$entries(d).map(show).join(", ")}}`);
}

function $dict$unset$__hash__() {}

function $dict$__len__(d) {
  return d.$size;
}

function $dict$__contains__(d, key) {
  return $find(d, key) >= 0;
}

// `$read`, `$put` and `$edit` are those of an object's `__dict__`.
function $dict$__getitem__(self, key) {
  let value = self.$read?.(key);
  if (value !== undefined) return value;
  const d = $raw(self);
  const place = $find(d, key);
  if (place >= 0) return d.$values[place];
  return self.__missing__ ? self.__missing__(key) : $fail($KeyError, key);
}

function $dict$__setitem__(self, key, value) {
  if (self.$put) self.$put(key, value);
  else $dictSet($raw(self), key, value);
  return null;
}

function $dict$__delitem__(self, key) {
  if (self.$edit) self.$edit((d) => $dict$pop(d, key));
  else $dict$pop($raw(self), key);
  return null;
}

function $dict$__eq__(d, value) {
  const other = $raw(value);
  if (!(other instanceof $Dict)) return $py$NotImplemented;
  return d.$size === other.$size && $entries(d).every(([key, item]) => $hasEntry(other, key, item));
}

function $hasEntry(d, key, value) {
  const place = $find(d, key);
  return place >= 0 && $same(d.$values[place], value);
}

function $dict$__or__(d, other) {
  return $raw(other) instanceof $Dict
    ? $dictOf([undefined, d, undefined, other])
    : $py$NotImplemented;
}

function $dict$__ror__(d, other) {
  return $raw(other) instanceof $Dict ? $dict$__or__($raw(other), d) : $py$NotImplemented;
}

function $dict$__ior__(self, other) {
  $dict$update($raw(self), [other]);
  return self;
}

function $dict$get(d, key, default_ = null) {
  const place = $find(d, key);
  return place >= 0 ? d.$values[place] : default_;
}

function $dict$setdefault(d, key, default_ = null) {
  const place = $find(d, key);
  if (place >= 0) return d.$values[place];
  $dictAdd(d, key, default_);
  return default_;
}

function $dict$pop(d, key, default_ = undefined) {
  const place = $find(d, key);
  if (place >= 0) return $dictRemove(d, place);
  return default_ !== undefined ? default_ : $fail($KeyError, key);
}

function $dict$popitem(d) {
  if (!d.$size) $fail($KeyError, "popitem(): dictionary is empty");
  const key = d.$keys.at(-1);
  return $tuple2(key, $dict$pop(d, key));
}

function $dict$clear(d) {
  Object.assign(d, new $Dict([], []));
  return null;
}

function $dict$copy(d) /* dict */ {
  const copy = new $Dict(d.$keys.slice(), d.$values.slice());
  copy.$size = d.$size;
  copy.$first = d.$first;
  copy.$mask = d.$mask;
  copy.$isPlain = d.$isPlain;
  copy.$filled = d.$filled;
  copy.$table = d.$table && d.$table.slice();
  copy.$names = d.$names && new Map(d.$names);
  return copy;
}
