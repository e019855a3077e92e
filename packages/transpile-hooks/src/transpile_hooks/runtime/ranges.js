// Ranges as values. A `for` loop over `range(...)` makes none.

class $Range {
  constructor(start, stop, step) {
    this.$start = start;
    this.$stop = stop;
    this.$step = step;
    const count = $intSub(0, $intFloorDiv($intSub(start, stop), step));
    this.$count = count > 0 ? count : 0;
  }
  get $cls() {
    return $range;
  }
}

const $range = $builtinType("range", $Range);

const $range_iterator = $builtinType("range_iterator", $RangeIterator, $iterator);

function $rangeStep(step) {
  return $index(step) || $fail($ValueError, "range() arg 3 must not be zero");
}

function $py$range(first, stop = undefined, step = 1) {
  if (stop === undefined) return new $Range(0, $index(first), 1);
  return new $Range($index(first), $index(stop), $rangeStep(step));
}

function $rangeAt(range, index) {
  return $intAdd(range.$start, $intMul(range.$step, index));
}

class $RangeIterator {
  constructor(start, step, count) {
    this.$value = start;
    this.$step = step;
    this.$left = count;
  }
  get $cls() {
    return $range_iterator;
  }
  $next() {
    if (this.$left <= 0) return undefined;
    const value = this.$value;
    this.$left--;
    this.$value = $intAdd(value, this.$step);
    return value;
  }
}

function $range$__iter__(range) {
  return new $RangeIterator(range.$start, range.$step, Number(range.$count));
}

function $range$__reversed__(range) {
  const [last, beyond] = [$rangeAt(range, $intSub(range.$count, 1)), $rangeAt(range, -1)];
  return $range$__iter__(new $Range(last, beyond, $intSub(0, range.$step)));
}

function $range$__len__(range) {
  return range.$count;
}

function $range$__bool__(range) {
  return range.$count > 0;
}

function $range$__getitem__(range, key) {
  if (key instanceof $Slice) {
    const [start, stop, step] = $extent(key, Number(range.$count)).map($truncate);
    return new $Range($rangeAt(range, start), $rangeAt(range, stop), $intMul(range.$step, step));
  }
  const given = $asIndex(key) ?? $position(key, 0, "range");
  const index = given < 0 ? $intAdd(given, range.$count) : given;
  return index >= 0 && index < range.$count
    ? $rangeAt(range, index)
    : $fail($IndexError, "range object index out of range");
}

function $placeInRange(range, value) {
  if ($intIn(value) === undefined) return $indexIn($items(range), value, 0, Infinity);
  const [index, rest] = $py$divmod($intSub($intIn(value), range.$start), range.$step).$a;
  return rest === 0 && index < range.$count ? index : -1;
}

function $range$__contains__(range, value) {
  return $placeInRange(range, value) >= 0;
}

function $range$index(range, value) {
  const place = $placeInRange(range, value);
  return place < 0 ? $fail($ValueError, `${$py$repr(value)} is not in range`) : place;
}

function $range$count(range, value) {
  return Number($placeInRange(range, value) >= 0);
}

// What two ranges with the same items share.
function $rangeKey(range) {
  return new $Tuple([
    range.$count,
    range.$count ? range.$start : null,
    range.$count > 1 ? range.$step : null,
  ]);
}

function $range$__eq__(range, other) {
  return other instanceof $Range ? $same($rangeKey(range), $rangeKey(other)) : $py$NotImplemented;
}

function $range$__hash__(range) {
  return $py$hash($rangeKey(range));
}

function $range$__repr__(range) {
  return `range(${range.$start}, ${range.$stop}${range.$step === 1 ? "" : ", " + range.$step})`;
}

function $range$get$start(range) {
  return range.$start;
}

function $range$get$stop(range) {
  return range.$stop;
}

function $range$get$step(range) {
  return range.$step;
}
