// Generators, coroutines and asynchronous generators, each around a JavaScript generator.

class $Generator {
  constructor(body, name) {
    $suspendable(this, body, name);
  }
  get $cls() {
    return $generator;
  }
  $next() {
    const step = this.$step;
    if (step === null) return $resume(this, null, false);
    // While it runs, and once it has ended, only `$resume` may answer.
    this.$step = null;
    this.$isRunning = this.$isStarted = true;
    let item;
    try {
      item = step();
    } catch (thrown) {
      throw $leaving(this, thrown);
    }
    this.$isRunning = false;
    if (item === undefined) this.$body = null;
    else this.$step = step;
    return item;
  }
  $takeResult() {
    return $takeResult(this);
  }
}

class $Coroutine {
  constructor(body, name) {
    $suspendable(this, body, name);
  }
  get $cls() {
    return $coroutine;
  }
}

// Lends its methods to both.
const $resumable = $builtinType("resumable");
const $generator = $builtinType("generator", $Generator, $iterator, $resumable);
const $coroutine = $builtinType("coroutine", $Coroutine, $resumable);

function $suspendable(g, body, name) {
  g.$body = body;
  // A generator that is compiled as a closure can skip most of `$resume`.
  g.$step = body.step ?? null;
  g.$name = name;
  g.$isStarted = false;
  g.$isRunning = false;
  // Its part of `$handling` while it is suspended.
  g.$saved = null;
  g.$result = null;
}

function $takeResult(g) {
  const result = g.$result;
  g.$result = null;
  return result;
}

// Gives what is yielded next, or undefined after leaving the returned value in `$result`.
function $resume(g, value, isError) {
  const body = g.$body;
  if (g.$isRunning) $fail($ValueError, `${$typeName(g)} already executing`);
  if (body === null) {
    if (isError) throw value;
    return undefined;
  }
  const base = $handling.length;
  if (g.$saved !== null) $handling.push(...g.$saved);
  g.$isRunning = g.$isStarted = true;
  let step;
  try {
    step = isError ? body.throw(value) : body.next(value);
  } catch (thrown) {
    throw $leaving(g, thrown);
  }
  g.$isRunning = false;
  g.$saved = $handling.length > base ? $handling.splice(base) : null;
  if (!step.done) return step.value;
  g.$body = g.$step = null;
  g.$result = step.value ?? null;
}

function $leaving(g, thrown) {
  g.$isRunning = false;
  g.$body = g.$step = null;
  if (!thrown?.$cls?.$mro.includes($StopIteration)) return thrown;
  const error = $raise($error($RuntimeError, `${$typeName(g)} raised StopIteration`), thrown);
  error.$context = thrown;
  return error;
}

function $makerOf(Kind, body, name) {
  const maker = function (...args) {
    return new Kind(body.apply(this, args), name);
  };
  maker.$body = body;
  maker.$makes = Kind;
  return maker;
}

function $generatorFunction(body, name) {
  return $makerOf($Generator, body, name);
}

function $machineFunction(start, name) {
  const maker = function (...args) {
    return new $Generator(new $Steps(start.apply(this, args)), name);
  };
  return Object.assign(maker, { $body: start, $makes: $Generator });
}

function $coroutineFunction(body, name) {
  return $makerOf($Coroutine, body, name);
}

function $asyncGeneratorFunction(body, name) {
  return $makerOf($AsyncGenerator, body, name);
}

// A closure that gives each item and then undefined, with the interface of a JavaScript generator.
class $Steps {
  constructor(step) {
    this.step = step;
  }
  next() {
    const value = this.step();
    return { value, done: value === undefined };
  }
  throw(error) {
    throw error;
  }
}

function $generatorExpression(step) {
  return new $Generator(new $Steps(step), "<genexpr>");
}

function $resumable$send(g, value) {
  if (value !== null && !g.$isStarted)
    $fail($TypeError, `can't send non-None value to a just-started ${$typeName(g)}`);
  if (g.$body === null && g instanceof $Coroutine)
    $fail($RuntimeError, "cannot reuse already awaited coroutine");
  const item = $resume(g, value, false);
  return item !== undefined ? item : $stop($takeResult(g));
}

function $toThrow(type, value) {
  const error = value === null ? type : $isA(value, $BaseException) ? value : $fn(type)(value);
  return $rethrow($instanceToRaise(error, "exceptions"));
}

function $resumable$throw(g, type, value = null, traceback = null) {
  const item = $resume(g, $toThrow(type, value), true);
  return item !== undefined ? item : $stop($takeResult(g));
}

function $resumable$close(g) {
  const item = $unless($GeneratorExit, () => $resume(g, $error($GeneratorExit), true));
  return item === undefined ? null : $fail($RuntimeError, `${$typeName(g)} ignored GeneratorExit`);
}

// Whether `o.name(...)` makes a generator, which nothing but its caller can then hold.
function $isGeneratorMethod(o, name) /* bool */ {
  const member = $lookup($isClass(o) ? o : $typeOf(o), name);
  return (member?.$func ?? member)?.$flat?.$makes === $Generator && !$storedAttr(o, name);
}

function $resumable$get$__qualname__(g) {
  return g.$name;
}

function $resumable$get$__name__(g) {
  return g.$name.split(".").pop();
}

function $resumable$__repr__(g) {
  return `<${$typeName(g)} object ${g.$name} at ${$address(g)}>`;
}

function $generator$get$gi_running(g) {
  return g.$isRunning;
}

function $coroutine$__await__(c) {
  return new $Generator(
    (function* () {
      return yield* $await(c);
    })(),
    c.$name,
  );
}

// What JavaScript's `yield*` needs to do what Python's `yield from` does.
class $Delegation {
  constructor(inner) {
    this.inner = inner;
  }
  [Symbol.iterator]() {
    return this;
  }
  next(value = null) {
    const inner = this.inner;
    if (inner.$body !== undefined) return this.stepped($resume(inner, value, false));
    if (value === null && inner.$next !== undefined) return this.stepped(inner.$next());
    return $untilStop(() => (value === null ? $py$next(inner) : $getattr(inner, "send")(value)));
  }
  throw(error) {
    const inner = this.inner;
    const isClosing = $isA(error, $GeneratorExit);
    if (inner.$body !== undefined && !isClosing) return this.stepped($resume(inner, error, true));
    const method = inner.$body
      ? () => $resumable$close(inner)
      : $findAttr(inner, isClosing ? "close" : "throw");
    if (method && !isClosing) return $untilStop(() => method(error));
    method?.();
    throw error;
  }
  stepped(item) {
    if (item !== undefined) return { value: item, done: false };
    return { value: this.inner.$body === undefined ? null : $takeResult(this.inner), done: true };
  }
}

function $untilStop(step) {
  try {
    return { value: step(), done: false };
  } catch (thrown) {
    if (!thrown?.$cls?.$mro.includes($StopIteration)) throw thrown;
    return { value: $getattr(thrown, "value"), done: true };
  }
}

function $delegate(iterable) {
  return new $Delegation(iterable?.$next !== undefined ? iterable : $py$iter(iterable));
}

function $await(value) {
  if (value instanceof $Coroutine) {
    if (value.$isStarted)
      $fail(
        $RuntimeError,
        value.$body
          ? "coroutine is being awaited already"
          : "cannot reuse already awaited coroutine",
      );
    return new $Delegation(value);
  }
  if (value?.$isAwaitable) return new $Delegation(value);
  const method = $special(value, "__await__");
  return new $Delegation(
    method?.call(value) ??
      $fail($TypeError, `object ${$typeName(value)} can't be used in 'await' expression`),
  );
}

// An asynchronous generator yields its items in these, to tell them from what it awaits.
class $AsyncItem {
  constructor(value) {
    this.value = value;
  }
}

function $asyncItem(value) {
  return new $AsyncItem(value);
}

class $AsyncGenerator {
  constructor(body, name) {
    $suspendable(this, body, name);
  }
  get $cls() {
    return $async_generator;
  }
}

const $async_generator = $builtinType("async_generator", $AsyncGenerator);

function $asCoroutine(body) {
  return new $Coroutine(body(), "<await>");
}

// A coroutine that runs `g` to its next item.
function $advance(g, value, isError) {
  return $asCoroutine(function* () {
    for (;;) {
      const step = $resume(g, value, isError);
      if (step === undefined) throw $raise($error($StopAsyncIteration));
      if (step instanceof $AsyncItem) return step.value;
      try {
        [value, isError] = [yield step, false];
      } catch (error) {
        [value, isError] = [error, true];
      }
    }
  });
}

// A coroutine that awaits `start()`, and gives `otherwise` if that raises one of `classes`.
function $awaitUnless(classes, start, otherwise) {
  return $asCoroutine(function* () {
    try {
      return yield* $await(start());
    } catch (thrown) {
      if (classes.some((cls) => thrown?.$cls?.$mro.includes(cls))) return otherwise;
      throw thrown;
    }
  });
}

function $async_generator$__aiter__(g) {
  return g;
}

function $async_generator$__anext__(g) {
  return $advance(g, null, false);
}

function $async_generator$asend(g, value) {
  return $advance(g, value, false);
}

function $async_generator$athrow(g, type, value = null, traceback = null) {
  return $advance(g, $toThrow(type, value), true);
}

function $async_generator$aclose(g) {
  return $asCoroutine(function* () {
    const closing = () => $advance(g, $error($GeneratorExit), true);
    const item = yield* $await(
      $awaitUnless([$GeneratorExit, $StopAsyncIteration], closing, $asyncEnd),
    );
    return item === $asyncEnd
      ? null
      : $fail($RuntimeError, "async generator ignored GeneratorExit");
  });
}

function $py$aiter(iterable) {
  const method = $special(iterable, "__aiter__");
  return (
    method?.call(iterable) ??
    $fail(
      $TypeError,
      `'async for' requires an object with __aiter__ method, got ${$typeName(iterable)}`,
    )
  );
}

function $py$anext(iterator, default_ = undefined) {
  const method =
    $special(iterator, "__anext__") ??
    $fail($TypeError, `'${$typeName(iterator)}' object is not an async iterator`);
  if (default_ === undefined) return method.call(iterator);
  return $awaitUnless([$StopAsyncIteration], () => method.call(iterator), default_);
}

// What a step of `async for` gives at the end.
const $asyncEnd = {};

function $asyncStep(iterator) {
  return $py$anext(iterator, $asyncEnd);
}

function $isAsyncEnd(item) /* bool */ {
  return item === $asyncEnd;
}
