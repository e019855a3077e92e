// Sets. Programs print sets of ints, so those must come out in CPython's order: the table has its
// sizes and its sequence of probes. A slot is a key and the two halves of its hash, or `$deleted`
// and null. Strs, whose order CPython leaves to chance, are kept apart, in a Map from their text.

class $Set {
  constructor() {
    $emptySet(this);
  }
  get $cls() {
    return $set;
  }
  $has(key) {
    return $setHas(this, key);
  }
  $listed() {
    return $setItems(this);
  }
}

class $FrozenSet {
  constructor() {
    $emptySet(this);
  }
  get $cls() {
    return $frozenset;
  }
  $has(key) {
    return $setHas(this, key);
  }
  $listed() {
    return $setItems(this);
  }
}

const $frozenset = $builtinType("frozenset", $FrozenSet);
const $set = $builtinType("set", $Set, $frozenset);
const $set_iterator = $builtinType("set_iterator", $SetIterator, $iterator);

const $deleted = {};

// Storing undefined gives every table the same kind of elements in V8, whatever its keys.
function $newSlots(size) {
  const slots = size === 8 ? new Array(24) : new Array(3 * size);
  slots[0] = undefined;
  return slots;
}

function $emptySet(s) {
  s.$size = 0;
  s.$texts = null;
  s.$slots = null;
  s.$mask = 7;
  // The slots that hold a key, and those that hold or have held one.
  s.$used = 0;
  s.$filled = 0;
  s.$finger = 0;
  s.$popping = null;
}

// The offset of the key's slot; or, if it is absent, the complement of the offset for adding it.
// A key that is known to be absent is given as undefined.
function $probe(s, key, low, high) {
  const slots = s.$slots;
  const mask = s.$mask;
  let free = -1;
  let restLow = low;
  let restHigh = high;
  for (let i = low & mask; ;) {
    const end = 3 * (i + 9 <= mask ? i + 9 : i);
    for (let at = 3 * i; at <= end; at += 3) {
      const held = slots[at];
      if (held === undefined) return ~(free < 0 ? at : free);
      const lowHeld = slots[at + 1];
      if (lowHeld === null) free = at;
      else if (lowHeld === low && slots[at + 2] === high && key !== undefined && $same(held, key))
        return at;
    }
    restLow = (restLow >>> 5) | (restHigh << 27);
    restHigh >>>= 5;
    i = (Math.imul(i, 5) + 1 + restLow) & mask;
  }
}

function $resizeSet(s, least) {
  const old = s.$slots;
  let size = 8;
  while (size <= least) size *= 2;
  const slots = (s.$slots = $newSlots(size));
  s.$mask = size - 1;
  s.$filled = s.$used;
  if (old === null) return;
  for (let from = 0; from < old.length; from += 3) {
    const key = old[from];
    if (key === undefined || old[from + 1] === null) continue;
    let to = 3 * (old[from + 1] & (size - 1));
    if (slots[to] !== undefined) to = ~$probe(s, undefined, old[from + 1], old[from + 2]);
    slots[to] = key;
    slots[to + 1] = old[from + 1];
    slots[to + 2] = old[from + 2];
  }
}

function $setItems(s) {
  const items = [];
  const slots = s.$slots;
  for (let at = 0; slots !== null && at < slots.length; at += 3) {
    const key = slots[at];
    if (key !== undefined && slots[at + 1] !== null) items.push(key);
  }
  if (s.$texts !== null) for (const key of s.$texts.values()) items.push(key);
  return items;
}

// Adds to `result` the keys of `walked` that are in the set `searched`, or else those that are
// not. The stored hashes serve for both.
function $selectKeys(result, walked, searched, arePresent) {
  const slots = walked.$slots;
  for (let at = 0; slots !== null && at < slots.length; at += 3) {
    const key = slots[at];
    if (key === undefined || slots[at + 1] === null) continue;
    const low = slots[at + 1];
    const high = slots[at + 2];
    const isPresent = searched.$slots !== null && $probe(searched, key, low, high) >= 0;
    if (isPresent === arePresent) $addHashed(result, key, low, high);
  }
  walked.$texts?.forEach((key) => $setHas(searched, key) === arePresent && $set$add(result, key));
  return result;
}

function $addHashed(s, key, low, high) {
  if (s.$slots === null) $resizeSet(s, 0);
  let at = 3 * (low & s.$mask);
  const first = s.$slots[at];
  if (first !== undefined) {
    if (s.$slots[at + 1] === low && first === key) return;
    if ((at = ~$probe(s, key, low, high)) < 0) return;
  }
  const slots = s.$slots;
  const isNew = slots[at] === undefined;
  slots[at] = key;
  slots[at + 1] = low;
  slots[at + 2] = high;
  s.$size++;
  s.$used++;
  if (isNew && ++s.$filled * 5 >= s.$mask * 3) $resizeSet(s, s.$used * (s.$used > 50000 ? 2 : 4));
}

function $set$add(s, key) {
  const text = typeof key === "object" ? $textKey(key) : key;
  if (typeof text !== "string") $addHashed(s, key, $hash(key), $high);
  else $addText(s, text, key);
  return null;
}

// Whether any set has held an instance of a subclass of str, which an equal key must not replace.
let $hasTextStandIns = false;

function $addText(s, text, key) {
  const texts = (s.$texts ??= new Map());
  $hasTextStandIns ||= typeof key !== "string";
  if ($hasTextStandIns && texts.has(text)) return;
  s.$size = s.$used + texts.set(text, key).size;
}

// A set can be looked for, as the frozenset that equals it.
function $slotOf(s, value) {
  const key = value instanceof $Set ? $py$frozenset(value) : value;
  const low = $hash(key);
  return s.$slots === null ? -1 : $probe(s, key, low, $high);
}

function $setHas(s, key) /* bool */ {
  if (typeof key === "number" && (key | 0) === key && key >= 0)
    return s.$slots !== null && $probe(s, key, key | 0, 0) >= 0;
  const text = typeof key === "object" ? $textKey(key) : key;
  return typeof text === "string" ? s.$texts !== null && s.$texts.has(text) : $slotOf(s, key) >= 0;
}

// Whether the key was there.
function $setRemove(s, key) {
  const text = typeof key === "object" ? $textKey(key) : key;
  if (typeof text === "string") {
    if (!s.$texts?.delete(text)) return false;
  } else {
    const at = $slotOf(s, key);
    if (at < 0) return false;
    s.$slots[at] = $deleted;
    s.$slots[at + 1] = null;
    s.$used--;
  }
  s.$size--;
  return true;
}

function $setIn(o) {
  if (o instanceof $Set) return o;
  return $raw(o)?.$has === undefined ? undefined : $raw(o);
}

function $addAll(s, iterable) {
  if (Array.isArray(iterable)) {
    for (let i = 0; i < iterable.length; i++) $set$add(s, iterable[i]);
    return s;
  }
  const other = $setIn(iterable);
  const count = other ? other.$used : iterable instanceof $Dict ? iterable.$size : 0;
  if (other === s) return s;
  if (count && (s.$filled + count) * 5 >= s.$mask * 3) $resizeSet(s, (s.$used + count) * 2);
  if (other === undefined) {
    const iterator = $iter(iterable);
    for (let key; (key = iterator.$next()) !== undefined;) $set$add(s, key);
    return s;
  }
  const slots = other.$slots;
  if (count && !s.$filled && s.$mask === other.$mask && other.$filled === count) {
    s.$slots = slots.slice();
    s.$size += s.$used = s.$filled = count;
  } else if (count) {
    for (let at = 0; at < slots.length; at += 3) {
      if (slots[at] !== undefined && slots[at + 1] !== null)
        $addHashed(s, slots[at], slots[at + 1], slots[at + 2]);
    }
  }
  other.$texts?.forEach((key) => $set$add(s, key));
  return s;
}

function $setOf(items) /* set */ {
  return $addAll(new $Set(), items);
}

function $setOfConstants(items) /* set */ {
  return $addAll(new $Set(), $setOf($items($setOf(items))));
}

function $py$set(iterable = undefined) /* set */ {
  return iterable === undefined ? new $Set() : $setOf(iterable);
}

function $py$frozenset(iterable = undefined) {
  return iterable instanceof $FrozenSet
    ? iterable
    : $addAll(new $FrozenSet(), iterable ?? $noNames);
}

function $setLike(s) {
  return s instanceof $Set ? new $Set() : new s.$cls.$Instance();
}

class $SetIterator {
  constructor(s) {
    this.$set = s;
    this.$expected = s.$size;
    this.$at = 0;
    this.$rest = s.$texts?.values();
  }
  get $cls() {
    return $set_iterator;
  }
  $next() {
    const s = this.$set;
    if (s === null) return undefined;
    if (s.$size !== this.$expected) $fail($RuntimeError, "Set changed size during iteration");
    const slots = s.$slots;
    for (let at = this.$at; slots !== null && at < slots.length; at += 3) {
      const key = slots[at];
      if (key === undefined || slots[at + 1] === null) continue;
      this.$at = at + 3;
      return key;
    }
    this.$at = 0x3fffffff;
    const text = this.$rest?.next().value;
    if (text === undefined) this.$set = null;
    return text;
  }
}

function $frozenset$__iter__(s) {
  return new $SetIterator(s);
}

function $frozenset$__len__(s) {
  return s.$size;
}

function $frozenset$__contains__(s, key) {
  return $setHas(s, key);
}

function $frozenset$__repr__(self) {
  const items = $items($raw(self));
  const shown = items.length ? `{${$showItems(items)}}` : "";
  return self instanceof $Set && shown ? shown : `${$typeName(self)}(${shown})`;
}

// CPython's mixing of the items' hashes, which ignores their order.
function $frozenset$__hash__(s) {
  if (s.$hash !== undefined) return s.$hash;
  let low = Math.imul(s.$size + 1, 1927868237);
  let high = $productHigh(s.$size + 1, 1927868237);
  for (const key of $setItems(s)) {
    const own = $hash(key);
    const mixedLow = own ^ 89869747 ^ (own << 16);
    const mixedHigh = $high ^ (($high << 16) | (own >>> 16));
    low ^= Math.imul(mixedLow, 3644798167);
    high ^= Math.imul(mixedHigh, 3644798167) + $productHigh(mixedLow, 3644798167);
  }
  low ^= ((low >>> 11) | (high << 21)) ^ ((low >>> 25) | (high << 7));
  high ^= (high >>> 11) ^ (high >>> 25);
  const sum = (Math.imul(low, 69069) >>> 0) + 907133923;
  $high = (Math.imul(high, 69069) + $productHigh(low, 69069) + (sum > 0xffffffff ? 1 : 0)) | 0;
  return (s.$hash = $joinHalves(sum | 0));
}

function $frozenset$copy(s) {
  return $addAll($setLike(s), s);
}

function $frozenset$union(s, args) {
  return args.reduce($addAll, $frozenset$copy(s));
}

function $frozenset$intersection(s, args) {
  const common = (kept, other) => {
    const set = $setIn(other);
    if (set?.$size > kept.$size) return $selectKeys($setLike(s), kept, set, true);
    if (set !== undefined) return $selectKeys($setLike(s), set, kept, true);
    return $addAll(
      $setLike(s),
      $items(other).filter((key) => $setHas(kept, key)),
    );
  };
  return args.length ? args.reduce(common, s) : $frozenset$copy(s);
}

function $frozenset$difference(s, args) {
  const other = args[0] instanceof $Dict ? args[0] : $setIn(args[0]);
  const filters = other !== undefined && s.$size >> 2 <= other.$size;
  const result = $setLike(s);
  if (filters && !(other instanceof $Dict)) $selectKeys(result, s, other, false);
  else $addAll(result, filters ? $items(s).filter((key) => !$isIn(key, other)) : s);
  if (!filters || args.length > 1) $set$difference_update(result, args.slice(filters ? 1 : 0));
  return result;
}

function $frozenset$symmetric_difference(s, other) {
  const result = $addAll($setLike(s), other);
  $set$symmetric_difference_update(result, s);
  return result;
}

function $frozenset$issubset(s, iterable) /* bool */ {
  const other = $setIn(iterable) ?? $setOf(iterable);
  return s.$size <= other.$size && $items(s).every((key) => $setHas(other, key));
}

function $frozenset$issuperset(s, iterable) /* bool */ {
  return $items(iterable).every((key) => $setHas(s, key));
}

function $frozenset$isdisjoint(s, iterable) /* bool */ {
  return !$items(iterable).some((key) => $setHas(s, key));
}

function $onSets(a, b, operation) {
  return $setIn(a) && $setIn(b) ? operation($setIn(a), $setIn(b)) : $py$NotImplemented;
}

function $set$unset$__hash__() {}

function $set$__init__(s, iterable = undefined) {
  $emptySet(s);
  return $set$update(s, iterable === undefined ? [] : [iterable]);
}

function $set$update(s, args) {
  args.reduce($addAll, s);
  return null;
}

function $set$intersection_update(s, args) {
  Object.assign(s, $frozenset$intersection(s, args));
  return null;
}

function $set$difference_update(s, args) {
  for (const other of args) {
    for (const key of $items(other)) $setRemove(s, key);
    if (s.$filled - s.$used > s.$mask / 4) $resizeSet(s, s.$used * (s.$used > 50000 ? 2 : 4));
  }
  return null;
}

function $set$symmetric_difference_update(s, other) {
  for (const key of $items($setIn(other) ?? $setOf(other))) $setRemove(s, key) || $set$add(s, key);
  return null;
}

function $set$discard(s, key) {
  $setRemove(s, key);
  return null;
}

function $set$remove(s, key) {
  return $setRemove(s, key) ? null : $fail($KeyError, key);
}

// A fresh iterator each time would pass again over every str that has been popped.
function $nextText(s) {
  return s.$popping?.next().value ?? (s.$popping = s.$texts.values()).next().value;
}

function $set$pop(s) {
  if (!s.$size) $fail($KeyError, "pop from an empty set");
  let key = s.$used ? undefined : $nextText(s);
  while (key === undefined || key === $deleted) key = s.$slots[3 * (s.$finger++ & s.$mask)];
  s.$finger = ((s.$finger - 1) & s.$mask) + 1;
  $setRemove(s, key);
  return key;
}

function $set$clear(s) {
  $emptySet(s);
  return null;
}

function $frozenset$__eq__(s, other) {
  return $onSets(s, other, (a, b) => a.$size === b.$size && $frozenset$issubset(a, b));
}

function $frozenset$__le__(s, other) {
  return $onSets(s, other, (a, b) => $frozenset$issubset(a, b));
}

function $frozenset$__lt__(s, other) {
  return $onSets(s, other, (a, b) => a.$size < b.$size && $frozenset$issubset(a, b));
}

function $frozenset$__ge__(s, other) {
  return $onSets(s, other, (a, b) => $frozenset$issubset(b, a));
}

function $frozenset$__gt__(s, other) {
  return $onSets(s, other, (a, b) => a.$size > b.$size && $frozenset$issubset(b, a));
}

function $frozenset$__or__(s, other) {
  return $onSets(s, other, (a, b) => $frozenset$union(a, [b]));
}

function $set$__ior__(self, other) {
  return $onSets(self, other, (a, b) => $set$update(a, [b]) ?? self);
}

function $frozenset$__and__(s, other) {
  return $onSets(s, other, (a, b) => $frozenset$intersection(a, [b]));
}

function $set$__iand__(self, other) {
  return $onSets(self, other, (a, b) => $set$intersection_update(a, [b]) ?? self);
}

function $frozenset$__sub__(s, other) {
  return $onSets(s, other, (a, b) => $frozenset$difference(a, [b]));
}

function $set$__isub__(self, other) {
  return $onSets(self, other, (a, b) => $set$difference_update(a, [b]) ?? self);
}

function $frozenset$__xor__(s, other) {
  return $onSets(s, other, (a, b) => $frozenset$symmetric_difference(a, b));
}

function $set$__ixor__(self, other) {
  return $onSets(self, other, (a, b) => $set$symmetric_difference_update(a, b) ?? self);
}
