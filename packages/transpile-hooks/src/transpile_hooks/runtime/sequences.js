// Lists, which are JavaScript arrays, and tuples.

const $list = $builtinType("list");

// Most tuples are short, so the first three items are properties, and only a longer tuple has an
// array too. The compiler gives null for `items`, and then the rest.
class $Tuple {
  constructor(items, size, x, y, z) {
    // Starting as null keeps V8 from turning the ints in these properties into doubles.
    this.$x = this.$y = this.$z = this.$all = null;
    this.$size = size | 0;
    this.$x = x;
    this.$y = y;
    this.$z = z;
    if (items !== null) $fillTuple(this, items);
  }
  // The items as an array, which must not be changed.
  get $a() {
    const size = this.$size;
    if (size > 2) return this.$all ?? [this.$x, this.$y, this.$z];
    return size === 2 ? [this.$x, this.$y] : size === 1 ? [this.$x] : [];
  }
  get $cls() {
    return $tuple;
  }
  get $isTuple() {
    return true;
  }
}

function $fillTuple(tuple, items) {
  const size = (tuple.$size = items.length);
  if (size > 0) tuple.$x = items[0];
  if (size > 1) tuple.$y = items[1];
  if (size > 2) tuple.$z = items[2];
  if (size > 3) tuple.$all = items;
}

function $tuple2(x, y) {
  return new $Tuple(null, 2, x, y, undefined);
}

function $tuple3(x, y, z) {
  return new $Tuple(null, 3, x, y, z);
}

// Undefined if there is no such item.
function $tupleAt(tuple, place) {
  return place === 0
    ? tuple.$x
    : place === 1
      ? tuple.$y
      : place === 2
        ? tuple.$z
        : tuple.$all?.[place];
}

const $tuple = $builtinType("tuple", $Tuple);

function $py$list(iterable = undefined) /* list */ {
  if (iterable === undefined) return [];
  const items = $items(iterable);
  return items === iterable || items === iterable.$all ? items.slice() : items;
}

function $py$tuple(iterable = undefined) /* tuple */ {
  return iterable instanceof $Tuple ? iterable : new $Tuple($py$list(iterable));
}

function $listIn(x) {
  return Array.isArray($raw(x)) ? $raw(x) : undefined;
}

function $tupleIn(x) {
  return $raw(x) instanceof $Tuple ? $raw(x).$a : undefined;
}

// `concat` calls into V8's runtime, which is slow for short arrays.
function $joined(a, b) {
  if (b.length > 32) return a.concat(b);
  const result = a.slice();
  for (let i = 0; i < b.length; i++) result.push(b[i]);
  return result;
}

function $indexIn(items, value, start, stop) {
  const isNumber = typeof value === "number" && value === value;
  for (let i = start; i < stop && i < items.length; i++) {
    const item = items[i];
    if (isNumber && typeof item === "number" ? item === value : $same(item, value)) return i;
  }
  return -1;
}

// Undefined if `times` is no int.
function $repeat(items, times) {
  const count = $asIndex(times);
  if (count === undefined) return undefined;
  if (typeof count === "bigint")
    $fail($OverflowError, "cannot fit 'int' into an index-sized integer");
  if (count * items.length > 2 ** 27) throw $raise($error($MemoryError));
  if (count <= 0 || !items.length) return [];
  // V8 takes an array of this making to have holes, which every later access pays for.
  if (items.length === 1 && count > 2 ** 18 && count <= 2 ** 25)
    return new Array(count).fill(items[0]);
  if (count > 16) {
    const part = $repeat(items, count >> 2);
    return part.concat(part, part, part, $repeat(items, count & 3));
  }
  const result = items.slice();
  for (let i = 1; i < count; i++) for (let j = 0; j < items.length; j++) result.push(items[j]);
  return result;
}

const $beingShown = [];

// The text of a container, or `again` if it is already being shown further out.
function $showOnce(container, again, show) {
  if ($beingShown.includes(container)) return again;
  $beingShown.push(container);
  try {
    return show();
  } finally {
    $beingShown.pop();
  }
}

function $showItems(items) {
  let text = "";
  for (let i = 0; i < items.length; i++) text += (i ? ", " : "") + $py$repr(items[i]);
  return text;
}

function $list$__init__(list, iterable = undefined) {
  list.length = 0;
  return iterable === undefined ? null : $list$extend(list, iterable);
}

function $list$__repr__(list) {
  return $showOnce(list, "[...]", () => `[${$showItems(list)}]`);
}

function $list$unset$__hash__() {}

function $list$__len__(list) {
  return list.length;
}

function $list$__iter__(list) {
  return new $ListIterator(list);
}

function $list$__reversed__(list) {
  let i = list.length;
  return new $Iterator($list_reverseiterator, () =>
    i > 0 && i <= list.length ? list[--i] : void (i = 0),
  );
}

function $list$__contains__(list, value) {
  return $isIn(value, list);
}

function $list$__getitem__(list, key) {
  return key instanceof $Slice ? $pick(list, key) : list[$position(key, list.length, "list")];
}

function $list$__setitem__(list, key, value) {
  if (!(key instanceof $Slice))
    return ((list[$position(key, list.length, "list", "assignment ")] = value), null);
  if (!Array.isArray(value) && !$isIterable(value))
    $fail($TypeError, "can only assign an iterable");
  const items = value === list ? list.slice() : $items(value);
  const { 0: start, 2: step, 3: count } = $extent(key, list.length);
  if (items.length === count) for (let i = 0; i < count; i++) list[start + i * step] = items[i];
  else if (step === 1) $list$extend(list, items.concat(list.splice(start).slice(count)));
  else
    $fail(
      $ValueError,
      `attempt to assign sequence of size ${items.length} to extended slice of size ${count}`,
    );
  return null;
}

function $list$__delitem__(list, key) {
  if (!(key instanceof $Slice))
    return (list.splice($position(key, list.length, "list", "assignment "), 1), null);
  const [start, , step, count] = $extent(key, list.length);
  if (step === 1) return (list.splice(start, count), null);
  for (let i = 0; i < count; i++) list[start + i * step] = undefined;
  return $list$extend(
    list,
    list.splice(0).filter((item) => item !== undefined),
  );
}

function $list$__add__(list, other) {
  return $listIn(other) ? $joined(list, $listIn(other)) : $py$NotImplemented;
}

function $list$__iadd__(self, other) {
  $list$extend($raw(self), other);
  return self;
}

function $list$__mul__(list, times) {
  return $repeat(list, times) ?? $py$NotImplemented;
}

function $list$__rmul__(list, times) {
  return $list$__mul__(list, times);
}

function $list$__imul__(self, times) {
  const items = $repeat($raw(self), times);
  return items ? ($list$__init__($raw(self), items), self) : $py$NotImplemented;
}

function $list$__eq__(list, other) {
  return $listIn(other) ? $sameItems(list, $listIn(other)) : $py$NotImplemented;
}

function $list$append(list, value) {
  list.push(value);
  return null;
}

function $list$extend(list, iterable) {
  if (Array.isArray(iterable)) {
    for (let i = 0, size = iterable.length; i < size; i++) list.push(iterable[i]);
  } else {
    const iterator = $iter(iterable);
    for (let item; (item = iterator.$next()) !== undefined;) list.push(item);
  }
  return null;
}

function $list$insert(list, index, value) {
  const place = $edge($index(index), list.length, 0);
  let i = list.length;
  // `splice` is quick only for long moves.
  if (i - place > 48) return (list.splice(place, 0, value), null);
  for (list.push(value); i > place; i--) list[i] = list[i - 1];
  list[place] = value;
  return null;
}

function $list$pop(list, index = -1) {
  if (list.length === 0) $fail($IndexError, "pop from empty list");
  if (index === -1) return list.pop();
  return index === 0
    ? list.shift()
    : list.splice($position($index(index), list.length, "pop"), 1)[0];
}

function $list$remove(list, value) {
  const place = $indexIn(list, value, 0, Infinity);
  if (place < 0) $fail($ValueError, "list.remove(x): x not in list");
  list.splice(place, 1);
  return null;
}

function $list$index(list, value, start = 0, stop = null) /* small */ {
  const place = $indexIn(
    list,
    value,
    $edge(start, list.length, 0),
    $edge(stop, list.length, Infinity),
  );
  return place < 0 ? $fail($ValueError, `${$py$repr(value)} is not in list`) : place;
}

function $list$count(list, value) /* small */ {
  let count = 0;
  for (let i = 0; i < list.length; i++) if ($same(list[i], value)) count++;
  return count;
}

function $list$clear(list) {
  list.length = 0;
  return null;
}

function $list$copy(list) /* list */ {
  return list.slice();
}

function $list$reverse(list) {
  list.reverse();
  return null;
}

// As under CPython, the list is empty for the time being.
function $list$sort(list, /* * */ key = null, reverse = false) {
  let items = list.splice(0);
  let isModified;
  try {
    items = $sorted(items, key, reverse);
  } finally {
    isModified = list.length > 0;
    list.length = 0;
    for (let i = 0; i < items.length; i++) list.push(items[i]);
  }
  return isModified ? $fail($ValueError, "list modified during sort") : null;
}

function $tuple$__repr__(tuple) {
  return $showOnce(
    tuple,
    "(...)",
    () => `(${$showItems(tuple.$a)}${tuple.$size === 1 ? "," : ""})`,
  );
}

function $tuple$__hash__(tuple) {
  return $py$hash(tuple);
}

function $tuple$__len__(tuple) {
  return tuple.$size;
}

function $tuple$__iter__(tuple) {
  return new $ListIterator(tuple.$a);
}

function $tuple$__contains__(tuple, value) {
  return $isIn(value, tuple.$a);
}

function $tuple$__getitem__(tuple, key) {
  const items = tuple.$a;
  return key instanceof $Slice
    ? new $Tuple($pick(items, key))
    : items[$position(key, items.length, "tuple")];
}

function $tuple$__add__(tuple, other) {
  return $tupleIn(other) ? new $Tuple($joined(tuple.$a, $tupleIn(other))) : $py$NotImplemented;
}

function $tuple$__mul__(tuple, times) {
  const items = $repeat(tuple.$a, times);
  return items ? new $Tuple(items) : $py$NotImplemented;
}

function $tuple$__rmul__(tuple, times) {
  return $tuple$__mul__(tuple, times);
}

function $tuple$__eq__(tuple, other) {
  return $raw(other) instanceof $Tuple ? $sameTuples(tuple, $raw(other)) : $py$NotImplemented;
}

function $tuple$index(tuple, value, start = 0, stop = null) /* small */ {
  const items = tuple.$a;
  const place = $indexIn(
    items,
    value,
    $edge(start, items.length, 0),
    $edge(stop, items.length, Infinity),
  );
  return place < 0 ? $fail($ValueError, "tuple.index(x): x not in tuple") : place;
}

function $tuple$count(tuple, value) /* small */ {
  return $list$count(tuple.$a, value);
}

function $list$__lt__(list, other) {
  return $compareItems(list, $listIn(other), $lt);
}

function $list$__le__(list, other) {
  return $compareItems(list, $listIn(other), $le);
}

function $list$__gt__(list, other) {
  return $compareItems(list, $listIn(other), $gt);
}

function $list$__ge__(list, other) {
  return $compareItems(list, $listIn(other), $ge);
}

function $tuple$__lt__(tuple, other) {
  return $compareItems(tuple.$a, $tupleIn(other), $lt);
}

function $tuple$__le__(tuple, other) {
  return $compareItems(tuple.$a, $tupleIn(other), $le);
}

function $tuple$__gt__(tuple, other) {
  return $compareItems(tuple.$a, $tupleIn(other), $gt);
}

function $tuple$__ge__(tuple, other) {
  return $compareItems(tuple.$a, $tupleIn(other), $ge);
}
