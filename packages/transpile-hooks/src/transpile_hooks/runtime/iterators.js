// Iteration. Inside the runtime, an iterator's `$next()` gives an item, or undefined at the end.

// Lends `__iter__` and `__next__` to every builtin iterator's type.
const $iterator = $builtinType("iterator");

function $iteratorType(name) {
  return $builtinType(name, undefined, $iterator);
}

function $iterator$__iter__(self) {
  return self;
}

function $iterator$__next__(iterator) {
  const item = iterator.$next();
  return item !== undefined ? item : $stop(iterator.$takeResult?.() ?? null);
}

function $stop(value) {
  throw $raise(value === null ? $error($StopIteration) : $error($StopIteration, value));
}

class $Iterator {
  constructor(cls, next) {
    this.$cls = cls;
    this.$next = next;
  }
}

class $ListIterator {
  constructor(items) {
    this.$items = items;
    this.$i = 0;
  }
  get $cls() {
    return $list_iterator;
  }
  $next() {
    if (this.$i < this.$items.length) return this.$items[this.$i++];
    // It stays at its end even if the list grows.
    this.$i = 0x3fffffff;
  }
}

const $list_iterator = $builtinType("list_iterator", $ListIterator, $iterator);
const $list_reverseiterator = $iteratorType("list_reverseiterator");
const $callable_iterator = $iteratorType("callable_iterator");
const $enumerate = $iteratorType("enumerate");
const $filter = $iteratorType("filter");
const $map = $iteratorType("map");
const $reversed = $iteratorType("reversed");
const $zip = $iteratorType("zip");

function $iter(o) {
  return Array.isArray(o) ? new $ListIterator(o) : $otherIter(o);
}

function $arrayOrIter(o) {
  return Array.isArray(o) ? o : o instanceof $Tuple ? o.$a : $otherIter(o);
}

function $otherIter(o) {
  if (typeof o === "string") return new $StrIterator(o);
  if (o instanceof $Tuple) return new $ListIterator(o.$a);
  if (o instanceof $Dict) return new $DictIterator(o);
  return o?.$next !== undefined ? o : $stepper($py$iter(o));
}

// Something with `$next`, for any Python iterator.
function $stepper(iterator) {
  if (iterator?.$next !== undefined) return iterator;
  const next =
    $special(iterator, "__next__") ??
    $fail($TypeError, `'${$typeName(iterator)}' object is not an iterator`);
  const step = () => next.call(iterator);
  return new $Iterator($iterator, () => $unless($StopIteration, step));
}

function $isSequence(o) {
  return Array.isArray(o) || o instanceof $Tuple || typeof o === "string";
}

function $isIterable(o) {
  if ($isSequence(o)) return true;
  const method = $special(o, "__iter__");
  return method === undefined ? $special(o, "__getitem__") !== undefined : method !== null;
}

function $py$iter(o, sentinel = undefined) {
  if (sentinel !== undefined) return $untilSentinel($fn(o), sentinel);
  const method = $special(o, "__iter__");
  if (method) {
    const iterator = method.call(o);
    if (iterator?.$next !== undefined || $special(iterator, "__next__")) return iterator;
    $fail($TypeError, `iter() returned non-iterator of type '${$typeName(iterator)}'`);
  }
  if (!$isIterable(o)) $fail($TypeError, `'${$typeName(o)}' object is not iterable`);
  let i = 0;
  return $fused($iterator, () =>
    $unless($StopIteration, () => $unless($IndexError, () => $item(o, i++))),
  );
}

// An iterator that stays at its end.
function $fused(cls, next) {
  let item = null;
  return new $Iterator(cls, () => (item === undefined ? item : (item = next())));
}

function $untilSentinel(f, sentinel) {
  return $fused($callable_iterator, () => {
    const item = $unless($StopIteration, f);
    return item === undefined || $same(item, sentinel) ? undefined : item;
  });
}

function $py$next(iterator, default_ = undefined) {
  if (default_ === undefined && iterator?.$next === undefined) {
    return ($special(iterator, "__next__") ?? $stepper(iterator)).call(iterator);
  }
  if (default_ === undefined) return $iterator$__next__(iterator);
  const item = $stepper(iterator).$next();
  return item === undefined ? default_ : item;
}

// An array of the items, which must not be changed: it may be the list or tuple itself.
function $items(o) {
  if (Array.isArray(o)) return o;
  if (o instanceof $Tuple) return o.$a;
  if (typeof o === "string") return $isFlat(o) ? o.split("") : [...o];
  if (o?.$listed !== undefined) return o.$listed();
  const items = [];
  const iterator = $otherIter(o);
  for (let item; (item = iterator.$next()) !== undefined;) items.push(item);
  return items;
}

function $py$enumerate(iterable, start = 0) {
  const iterator = $iter(iterable);
  let count = $intSub($index(start), 1);
  return new $Iterator($enumerate, () => {
    const item = iterator.$next();
    return item === undefined ? item : $tuple2((count = $intAdd(count, 1)), item);
  });
}

// The next item of each iterator, or as many as came before one ended.
function $nextOfEach(iterators) {
  if (iterators.length === 2) {
    const first = iterators[0].$next();
    const second = first === undefined ? first : iterators[1].$next();
    return second !== undefined ? [first, second] : first !== undefined ? [first] : [];
  }
  const items = [];
  for (let i = 0, item; i < iterators.length && (item = iterators[i].$next()) !== undefined; i++)
    items.push(item);
  return items;
}

function $py$zip(args, strict = false) {
  const iterators = args.map((each) => $iter(each));
  return new $Iterator($zip, () => {
    const items = $nextOfEach(iterators);
    if (items.length === iterators.length) return items.length ? new $Tuple(items) : undefined;
    if (!$truth(strict)) return undefined;
    const odd = items.length || iterators.findIndex((each, i) => i && each.$next() !== undefined);
    const others = odd === 1 ? "argument 1" : `arguments 1-${odd}`;
    if (odd > 0)
      $fail(
        $ValueError,
        `zip() argument ${odd + 1} is ${items.length ? "shorter" : "longer"} than ${others}`,
      );
  });
}

function $py$map(func, iterable, args) {
  const first = $iter(iterable);
  const iterators = [first, ...args.map((each) => $iter(each))];
  const several = () => {
    const items = $nextOfEach(iterators);
    return items.length < iterators.length ? undefined : $fn(func)(...items);
  };
  const single = () => {
    const item = first.$next();
    return item === undefined ? item : $fn(func)(item);
  };
  const step = args.length ? several : single;
  // A StopIteration from the function ends the iteration, as in `map(next, iterators)`.
  return new $Iterator($map, () => {
    try {
      return step();
    } catch (thrown) {
      if (!thrown?.$cls?.$mro.includes($StopIteration)) throw thrown;
    }
  });
}

function $py$filter(func, iterable) {
  const iterator = $iter(iterable);
  return new $Iterator($filter, () => {
    for (let item; (item = iterator.$next()) !== undefined;) {
      if ($truth(func === null ? item : $fn(func)(item))) return item;
    }
  });
}

function $py$reversed(sequence) {
  const method = $special(sequence, "__reversed__");
  if (method) return method.call(sequence);
  if (method === null || !$special(sequence, "__getitem__")) {
    $fail($TypeError, `'${$typeName(sequence)}' object is not reversible`);
  }
  let i = $py$len(sequence);
  return new $Iterator($reversed, () => (i > 0 ? $item(sequence, --i) : undefined));
}

function $py$sum(iterable, start = 0) {
  if (typeof start === "string")
    $fail($TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
  let total = start;
  if (Array.isArray(iterable)) {
    for (let i = 0; i < iterable.length; i++) total = $opAdd(total, iterable[i]);
    return total;
  }
  const iterator = $iter(iterable);
  for (let item; (item = iterator.$next()) !== undefined;) total = $opAdd(total, item);
  return total;
}

function $hasItemThatIs(iterable, wanted) {
  const iterator = $iter(iterable);
  for (let item; (item = iterator.$next()) !== undefined;) if ($truth(item) === wanted) return true;
  return false;
}

function $py$any(iterable) /* bool */ {
  return $hasItemThatIs(iterable, true);
}

function $py$all(iterable) /* bool */ {
  return !$hasItemThatIs(iterable, false);
}
