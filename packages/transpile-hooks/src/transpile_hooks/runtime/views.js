// Iterating over dicts, and their views.

// Gives the keys, and leaves each one's value in `$value`.
class $DictIterator {
  constructor(d) {
    this.$d = d;
    this.$i = d.$first;
    this.$expected = this.$left = d.$size;
    this.$value = null;
  }
  get $cls() {
    return $dict_keyiterator;
  }
  $next() {
    const d = this.$d;
    if (d === null) return undefined;
    if (d.$size !== this.$expected)
      $fail($RuntimeError, "dictionary changed size during iteration");
    const keys = d.$keys;
    for (let i = this.$i; i < keys.length; i++) {
      if (keys[i] === undefined) continue;
      if (this.$left-- === 0) $fail($RuntimeError, "dictionary keys changed during iteration");
      this.$i = i + 1;
      this.$value = d.$values[i];
      return keys[i];
    }
    this.$d = null;
  }
}

const $dict_keyiterator = $builtinType("dict_keyiterator", $DictIterator, $iterator);
const $dict_valueiterator = $iteratorType("dict_valueiterator");
const $dict_itemiterator = $iteratorType("dict_itemiterator");

// For `for key, value in o.items()`.
function $pairs(o) {
  if (o instanceof $Dict) return new $DictIterator(o);
  if (o?.$readsDict && o.items === $dict.prototype.items) return new $DictIterator(o.$v);
  const items = $fn($getattr(o, "items"))();
  if (items?.$cls === $dict_items) return new $DictIterator(items.$d);
  const iterator = $iter(items);
  return {
    $value: null,
    $next() {
      const item = iterator.$next();
      if (item === undefined) return item;
      const pair = $unpack(item, 2);
      this.$value = pair.$y;
      return pair.$x;
    },
  };
}

function $dict$__iter__(d) {
  return new $DictIterator(d);
}

function $dict$__reversed__(d) {
  return $backwards(d, (key) => key);
}

function $backwards(d, pick) {
  const size = d.$size;
  let i = d.$keys.length;
  return new $Iterator($dict_keyiterator, () => {
    if (i > 0 && d.$size !== size) $fail($RuntimeError, "dictionary changed size during iteration");
    while (i-- > 0) if (d.$keys[i] !== undefined) return pick(d.$keys[i], d.$values[i]);
  });
}

// The first two lend their methods to the views that follow.
const $dictView = $builtinType("dict_view");
const $setLikeView = $builtinType("dict_view");
const $dict_keys = $builtinType("dict_keys", undefined, $dictView, $setLikeView);
const $dict_items = $builtinType("dict_items", undefined, $dictView, $setLikeView);
const $dict_values = $builtinType("dict_values", undefined, $dictView);

function $viewOf(cls, d, pick) {
  const view = new cls.$Instance();
  view.$d = d;
  view.$pick = pick;
  return view;
}

function $dict$keys(d) {
  return $viewOf($dict_keys, d, (key) => key);
}

function $dict$values(d) {
  return $viewOf($dict_values, d, (_, value) => value);
}

function $dict$items(d) {
  return $viewOf($dict_items, d, (key, value) => $tuple2(key, value));
}

function $dict_keys$__iter__(view) {
  return new $DictIterator(view.$d);
}

function $dict_values$__iter__(view) {
  const keys = new $DictIterator(view.$d);
  return new $Iterator($dict_valueiterator, () =>
    keys.$next() === undefined ? undefined : keys.$value,
  );
}

function $dict_items$__iter__(view) {
  const keys = new $DictIterator(view.$d);
  return new $Iterator($dict_itemiterator, () => {
    const key = keys.$next();
    return key === undefined ? key : $tuple2(key, keys.$value);
  });
}

function $dict_keys$__contains__(view, key) {
  return $find(view.$d, key) >= 0;
}

function $dict_items$__contains__(view, item) {
  return $tupleIn(item)?.length === 2 && $hasEntry(view.$d, ...$tupleIn(item));
}

function $dictView$__len__(view) {
  return view.$d.$size;
}

function $dictView$__reversed__(view) {
  return $backwards(view.$d, view.$pick);
}

function $dictView$__repr__(view) {
  return `${view.$prefix ?? ""}${$typeName(view)}(${$py$repr($items(view))})`;
}

function $isSetLike(o) {
  return $raw(o)?.$has !== undefined || (o?.$pick !== undefined && o.$cls.$name !== "dict_values");
}

function $compareView(view, other, isWithin, test) {
  if (!$isSetLike(other)) return $py$NotImplemented;
  const [inner, outer] = isWithin ? [view, other] : [other, view];
  return test($py$len(inner), $py$len(outer)) && $items(inner).every((item) => $isIn(item, outer));
}

function $setLikeView$isdisjoint(view, other) {
  return !$items(other).some((item) => $isIn(item, view));
}

function $setLikeView$unset$__hash__() {}

function $setLikeView$__eq__(view, other) {
  return $compareView(view, other, true, (a, b) => a === b);
}

function $setLikeView$__lt__(view, other) {
  return $compareView(view, other, true, (a, b) => a < b);
}

function $setLikeView$__le__(view, other) {
  return $compareView(view, other, true, (a, b) => a <= b);
}

function $setLikeView$__gt__(view, other) {
  return $compareView(view, other, false, (a, b) => a < b);
}

function $setLikeView$__ge__(view, other) {
  return $compareView(view, other, false, (a, b) => a <= b);
}

function $setLikeView$__and__(view, other) {
  return $frozenset$intersection($py$set(view), [other]);
}

function $setLikeView$__rand__(view, other) {
  return $frozenset$intersection($py$set(other), [view]);
}

function $setLikeView$__or__(view, other) {
  return $frozenset$union($py$set(view), [other]);
}

function $setLikeView$__ror__(view, other) {
  return $frozenset$union($py$set(other), [view]);
}

function $setLikeView$__sub__(view, other) {
  return $frozenset$difference($py$set(view), [other]);
}

function $setLikeView$__rsub__(view, other) {
  return $frozenset$difference($py$set(other), [view]);
}

function $setLikeView$__xor__(view, other) {
  return $frozenset$symmetric_difference($py$set(other), view);
}
