// The storage of a `deque`: `$size` items from `$head` on, in a ring whose length is a power of two.

function $clearRing(q) {
  q.$ring = [null, null, null, null, null, null, null, null];
  q.$head = q.$size = 0;
  q.$changes = (q.$changes ?? 0) + 1;
}

function $ringItems(q) /* list */ {
  const end = q.$head + q.$size;
  return q.$ring.slice(q.$head, end).concat(q.$ring.slice(0, Math.max(end - q.$ring.length, 0)));
}

function $ringPush(q, item, isLeft) {
  if (q.$size === q.$ring.length) {
    const items = $ringItems(q);
    q.$ring = items.concat(Array(items.length).fill(null));
    q.$head = 0;
  }
  const mask = q.$ring.length - 1;
  q.$ring[isLeft ? (q.$head = (q.$head - 1) & mask) : (q.$head + q.$size) & mask] = item;
  q.$size++;
  q.$changes++;
  if (q.maxlen !== null && q.$size > q.maxlen) $ringPop(q, !isLeft);
}

function $ringPop(q, isLeft) {
  if (q.$size === 0) $fail($IndexError, "pop from an empty deque");
  const mask = q.$ring.length - 1;
  const place = isLeft ? q.$head : (q.$head + q.$size - 1) & mask;
  const item = q.$ring[place];
  q.$ring[place] = null;
  if (isLeft) q.$head = (place + 1) & mask;
  q.$size--;
  q.$changes++;
  return item;
}

function $ringPlace(q, key) /* small */ {
  const index =
    $asIndex(key) ?? $fail($TypeError, `sequence index must be integer, not '${$typeName(key)}'`);
  if (index < -q.$size || index >= q.$size) $fail($IndexError, "deque index out of range");
  return (q.$head + (index < 0 ? index + q.$size : index)) & (q.$ring.length - 1);
}

const $deque_iterator = $iteratorType("_deque_iterator");

function $ringIterator(q, step) {
  const changes = q.$changes;
  let left = q.$size;
  let place = step > 0 ? q.$head - 1 : q.$head + left;
  return new $Iterator($deque_iterator, () => {
    if (left >= 0 && changes !== q.$changes) $fail($RuntimeError, "deque mutated during iteration");
    return left-- > 0 ? q.$ring[(place += step) & (q.$ring.length - 1)] : undefined;
  });
}
