// Values that cross between Python and JavaScript.

// The type of any object that JavaScript made.
const $JsObject = $builtinType("JsObject");

function $JsObject$__getattr__(self, name) {
  if (!(name in Object(self))) $noAttribute(self, name);
  const value = self[name] ?? null;
  return typeof value === "function" ? (...args) => value.apply(self, args) ?? null : value;
}

function $JsObject$__setattr__(self, name, value) {
  self[name] = value;
  return null;
}

// Keyword arguments become an object of options.
function $callForeign(f, args, names) {
  const count = args.length - names.length;
  return f(...args.slice(0, count), Object.fromEntries(names.map((name, i) => [name, args[count + i]])));
}

const $JsError = $exceptionType("JsError", $Exception);

function $foreignException(thrown) {
  return thrown?.$python ?? $error($JsError, String(thrown));
}

function $toJsError(error) {
  return Object.defineProperty(new Error($summary(error)), "$python", { value: error });
}

function $exports(table) {
  return table;
}
