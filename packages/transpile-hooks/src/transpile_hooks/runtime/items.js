// Indexing, slicing, length and membership, on values of unknown type.

function $item(o, key) {
  if (Array.isArray(o) && typeof key === "number" && key >= 0) {
    const value = o[key];
    if (value !== undefined) return value;
  }
  return typeof o === "string" ? $strItem(o, key) : $otherItem(o, key);
}

function $otherItem(o, key) {
  if (typeof o === "string") return $strItem(o, key);
  if (o instanceof $Dict) return $dictItem(o, key);
  if (!Array.isArray(o) && o?.$readsDict) {
    const place = $find(o.$v, key);
    if (place >= 0) return o.$v.$values[place];
    if (o.__missing__) return o.__missing__(key);
  } else if (Number.isInteger(key)) {
    const value = $itemAt(o, key);
    if (value !== undefined) return value;
  }
  const method = $special(o, "__getitem__");
  if (method) return method.call(o, key);
  return $isClass(o)
    ? $subscriptClass(o, key)
    : $fail($TypeError, `'${$typeName(o)}' object is not subscriptable`);
}

// An item of a list, a tuple, a bytearray or a named tuple. Otherwise undefined.
function $itemAt(o, index) {
  if (Array.isArray(o)) return o[index < 0 ? index + o.length : index];
  const tuple = o instanceof $Tuple ? o : o?.$readsTuple ? o.$v : null;
  if (tuple !== null) return $tupleAt(tuple, index < 0 ? index + tuple.$size : index);
  return o?.$cls?.$isUsers || !Array.isArray(o?.$codes) ? undefined : o.$codes.at(index);
}

// For a key that is a str literal. Comparing only literals, V8 compares addresses.
function $namedItem(o, key) {
  if (o instanceof $Dict && o.$names === null) {
    const keys = o.$keys;
    for (let i = 0; i < keys.length && i < 8; i++) if (keys[i] === key) return o.$values[i];
  }
  return $otherItem(o, key);
}

// For a key that is a small int literal, as often indexes a tuple.
function $nthItem(o, key) {
  if (o instanceof $Tuple && key < o.$size) return $tupleAt(o, key);
  return Array.isArray(o) && key < o.length ? o[key] : $otherItem(o, key);
}

function $listItem(list, key) {
  const value = typeof key === "number" && key >= 0 ? list[key] : undefined;
  return value !== undefined ? value : $otherItem(list, key);
}

function $setItem(o, key, value) {
  if (Array.isArray(o) && Number.isInteger(key) && key >= 0 && key < o.length) o[key] = value;
  else $setOtherItem(o, key, value);
}

function $setListItem(list, key, value) {
  if (Number.isInteger(key) && key >= 0 && key < list.length) list[key] = value;
  else $list$__setitem__(list, key, value);
}

function $setOtherItem(o, key, value) {
  if (o instanceof $Dict) return $dictSet(o, key, value);
  if (o?.$writesDict) return $dictSet(o.$v, key, value);
  if (Array.isArray(o)) return $list$__setitem__(o, key, value);
  if (o?.$putByte?.(key, value)) return;
  const method = $special(o, "__setitem__");
  if (!method) $fail($TypeError, `'${$typeName(o)}' object does not support item assignment`);
  method.call(o, key, value);
}

function $deleteItem(o, key) {
  if (o instanceof $Dict) return $dict$pop(o, key);
  const method = $special(o, "__delitem__");
  if (!method) $fail($TypeError, `'${$typeName(o)}' object doesn't support item deletion`);
  method.call(o, key);
}

function $py$len(o) /* small */ {
  return Array.isArray(o) ? o.length : typeof o === "string" ? $strLength(o) : $otherLength(o);
}

function $otherLength(o) {
  if (o?.$size !== undefined) return o.$size;
  const method =
    $special(o, "__len__") ?? $fail($TypeError, `object of type '${$typeName(o)}' has no len()`);
  const size = $index(method.call(o));
  if (size > 2 ** 50) $fail($OverflowError, "cannot fit 'int' into an index-sized integer");
  return size < 0 ? $fail($ValueError, "__len__() should return >= 0") : size;
}

function $isIn(item, o) /* bool */ {
  if (typeof o === "string" && typeof item === "string") return o.includes(item);
  if (o instanceof $Dict) return $find(o, item) >= 0;
  if (Array.isArray(o)) return $indexIn(o, item, 0, o.length) >= 0;
  return o?.$has !== undefined ? o.$has(item) : $isInOther(item, o);
}

function $isInOther(item, o) {
  if (o?.$readsDict) return $find(o.$v, item) >= 0;
  if (o instanceof $Tuple) return $indexIn(o.$a, item, 0, o.$size) >= 0;
  const method = $special(o, "__contains__");
  if (method) return $truth(method.call(o, item));
  if (!$isIterable(o)) $fail($TypeError, `argument of type '${$typeName(o)}' is not iterable`);
  const iterator = $iter(o);
  for (let each; (each = iterator.$next()) !== undefined;) if ($same(each, item)) return true;
  return false;
}

// A valid position in a sequence, for an index that may count from the end.
function $position(key, length, type, action = "") {
  let index = $asIndex(key);
  if (index === undefined) {
    const given = $typeName(key);
    const rule = type === "string" ? `, not '${given}'` : ` or slices, not ${given}`;
    $fail($TypeError, `${type || "byte"} indices must be integers${rule}`);
  }
  if (typeof index === "bigint") $fail($IndexError, "cannot fit 'int' into an index-sized integer");
  if (index < 0) index += length;
  return index >= 0 && index < length
    ? index
    : $fail($IndexError, `${type} ${action}index out of range`.trim());
}

class $Slice {
  constructor(start, stop, step) {
    this.$start = start;
    this.$stop = stop;
    this.$step = step;
  }
  get $cls() {
    return $slice;
  }
}

const $slice = $builtinType("slice", $Slice);

function $py$slice(first, stop = undefined, step = null) {
  return stop === undefined ? new $Slice(null, first, null) : new $Slice(first, stop, step);
}

function $sliceIndex(x) {
  if (Number.isInteger(x)) return x;
  return Number(
    $asIndex(x) ??
      $fail($TypeError, "slice indices must be integers or None or have an __index__ method"),
  );
}

// One end of a slice with a positive step.
function $edge(x, length, otherwise) {
  if (x === null) return otherwise;
  const index = Number.isInteger(x) ? x : $sliceIndex(x);
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

// The start, stop, step and count of a slice of a sequence.
function $extent(slice, length) {
  const step = slice.$step === null ? 1 : $sliceIndex(slice.$step);
  if (step === 0) $fail($ValueError, "slice step cannot be zero");
  const start =
    step > 0 ? $edge(slice.$start, length, 0) : $backEdge(slice.$start, length, length - 1);
  const stop = step > 0 ? $edge(slice.$stop, length, length) : $backEdge(slice.$stop, length, -1);
  return [start, stop, step, Math.max(Math.ceil((stop - start) / step), 0) + 0];
}

function $backEdge(x, length, otherwise) {
  if (x === null) return otherwise;
  const index = $sliceIndex(x);
  return index < 0 ? Math.max(index + length, -1) : Math.min(index, length - 1);
}

function $pick(items, slice) {
  const { 0: start, 2: step, 3: count } = $extent(slice, items.length);
  const picked = [];
  for (let i = 0; i < count; i++) picked.push(items[start + i * step]);
  return picked;
}

function $getSlice(o, start, stop, step) {
  if (step === null && (Array.isArray(o) || (typeof o === "string" && $isFlat(o)))) {
    return o.slice($edge(start, o.length, 0), $edge(stop, o.length, o.length));
  }
  if (o instanceof $Tuple) return new $Tuple($getSlice(o.$a, start, stop, step));
  const slice = new $Slice(start, stop, step);
  if (Array.isArray(o)) return $pick(o, slice);
  return typeof o === "string" ? $str$__getitem__(o, slice) : $otherItem(o, slice);
}

function $sliceParts(slice) {
  return [slice.$start, slice.$stop, slice.$step];
}

function $slice$get$start(slice) {
  return slice.$start;
}

function $slice$get$stop(slice) {
  return slice.$stop;
}

function $slice$get$step(slice) {
  return slice.$step;
}

function $slice$indices(slice, length) {
  if ($size(length) < 0) $fail($ValueError, "length should not be negative");
  return new $Tuple($extent(slice, $size(length)).slice(0, 3));
}

function $slice$__repr__(slice) {
  return "slice" + $py$repr(new $Tuple($sliceParts(slice)));
}

function $slice$__eq__(slice, other) {
  return other instanceof $Slice && $sameItems($sliceParts(slice), $sliceParts(other));
}

function $slice$unset$__hash__() {}
