// Values that cross between Python and JavaScript. Data is copied. Any other Python object shows
// as a facade, and any other JavaScript object as a `$JsValue`. Each is made once for its object.

// From an object of either language to what stands for it in the other.
const $facades = new WeakMap();

const $pythonSides = new WeakMap();

function $pair(python, foreign) {
  $facades.set(python, foreign);
  $pythonSides.set(foreign, python);
  return foreign;
}

function $toJs(value, seen = undefined) {
  if (Object(value) !== value) return value;
  if ($facades.has(value)) return $facades.get(value);
  if (typeof value === "function")
    return $pair(value, value.$mro ? $classFacade(value) : $functionFacade(value));
  const cls = value.$cls;
  if (cls === undefined && !Array.isArray(value)) return value;
  if (cls?.$dict?.has("_member_map_")) return $toJs(value._value_);
  if (cls?.$name === "coroutine") return $promiseFor(value);
  if (value.$next) return $pair(value, $generated(value));
  const data = $raw(value);
  if (Object(data) !== data || data.$f !== undefined) return data.$f ?? data;
  if (data.$s !== undefined) return Uint8Array.from(data.$s, (c) => c.charCodeAt(0));
  if (data.$has) return new Set($toJs($items(data)));
  seen ??= new Map();
  if (seen.has(value)) return seen.get(value);
  if (data.$keys) return $dictToJs(value, seen);
  const isList = Array.isArray(data) || data.$a || data.$pick || /^(range|deque)$/.test(cls.$name);
  if (!isList) return $pair(value, $objectFacade(value, Object.create($toJs(cls).prototype)));
  const items = [];
  seen.set(value, items);
  for (const item of $items(data)) items.push($toJs(item, seen));
  value._fields?.$a.forEach(
    (name, i) => name in items || Object.defineProperty(items, name, { value: items[i] }),
  );
  return items;
}

function $dictToJs(dict, seen) {
  const entries = $entries($raw(dict)).map(([key, value]) => [$toJs(key), value]);
  const made = entries.every(([key]) => typeof key === "string" || typeof key === "number")
    ? {}
    : new Map();
  seen.set(dict, made);
  for (const [key, item] of entries) {
    const value = $toJs(item, seen);
    if (made instanceof Map) made.set(key, value);
    else if (key !== "__proto__") made[key] = value;
    else
      Object.defineProperty(made, key, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
  }
  return made;
}

function $generated(iterator) {
  return (function* () {
    for (let item; (item = $forJs(() => iterator.$next())) !== undefined;) yield $toJs(item);
  })();
}

// Runs Python code for a JavaScript caller.
function $forJs(action) {
  $texts.mayBeWide = true;
  try {
    return action();
  } catch (thrown) {
    throw $errorFor(thrown);
  }
}

function $errorFor(thrown) {
  const error = $asException(thrown);
  const made = $toJsError(error);
  for (const key of $publicFields(error)) if (!(key in made)) made[key] = $toJs(error[key]);
  return made;
}

function $publicFields(o) {
  return Object.keys(o).filter((key) => /^[^$_]/.test(key) && o[key] !== undefined);
}

// `start` gives a promise of a coroutine's result. `asyncio` puts its own here.
const $coroutines = {
  async start(coroutine) {
    for (let awaited; (awaited = $resume(coroutine, null, false)) !== undefined;) await awaited;
    return coroutine.$result;
  },
};

function $promiseFor(coroutine) {
  return $coroutines.start(coroutine).then($toJs, (error) => Promise.reject($errorFor(error)));
}

// Calls `f` as JavaScript would: spare arguments are dropped, and undefined asks for a default.
// Keyword-only arguments come last, in one object. `shapes` converts arguments by name.
function $callFromJs(f, args, shapes, convert) {
  let [inner, skipped] = f.$mro ? [$lookup(f, "__init__"), 1] : [f.$func ?? f, f.$func ? 1 : 0];
  if (f.$mro && inner?.$native) inner = $lookup(f, "__new__");
  while (inner?.$$__wrapped__) inner = inner.$$__wrapped__;
  const signature = inner?.$sig
    ? $signature(inner.$sig)
    : { names: [], optional: [], count: 0, star: 0 };
  const { names, optional, count, star } = signature;
  const room = star < 0 ? count - skipped : Infinity;
  const [values, keywords] = [[], []];
  const add = (name, value, isNamed) => {
    values.push((shapes?.[name] ?? convert)(value));
    if (isNamed) keywords.push(name);
  };
  let hasGap = false;
  for (let i = 0; i < args.length && i < room; i++) {
    const place = Math.min(i + skipped, count);
    if (args[i] === undefined && place < count && optional[place]) hasGap = true;
    else add(names[place], args[i], hasGap);
  }
  if (names.length > count && $isPlain(args[room])) {
    for (const [name, value] of Object.entries(args[room]))
      if (value !== undefined) add(name, value, true);
  }
  return $callNamed(f, values, keywords);
}

function $functionFacade(f, shapes = f.$shapes) {
  const convert = shapes ? $plainFromJs : $fromJs;
  return (...args) => $forJs(() => $toJs($callFromJs(f, args, shapes, convert)));
}

// How the method `name` converts its arguments, by the annotations of the class that defines it.
function $shapesOf(cls, name) {
  return cls.$mro.find((each) => each.$shapes?.[name])?.$shapes[name] ?? {};
}

function $classFacade(cls) {
  const Facade = function (...args) {
    const made = $forJs(() => $callFromJs(cls, args, $shapesOf(cls, "__init__"), $plainFromJs));
    const isDerived = new.target && new.target.prototype !== Facade.prototype;
    return isDerived ? $pair(made, $objectFacade(made, this)) : $toJs(made);
  };
  const base = cls.$bases[0];
  if (base?.$isUsers) Object.setPrototypeOf(Facade.prototype, $toJs(base).prototype);
  Object.defineProperty(Facade, "name", { value: cls.$name });
  if (cls.$mro.includes($BaseException)) {
    Object.defineProperty(Facade, Symbol.hasInstance, {
      value: (error) => $isA(error?.$python, cls),
    });
  }
  return (Facade.prototype.constructor = $objectFacade(cls, Facade));
}

// Reads and writes go to the Python object, unless a JavaScript subclass has the property.
function $objectFacade(o, target) {
  const cls = o.$mro ? o : o.$cls;
  const methods = new Map();
  const protocols = {
    toJSON: /^(datetime|decimal|fractions)$/.test(cls.$module) ? () => $toStr(o) : undefined,
    toString: () => $forJs(() => $toStr(o)),
    [Symbol.for("nodejs.util.inspect.custom")]: () => $forJs(() => $py$repr(o)),
    [Symbol.iterator]: $special(o, "__iter__") && (() => $generated($forJs(() => $iter(o)))),
  };
  for (const key of Reflect.ownKeys(protocols))
    Object.defineProperty(target, key, { value: protocols[key], configurable: true });
  const read = (key) => {
    if (key in target || typeof key !== "string") return target[key];
    const value = $forJs(() => $findAttr(o, key));
    if (typeof value !== "function" || !(value.$func || o === cls) || value.$mro)
      return $toJs(value);
    if (!methods.has(key)) methods.set(key, $functionFacade(value, $shapesOf(cls, key)));
    return methods.get(key);
  };
  const isField = (key) => o !== cls && $publicFields(o).includes(key);
  return new Proxy(target, {
    get: (_, key, receiver) => (key in target ? Reflect.get(target, key, receiver) : read(key)),
    has: (_, key) => read(key) !== undefined,
    set: (_, key, value) =>
      !$forJs(() => $py$setattr(o, key, ($shapesOf(cls, "__init__")[key] ?? $plainFromJs)(value))),
    ownKeys: () => (o === cls ? Reflect.ownKeys(target) : $publicFields(o)),
    getOwnPropertyDescriptor: (_, key) =>
      isField(key)
        ? { value: read(key), writable: true, enumerable: true, configurable: true }
        : Reflect.getOwnPropertyDescriptor(target, key),
  });
}

function $isPlain(value) {
  return Object(value) === value && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

// `self` is what a function was read from.
function $fromJs(value, self = undefined) {
  if (typeof value === "number") return Number.isSafeInteger(value) ? value + 0 : $box(value);
  if (typeof value === "bigint") return $normal(value);
  if (Array.isArray(value)) return Array.from(value, (item) => $fromJs(item));
  if (Object(value) !== value && typeof value !== "symbol") return value ?? null;
  const known = $pythonSides.get(value);
  return known && !(self && known.$js && typeof value === "function")
    ? known
    : $wrapJs(value, self);
}

// Also makes dicts of plain objects and Maps.
function $plainFromJs(value, seen = undefined) {
  if (Object(value) !== value) return $fromJs(value);
  const isList = Array.isArray(value);
  const isFacade = $pythonSides.has(value) && !$pythonSides.get(value).$js;
  if (isFacade || !(isList || value instanceof Map || $isPlain(value))) return $fromJs(value);
  seen ??= new Map();
  if (seen.has(value)) return seen.get(value);
  const made = isList ? [] : new $Dict([], []);
  seen.set(value, made);
  if (isList) for (const item of value) made.push($plainFromJs(item, seen));
  else
    for (const [key, item] of $pairsOfJs(value))
      $dictSet(made, $fromJs(key), $plainFromJs(item, seen));
  return made;
}

function $pairsOfJs(value) {
  return value instanceof Map ? [...value] : Object.entries(value);
}
