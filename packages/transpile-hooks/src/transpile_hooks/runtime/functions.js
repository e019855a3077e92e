// Functions and calls. A call with positional arguments is a JavaScript call. A function carries
// its signature as text, `module:qualname(a,b=,*args)`, which is parsed only for a call with
// keywords, an error, or introspection. `$flat` takes one argument for each parameter.

const $function = $builtinType("function");

const $builtinFunction = $builtinType("builtin_function_or_method", undefined, $function);

const $boundMethod = $builtinType("method");

function $def(code, signature, defaults = undefined) {
  code.$sig = signature;
  if (defaults) (code.$body ?? code).$defaults = code.$defaults = defaults;
  return code;
}

function $defFlat(code, signature, defaults = undefined) {
  let parsed;
  // A call with so many arguments can pass them on as they are.
  let least = 1;
  let most = 0;
  const general = (...args) => {
    if (parsed === undefined) {
      parsed = $signature(signature);
      least = parsed.least;
      most = parsed.star < 0 && !parsed.needsKeyword ? Math.min(parsed.count, 3) : -1;
    }
    if (args.length >= least && !parsed.needsKeyword) {
      if (parsed.star < 0 && args.length <= parsed.count) return code(...args);
      if (parsed.star === 0) return code(args);
      if (parsed.star === 1) return code(args[0], args.length > 1 ? args.slice(1) : []);
    }
    return code(...$arrange(parsed, args, $noNames));
  };
  // Spreading `arguments` would take V8's slow path.
  const f = function (a, b, c) {
    const given = arguments.length;
    return given >= least && given <= most ? code(a, b, c) : general.apply(undefined, arguments);
  };
  f.$flat = $def(code, signature, defaults);
  return $def(f, signature, defaults);
}

// `code` takes `self` as `this`. It goes on prototypes, and Python code never sees it.
function $method(code, signature, defaults = undefined) {
  const f = (self, ...args) => (self === undefined ? $arity(f, 0) : code.apply(self, args));
  f.$onThis = $def(code, signature, defaults);
  code.$unbound = f;
  return $def(f, signature, defaults);
}

function $methodFlat(code, signature, defaults = undefined) {
  $def(code, signature, defaults);
  const flat = (self, ...args) => code.apply(self, args);
  flat.$makes = code.$makes;
  return $defFlat(flat, signature, defaults);
}

function $onInstances(f) {
  if (f.$sig === undefined || (f.$native && !f.$owner)) return f;
  if (f.$onThis === undefined) {
    f.$onThis = function (...args) {
      return f(this, ...args);
    };
    f.$onThis.$unbound = f;
  }
  return f.$onThis;
}

function $builtin(code, signature) {
  const f = $defFlat(code, "builtins:" + signature);
  f.$native = true;
  return f;
}

// For a runtime function that returns a float as a plain number.
function $boxing(code) {
  return (...args) => $box(code(...args));
}

// A method of a builtin type. Unless its first parameter is `self`, it gets the builtin value.
function $define(owner, code, signature) {
  // A bundler may put the module in sloppy mode, where `this` could not be a primitive.
  "use strict";
  const name = signature.slice(0, signature.indexOf("("));
  const takesAny = /\(\w+,\*args/.test(signature);
  const takesSelf = signature.includes("(self");
  const least = code.length - 1;
  const most = signature.includes("*") ? -1 : Math.min(signature.split(",").length - 1, 3);
  for (const cls of [owner, ...owner.$borrowers]) {
    if (cls !== owner && cls.$dict.has(name)) continue;
    const checked = (self, ...args) => {
      if ($isA(self, cls)) return code(takesSelf ? self : $raw(self), ...args);
      const given = `a '${$typeName(self)}' object`;
      $fail(
        $TypeError,
        `descriptor '${name}' for '${cls.$name}' objects doesn't apply to ${given}`,
      );
    };
    const f = $builtin(checked, `${cls.$name}.${signature.replace(/\(\w+/, "$&,/")}`);
    f.$owner = cls;
    const general = function (...args) {
      return takesAny ? code(takesSelf ? this : $raw(this), args) : f(this, ...args);
    };
    f.$onThis = function (a, b, c) {
      const given = arguments.length;
      if (given >= least && given <= most) return code(takesSelf ? this : $raw(this), a, b, c);
      return general.apply(this, arguments);
    };
    f.$onThis.$unbound = f;
    $setMember(cls, name, f);
  }
}

function $defineStatic(cls, code, signature) {
  $setMember(cls, signature.split("(")[0], $builtin(code, signature.replace(/\(\w+/, "$&,/")));
}

function $defineClass(owner, code, signature) {
  const f = $builtin(code, signature);
  for (const cls of [owner, ...owner.$borrowers]) {
    $setMember(cls, signature.split("(")[0], new $ClassMethod(f));
  }
}

function $defineGet(owner, code, signature) {
  const get = signature.includes("(self") ? code : (self) => code($raw(self));
  const name = signature.split("(")[0];
  for (const cls of [owner, ...owner.$borrowers]) $setMember(cls, name, new $Getter(name, get));
}

function $defineSet(cls, code, signature) {
  cls.$dict.get(signature.split("(")[0]).$fset = code;
}

const $signatures = new Map();

// The copy that literals share, which V8 compares by its address.
function $interned(text) {
  return Object.keys({ [text]: 0 })[0];
}

function $signature(text) {
  let parsed = $signatures.get(text);
  if (parsed) return parsed;
  const [, module = "__main__", qualname, list] = /^(?:(.*):)?(.*)\((.*)\)$/.exec(text);
  parsed = { module, qualname, names: [], optional: [], only: 0, count: -1, star: -1, rest: -1 };
  for (const word of list ? list.split(",") : []) {
    const place = parsed.names.length;
    if (word[0] === "*" && parsed.count < 0) parsed.count = place;
    if (word === "/") parsed.only = place;
    else if (word !== "*") {
      if (word[0] === "*") parsed[word[1] === "*" ? "rest" : "star"] = place;
      parsed.names.push($interned(word.replace("=", "")));
      parsed.optional.push(word.endsWith("=") || word[0] === "*");
    }
  }
  if (parsed.count < 0) parsed.count = parsed.names.length;
  parsed.least = parsed.optional.slice(0, parsed.count).filter((optional) => !optional).length;
  parsed.needsKeyword = parsed.optional.includes(false, parsed.count);
  $signatures.set(text, parsed);
  return parsed;
}

// One value for each parameter. The last of `args` are the values of the keywords in `names`.
// `skipped` is 1 to leave out the `self` of a method.
function $arrange(signature, args, names, skipped = 0) {
  const { count, star, rest, optional } = signature;
  const given = args.length - names.length;
  const flat = new Array(optional.length - skipped);
  for (let i = 0; i < given && i < count - skipped; i++) flat[i] = args[i];
  if (star >= 0) flat[star] = args.slice(count, given);
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    let place = optional.length - 1;
    while (place >= signature.only && signature.names[place] !== name) place--;
    if (place >= signature.only) {
      if (place < skipped || flat[place - skipped] !== undefined)
        $badCall(signature, `got multiple values for argument '${name}'`);
      flat[place - skipped] = args[given + i];
    } else if (rest >= 0) $dictSet((flat[rest] ??= new $Dict([], [])), name, args[given + i]);
    else if (signature.names.includes(name)) {
      $badCall(
        signature,
        `got some positional-only arguments passed as keyword arguments: '${name}'`,
      );
    } else $badCall(signature, `got an unexpected keyword argument '${name}'`);
  }
  if (given + skipped > count && star < 0) $tooMany(signature, given + skipped);
  for (let i = skipped; i < optional.length; i++) {
    if (flat[i - skipped] === undefined && !optional[i])
      $tooFew(signature, skipped ? [null, ...flat] : flat, given + skipped, i < count);
  }
  return flat;
}

function $badCall(signature, problem) {
  $fail($TypeError, `${signature.qualname}() ${problem}`);
}

function $plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

// CPython's builtins word these errors differently.
function $miscounted({ module, qualname, count, least }, given) {
  if (module !== "builtins") return;
  const self = qualname.includes(".") ? 1 : 0;
  const takes = least === count && ["no arguments", "exactly one argument"][count - self];
  if (takes && qualname !== "sorted")
    $fail($TypeError, `${qualname}() takes ${takes} (${given - self} given)`);
  const [bound, limit] = given > count ? ["at most ", count] : ["at least ", least];
  const expected = (least < count ? bound : "") + $plural(limit - self, "argument");
  $fail($TypeError, `${qualname.split(".").pop()} expected ${expected}, got ${given - self}`);
}

function $tooMany(signature, given) {
  $miscounted(signature, given);
  const { count, least } = signature;
  const noun = "positional argument";
  const takes = least < count ? `from ${least} to ${count} ${noun}s` : $plural(count, noun);
  $badCall(signature, `takes ${takes} but ${given} ${given === 1 ? "was" : "were"} given`);
}

function $tooFew(signature, flat, given, isPositional) {
  $miscounted(signature, given);
  const isMissing = (i) => flat[i] === undefined && !signature.optional[i];
  const names = signature.names
    .filter((_, i) => isMissing(i) && i < signature.count === isPositional)
    .map((name) => `'${name}'`);
  const noun = `required ${isPositional ? "positional" : "keyword-only"} argument`;
  const listed = names.length < 3 ? names.join(" and ") : names.join(", ").replace(/.*,/, "$& and");
  $badCall(signature, `missing ${$plural(names.length, noun)}: ${listed}`);
}

function $arity(f, given) {
  $arrange($signature(f.$sig), Array(given + (f.$unbound ? 1 : 0)).fill(null), $noNames);
}

// Something that JavaScript can call.
function $fn(f) {
  return typeof f === "function" ? f : $callable(f);
}

// The library's callable objects keep their bound `__call__` ready.
function $callable(o) {
  if (o?.$boundCall !== undefined) return o.$boundCall;
  const cls = $typeOf(o);
  const method = $lookup(cls, "__call__");
  if (method === undefined) $fail($TypeError, `'${cls.$name}' object is not callable`);
  return $fn($bind(method, o, cls));
}

function $callNamed(callee, args, names) {
  const f = $fn(callee);
  if (!names.length) return f(...args);
  const init = f.$simple && f.prototype.__init__;
  if (init && $isPlainMethod(init)) return f(...$arrangeForMethod(init, args, names));
  if (f.$self !== undefined) return $callNamed(f.$func, [f.$self, ...args], names);
  if (f.$mro !== undefined) return $construct(f, args, names);
  if (f.$sig === undefined) return $callForeign(f, args, names);
  return (f.$flat ?? f)(...$arrange((f.$parsed ??= $signature(f.$sig)), args, names));
}

// Whether it is the code of a method that has only positional parameters.
function $isPlainMethod(method) {
  return method.$unbound !== undefined && method.$sig !== undefined;
}

// Keywords that just carry on from the positional arguments need no arranging.
function $arrangeForMethod(method, args, names) {
  const signature = (method.$parsed ??= $signature(method.$sig));
  const first = 1 + args.length - names.length;
  let isInOrder = first >= signature.only;
  for (let i = 0; isInOrder && i < names.length; i++)
    isInOrder = signature.names[first + i] === names[i];
  return isInOrder ? args : $arrange(signature, args, names, 1);
}

// `method` is what the property access at the place of use found.
function $callMethodNamed(o, method, name, args, names) {
  if (method?.$unbound === undefined) return $callNamed($objectAttr(method, o, name), args, names);
  if ($isPlainMethod(method)) return method.apply(o, $arrangeForMethod(method, args, names));
  return $callNamed(method.$unbound, [o, ...args], names);
}

function $callWith(f, args, kwargs) {
  return kwargs?.$size ? $callUnpacked(f, args, [null], [kwargs]) : $fn(f)(...args);
}

// A null among `written` stands for `**mapping`.
function $callUnpacked(f, args, written, values) {
  const only = values[0];
  if (written.length === 1 && written[0] === null && only instanceof $Dict) {
    const keys = only.$keys;
    if (keys.length === 0) return $fn(f)(...args);
    if (keys.every((key) => typeof key === "string"))
      return $callNamed(f, $joined(args, only.$values), keys.slice());
  }
  const all = [...args];
  const names = [];
  const callee = () => `${$findAttr(f, "__module__")}.${$findAttr(f, "__qualname__")}()`;
  written.forEach((key, i) => {
    if (key === null && $findAttr(values[i], "keys") === undefined) {
      $fail(
        $TypeError,
        `${callee()} argument after ** must be a mapping, not ${$typeName(values[i])}`,
      );
    }
    for (const [name, value] of key === null ? $entries(values[i]) : [[key, values[i]]]) {
      if (typeof $raw(name) !== "string") $fail($TypeError, "keywords must be strings");
      if (names.includes(name)) {
        $fail($TypeError, `${callee()} got multiple values for keyword argument '${name}'`);
      }
      names.push($raw(name));
      all.push(value);
    }
  });
  return $callNamed(f, all, names);
}

function $boundTo(f, self) {
  const code = f.$onThis;
  const bound = code ? (...args) => code.apply(self, args) : (...args) => $fn(f)(self, ...args);
  bound.$self = self;
  bound.$func = f;
  return bound;
}

function $describe(f, name, value) {
  f["$$" + name] = value;
  return f;
}

function $function$get$__qualname__(f) {
  return f.$sig ? $signature(f.$sig).qualname : f.name;
}

function $function$get$__name__(f) {
  return $function$get$__qualname__(f).split(".").pop();
}

function $function$get$__module__(f) {
  return f.$sig ? $signature(f.$sig).module : null;
}

function $function$get$__doc__(f) {
  return null;
}

function $function$get$__annotations__(f) {
  return (f.$$__annotations__ = new $Dict([], []));
}

function $function$get$__defaults__(f) {
  const { least, count } = $signature(f.$sig);
  return count > least ? new $Tuple(f.$defaults.slice(0, count - least)) : null;
}

function $function$get$__kwdefaults__(f) {
  const { names, optional, count } = $signature(f.$sig);
  const keys = names.filter((name, i) => i >= count && optional[i] && name[0] !== "*");
  return keys.length ? new $Dict(keys, f.$defaults.slice(-keys.length)) : null;
}

function $function$__call__(f, args, kwargs) {
  return $callWith(f, args, kwargs);
}

function $function$__get__(f, instance, owner = null) {
  return instance === null ? f : $bind(f, instance, owner);
}

function $function$__repr__(f) {
  const name = $getattr(f, "__name__");
  if (f.$owner) return `<method '${name}' of '${f.$owner.$name}' objects>`;
  if (f.$native) return `<built-in function ${name}>`;
  return `<function ${$getattr(f, "__qualname__")} at ${$address(f)}>`;
}

function $py$boundMethod(func, instance) {
  return $boundTo(func, instance);
}

function $boundMethod$get$__self__(f) {
  return f.$self;
}

function $boundMethod$get$__func__(f) {
  return f.$func;
}

function $boundMethod$__getattr__(f, name) {
  return $getattr(f.$func, name);
}

function $boundMethod$__call__(f, args, kwargs) {
  return $callWith(f, args, kwargs);
}

function $boundMethod$__eq__(f, other) {
  return other?.$func === f.$func && other.$self === f.$self;
}

function $boundMethod$__hash__(f) {
  return $identity(f.$func) ^ $identity(f.$self);
}

function $boundMethod$__repr__(f) {
  return `<bound method ${$getattr(f.$func, "__qualname__")} of ${$py$repr(f.$self)}>`;
}

// Sets a special method to None, as an unhashable type does with `__hash__`.
function $defineUnset(owner, code, signature) {
  for (const cls of [owner, ...owner.$borrowers]) $setMember(cls, signature.split("(")[0], null);
}
