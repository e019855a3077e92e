// Sorting. V8's own sort pays for a call on every comparison, so this is a merge sort of ours,
// over the positions of the keys, with the cheapest comparison that suits them all.

function $py$sorted(iterable, /* * */ key = null, reverse = false) /* list */ {
  return $sorted($py$list(iterable), key, reverse);
}

// May reorder `items`.
function $sorted(items, key, reverse) {
  const keyOf = key === null ? null : $fn(key);
  const keys = keyOf === null ? items : items.map((item) => keyOf(item));
  const isReversed = $truth(reverse);
  if (
    keyOf === null &&
    items.length > 32 &&
    items.every((item) => typeof item === "number" && item === item)
  ) {
    const isNarrow = items.every((item) => (item | 0) === item);
    const numbers = (isNarrow ? new Int32Array(items) : new Float64Array(items)).sort();
    for (let i = 0; i < items.length; i++) items[i] = numbers[i];
    return isReversed ? items.reverse() : items;
  }
  // Reversing before and after keeps equal items in their order.
  const last = keys.length - 1;
  const order = $mergeSort(
    keys.map((_, i) => (isReversed ? last - i : i)),
    $comparerFor(keys),
  );
  return order.map((_, i) => items[order[isReversed ? last - i : i]]);
}

// A function that tells whether the key at one position is less than that at another.
function $comparerFor(keys) {
  const isNumber = (key) => typeof key === "number" || key instanceof $Float;
  if (keys.length > 16 && keys.every(isNumber)) {
    const numbers = new Float64Array(keys);
    return (i, j) => numbers[i] < numbers[j];
  }
  if (keys.length > 16 && keys.every((key) => typeof key === "string" && $isFlat(key))) {
    return (i, j) => keys[i] < keys[j];
  }
  return (i, j) => $ltTest(keys[i], keys[j]);
}

function $mergeSort(order, isLess) {
  const size = order.length;
  const run = 6;
  for (let start = 0; start < size; start += run) {
    for (let i = start + 1; i < start + run && i < size; i++) {
      const moving = order[i];
      let j = i;
      for (; j > start && isLess(moving, order[j - 1]); j--) order[j] = order[j - 1];
      order[j] = moving;
    }
  }
  let spare = size > run ? order.slice() : order;
  for (let width = run; width < size; width *= 2) {
    for (let start = 0; start < size; start += 2 * width) {
      const middle = Math.min(start + width, size);
      const end = Math.min(middle + width, size);
      let left = start;
      let right = middle;
      let out = start;
      if (middle < end && isLess(order[middle], order[middle - 1])) {
        while (left < middle && right < end) {
          spare[out++] = isLess(order[right], order[left]) ? order[right++] : order[left++];
        }
      }
      while (left < middle) spare[out++] = order[left++];
      while (right < end) spare[out++] = order[right++];
    }
    [order, spare] = [spare, order];
  }
  return order;
}

function $lesser(a, b) {
  return $ltTest(b, a) ? b : a;
}

function $greater(a, b) {
  return $gtTest(b, a) ? b : a;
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
  const iterator = $iter(args.length > 1 ? args : args[0]);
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
