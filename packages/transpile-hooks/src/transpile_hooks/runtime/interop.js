// What any program may meet of JavaScript: its errors, and the raw values that templates make.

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

function $JsObject$__await__(self) {
  return $awaitPromise(self, (value) => value ?? null);
}

// Yields a promise, and expects to be resumed once that has settled.
function $awaitPromise(promise, convert) {
  const body = function* () {
    let finish;
    yield Promise.resolve(promise).then(
      (value) => void (finish = () => convert(value)),
      (thrown) =>
        void (finish = () => {
          throw $asException(thrown);
        }),
    );
    return finish();
  };
  return new $Generator(body(), "<promise>");
}

// Keyword arguments become an object of options.
function $callForeign(f, args, names) {
  const values = args.slice(args.length - names.length);
  const options = f.$js
    ? new $Dict(names, values)
    : Object.fromEntries(names.map((name, i) => [name, values[i]]));
  return f(...args.slice(0, -names.length), options);
}

const $JsError = $exceptionType("JsError", $Exception);

function $foreignException(thrown) {
  return thrown?.$python ?? Object.assign($error($JsError, String(thrown)), { $thrown: thrown });
}

function $JsError$field$name(self) {
  return self.$thrown?.name;
}

function $JsError$field$message(self) {
  return self.$thrown?.message;
}

function $JsError$field$code(self) {
  return self.$thrown?.code;
}

function $toJsError(error) {
  if (error.$thrown instanceof Error) return error.$thrown;
  const made = Object.defineProperties(new Error($toStr(error)), {
    name: { value: error.$cls.$name },
    $python: { value: error },
  });
  // The frames of the `raise`, which a source map leads back to Python.
  if (error.$stack) made.stack = String(error.$stack.stack).replace(/^Error$/m, () => made);
  return made;
}

// For Python code that JavaScript's event loop calls, with no caller to take an exception.
function $guarded(action) {
  return () => {
    try {
      action();
    } catch (thrown) {
      if ($fs && $isMain($program.url)) $exitFor($asException(thrown));
      throw $toJsError($asException(thrown));
    }
  };
}
