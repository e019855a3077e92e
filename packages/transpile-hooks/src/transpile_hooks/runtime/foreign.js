// JavaScript's objects and functions as Python sees them. `$js` is the object itself.

const $JsValue = $builtinType("JsObject");

function $wrapJs(value, self) {
  const isFunction = typeof value === "function";
  const made = isFunction ? (...args) => $callJs(value, self, args) : {};
  Object.setPrototypeOf(made, $JsValue.prototype).$js = value;
  if (typeof value === "symbol" || (isFunction && self)) $facades.set(made, value);
  else $pair(made, value);
  return made;
}

// A class, or a constructor that is built in, needs `new`. It shows by its fixed prototype.
function $callJs(f, self, args) {
  const isClass = Object.getOwnPropertyDescriptor(f, "prototype")?.writable === false;
  const given = args.map((arg) => $toJs(arg));
  const converts = [Number, String, Boolean, Symbol, BigInt].includes(f);
  return $fromJs(isClass && !converts ? new f(...given) : f.apply(self, given));
}

function $jsGlobal(name) {
  return name in globalThis
    ? $fromJs(globalThis[name], globalThis)
    : $fail($AttributeError, `JavaScript has no global '${name}'`);
}

// Node shows what a CommonJS package exports as its `default`, and only some of that by name.
function $jsModule(namespace) {
  const main = namespace.default;
  const isWhole =
    Object(main) === main &&
    Object.keys(namespace).every((key) => key in main || /^(default|module\.exports)$/.test(key));
  return $fromJs(isWhole ? main : namespace);
}

function $toPython(value) {
  return $plainFromJs($toJs(value));
}

function $JsValue$__getattr__(self, name) {
  const o = self.$js;
  // A trailing underscore reaches a name that is a keyword in Python.
  const key = name in o ? name : name.replace(/(?<=[a-z])_$/, "");
  if (key in o) return $fromJs(o[key], o);
  if (name === "new") return $wrapJs((...args) => new o(...args));
  return name === "keys" ? () => Object.keys(o) : $noAttribute(self, name);
}

function $JsValue$__setattr__(self, name, value) {
  self.$js[name] = $toJs(value);
  return null;
}

function $JsValue$__getitem__(self, key) {
  const [o, given] = [self.$js, $toJs(key)];
  if (!$JsValue$__contains__(self, key))
    $fail(typeof key === "number" && "length" in o ? $IndexError : $KeyError, key);
  return $fromJs(o instanceof Map ? o.get(given) : o[given], o);
}

function $JsValue$__setitem__(self, key, value) {
  if (self.$js instanceof Map) self.$js.set($toJs(key), $toJs(value));
  else self.$js[$toJs(key)] = $toJs(value);
  return null;
}

function $JsValue$__delitem__(self, key) {
  if (self.$js instanceof Map) self.$js.delete($toJs(key));
  else delete self.$js[$toJs(key)];
  return null;
}

function $JsValue$__contains__(self, key) {
  const o = self.$js;
  return o instanceof Map || o instanceof Set ? o.has($toJs(key)) : $toJs(key) in o;
}

function $JsValue$__len__(self) {
  const o = self.$js;
  return $isPlain(o)
    ? Object.keys(o).length
    : (o.length ?? o.size ?? $fail($TypeError, "the JavaScript object has no len()"));
}

function $JsValue$__bool__(self) {
  return true;
}

function $JsValue$__iter__(self) {
  const steps = (self.$js[Symbol.iterator] ? self.$js : Object.keys(self.$js))[Symbol.iterator]();
  return new $Iterator($iterator, () => {
    const step = steps.next();
    return step.done ? undefined : $fromJs(step.value);
  });
}

function $JsValue$__eq__(self, other) {
  return self.$js === other?.$js;
}

function $JsValue$__hash__(self) {
  return $identity(self.$js);
}

function $JsValue$__repr__(self) {
  return $isPlain(self.$js) ? `<JsObject {${Object.keys(self.$js).join(", ")}}>` : String(self.$js);
}

function $JsValue$__instancecheck__(self, value) {
  return $toJs(value) instanceof self.$js;
}

function $JsValue$__await__(self) {
  return $awaitPromise(self.$js, $fromJs);
}

function $JsValue$__aiter__(self) {
  return $fromJs(self.$js[Symbol.asyncIterator]());
}

function $JsValue$__anext__(self) {
  const item = (step) => {
    if (step.done) throw $raise($error($StopAsyncIteration));
    return $fromJs(step.value);
  };
  return $asCoroutine(function* () {
    return yield* $delegate($awaitPromise(self.$js.next(), item));
  });
}
