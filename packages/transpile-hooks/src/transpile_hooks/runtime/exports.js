// What the entry module exports. The compiler writes a shape for each annotated parameter that
// needs one: a function that makes the Python value from JavaScript's.

function $exports(table) {
  const convert = ([name, value]) => [name, $toJs(value)];
  return Object.fromEntries(Object.entries(table).map(convert));
}

// `shapes` is by parameter for a function, and by method and then parameter for a class.
function $shaped(value, shapes) {
  if (typeof value === "function") value.$shapes = shapes;
  return value;
}

// An annotation is only a hint, so a value of another kind comes in as it would without one.
function $shape(fits, convert) {
  return (value) => (fits(value) ? convert(value) : $plainFromJs(value));
}

function $floatShape(value) {
  return typeof value === "number" ? $box(value) : $plainFromJs(value);
}

function $bytesShape(value) {
  return value instanceof Uint8Array ? $py$bytes([...value]) : $plainFromJs(value);
}

// The last of `shapes` serves for all further items.
function $itemsShape(make, ...shapes) {
  const fits = (value) => Object(value) === value && Symbol.iterator in value;
  return $shape(fits, (value) =>
    make([...value].map((item, i) => (shapes[i] ?? shapes.at(-1))(item))),
  );
}

function $dictShape(key, item) {
  const entries = (value) => $pairsOfJs(value).flatMap((pair) => [key(pair[0]), item(pair[1])]);
  return $shape(
    (value) => value instanceof Map || $isPlain(value),
    (value) => $dictOf(entries(value)),
  );
}

// The key of a plain object is always text.
function $numberKey(shape) {
  return (key) => shape(typeof key === "string" && key && !isNaN(key) ? Number(key) : key);
}

function $enumShape(cls) {
  return $shape(
    (value) => value !== null && value !== undefined,
    (value) => cls($plainFromJs(value)),
  );
}

// A dataclass or a named tuple, from an object with its fields or an array of them.
function $recordShape(cls) {
  return (value) => {
    const shapes = $shapesOf(cls, "__init__");
    if (Array.isArray(value)) return $callFromJs(cls, value, shapes, $plainFromJs);
    if (!$isPlain(value)) return $plainFromJs(value);
    const names = Object.keys(value).filter((name) => value[name] !== undefined);
    return $callNamed(
      cls,
      names.map((name) => (shapes[name] ?? $plainFromJs)(value[name])),
      names,
    );
  };
}

// A function of the caller's, whose result is plain data too.
function $callbackShape(result) {
  const wrap =
    (f) =>
    (...args) =>
      result(f(...args.map((arg) => $toJs(arg))));
  return $shape((value) => typeof value === "function" && !$pythonSides.has(value), wrap);
}

// Runs an entry module that calls `asyncio.run` at its top level. It is a generator: it yields
// a function that gives its exports so far, and then for each call `[result]` or a promise.
function $suspending(body) {
  return () => {
    const steps = body();
    const exports = steps.next().value;
    const proceed = (step) => {
      while (!step.done && Array.isArray(step.value)) step = steps.next(step.value[0]);
      const resume = (method) => (outcome) =>
        $guarded(() => (proceed(steps[method](outcome)), $late.publish?.(exports())))();
      if (!step.done) step.value.then(resume("next"), resume("throw"));
    };
    proceed(steps.next());
    return exports();
  };
}

// `publish` updates the exports when such a module has gone on.
const $late = { publish: null };
