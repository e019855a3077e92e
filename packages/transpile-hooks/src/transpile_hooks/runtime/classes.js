// Classes. A class is a JavaScript function whose own prototype is its metaclass's `prototype`.
// `$dict` is the truth about its attributes. `prototype` mirrors them for instances, so that a
// plain property access finds what Python's look-up would.

function $makeType(name, bases, meta, Native = undefined) {
  const Instance = Native ?? function () {};
  const cls = function (...args) {
    if (!cls.$simple) return $construct(cls, args, $noNames);
    const self = new Instance();
    const result = self.__init__(...args);
    return result === null ? self : $badInit(result);
  };
  const proto = (cls.prototype = Instance.prototype);
  delete proto.constructor;
  // An instance of a subclass of dict is no `$Dict`: it has one.
  cls.$parent = bases[0]?.$isNative ? bases[0].$bases[0] : bases[0];
  cls.$isNative = Native !== undefined;
  Object.setPrototypeOf(proto, cls.$parent?.prototype ?? null);
  Object.defineProperty(proto, "$cls", { value: cls, writable: true });
  // Until `type` itself exists, there is no metaclass to point to.
  if (meta) Object.setPrototypeOf(cls, meta.prototype);
  cls.$name = cls.$qualname = name;
  cls.$module = "builtins";
  cls.$simple = false;
  cls.$Instance = Instance;
  cls.$dict = new Map();
  cls.$bases = bases;
  cls.$mro = [cls, ...(bases[0]?.$mro ?? [])];
  cls.$subclasses = [];
  cls.$borrowers = [];
  cls.$inherited = new Map();
  for (const base of bases) base.$subclasses.push(cls);
  return cls;
}

const $noNames = [];

const $object = $makeType("object", [], null);

const $type = $makeType("type", [$object], null);

// Completes `object` and `type`, each of which needs the other.
const $metaclass = [$object, $type].map((cls) => Object.setPrototypeOf(cls, $type.prototype))[1];

// The type also gets the methods of its `lenders`, without being a subclass of them.
function $builtinType(name, Native = undefined, ...lenders) {
  const cls = $makeType(name, [$object], $metaclass, Native);
  for (const lender of lenders) lender.$borrowers.push(cls);
  return cls;
}

function $typeOf(o) {
  switch (typeof o) {
    case "string":
      return $str;
    case "number":
      return Number.isInteger(o) ? $int : $float;
    case "bigint":
      return $int;
    case "boolean":
      return $bool;
    case "function":
      return (
        o.$cls ?? (o.$self !== undefined ? $boundMethod : o.$native ? $builtinFunction : $function)
      );
  }
  if (o === null || o === undefined) return $NoneType;
  return o.$cls ?? (Array.isArray(o) ? $list : $JsObject);
}

// As messages spell it. CPython gives some types of its library their module too.
function $typeName(o) /* str */ {
  const cls = $typeOf(o);
  return cls.$isQualified ? `${cls.$module}.${cls.$name}` : cls.$name;
}

function $bareTypeName(o) /* str */ {
  return $typeOf(o).$name;
}

function $isClass(o) {
  return typeof o === "function" && o.$mro !== undefined;
}

function $isA(o, cls) {
  return $descends($typeOf(o), cls);
}

// V8 inlines this loop, and would not `includes`.
function $descends(cls, ancestor) {
  const mro = cls.$mro;
  for (let i = 0; i < mro.length; i++) if (mro[i] === ancestor) return true;
  return false;
}

// An instance of a subclass of a builtin type keeps the builtin value in `$v`.
function $raw(o) {
  return typeof o !== "object" || o === null || Array.isArray(o) ? o : (o.$v ?? o);
}

function $lookup(cls, name, from = 0) {
  const mro = cls.$mro;
  for (let i = from; i < mro.length; i++) {
    const found = mro[i].$dict.get(name);
    if (found !== undefined) return found;
  }
}

// A special method, to be called with the instance as `this`.
function $special(o, name) {
  return (o?.$cls ?? $typeOf(o)).prototype[name];
}

function $isSpecial(name) {
  return name.charCodeAt(0) === 95 && name.startsWith("__") && name.endsWith("__");
}

function $setMember(cls, name, value) {
  if (
    typeof value === "number" &&
    typeof cls.$dict.get(name) === "number" &&
    !$fields.names.has(name)
  ) {
    cls.$dict.set(name, value);
    return $recount(cls, name);
  }
  if (value === undefined) cls.$dict.delete(name);
  else cls.$dict.set(name, value);
  $mirrorBelow(cls, name);
}

// A counter on a class changes often, and redefining a property would discard optimised code.
function $recount(cls, name) {
  const value = $lookup(cls, name);
  if (typeof value === "number" && Object.hasOwn(cls.prototype, name) && !cls.$intercepts)
    cls.prototype[name] = value;
  if (cls.$cached?.has(name)) cls[name] = typeof value === "number" ? value : undefined;
  for (const subclass of cls.$subclasses) $recount(subclass, name);
}

function $mirrorBelow(cls, name) {
  $mirror(cls, name);
  for (const subclass of cls.$subclasses) $mirrorBelow(subclass, name);
}

function $mirror(cls, name) {
  const value = $lookup(cls, name);
  const isSpecial = $isSpecial(name);
  const isHidden = cls.$intercepts && !isSpecial;
  const isDescriptor = value?.$cls !== undefined && $special(value, "__get__") !== undefined;
  let property = { value, writable: true };
  if (isHidden) property.value = undefined;
  else if (typeof value === "function" && !isDescriptor) property.value = $onInstances(value);
  else if (value?.$forInstances) property = value.$forInstances(name, isSpecial, cls);
  else if (isDescriptor || $isDataDescriptor(value))
    property = $describedBy(value, name, isSpecial);
  Object.defineProperty(cls.prototype, name, { ...$asField(name, property), configurable: true });
  if (cls.$inherited.size) cls.$inherited.clear();
  if (cls.$cached?.has(name)) cls[name] = undefined;
  if (isSpecial) cls.$review?.();
}

function $describedBy(descriptor, name, isSpecial) {
  if (isSpecial) {
    const value = function (...args) {
      return $fn($bind(descriptor, this, $typeOf(this)))(...args);
    };
    return { value, writable: true };
  }
  return {
    get() {
      return $getattr(this, name);
    },
    set(value) {
      $storeAttr(this, name, value);
    },
  };
}

// What a `class` statement calls. `fill` tells the methods that use `super()` their class.
function $class(fullName, written, members, options = undefined, fill = undefined) {
  const [module, qualname] = fullName.split(":");
  const name = qualname.slice(qualname.lastIndexOf(".") + 1);
  const original = new $Tuple(written);
  const bases = written.flatMap((base) => {
    if ($isClass(base)) return [base];
    const entries = $findAttr(base, "__mro_entries__");
    return entries === undefined ? [base] : $items(entries(original));
  });
  const body = [["__module__", module], ["__qualname__", qualname], ...Object.entries(members)];
  if (bases.some((base, i) => base !== written[i])) body.push(["__orig_bases__", original]);
  if (fill) body.push(["__classcell__", fill]);
  const entries = body.filter(([, value]) => value !== undefined);

  const names = options ? [...options.$keys] : [];
  const values = options ? [...options.$values] : [];
  const place = names.indexOf("metaclass");
  let meta = $type;
  if (place >= 0) [meta] = (names.splice(place, 1), values.splice(place, 1));
  if ($isClass(meta)) meta = $metaclassFor(meta, bases);
  if (meta === $type) return $createClass(meta, name, bases, entries, values, names);

  const head = [name, new $Tuple(bases)];
  const prepare = $findAttr(meta, "__prepare__");
  const namespace = prepare ? $callNamed(prepare, [...head, ...values], names) : new $Dict([], []);
  for (const [key, value] of entries) $setItem(namespace, key, value);
  return $callNamed(meta, [...head, namespace, ...values], names);
}

function $metaclassFor(meta, bases) {
  for (const other of bases.map($typeOf)) {
    if (other.$mro.includes(meta)) meta = other;
    else if (!meta.$mro.includes(other)) {
      const rule = "must be a (non-strict) subclass of the metaclasses of all its bases";
      $fail($TypeError, `metaclass conflict: the metaclass of a derived class ${rule}`);
    }
  }
  return meta;
}

function $createClass(meta, name, bases, entries, values, names) {
  if (!bases.length) bases = [$object];
  for (const base of bases) {
    if (!$isClass(base)) $fail($TypeError, "bases must be types");
    if ([$bool, $NoneType, $function, $builtinFunction, $boundMethod].includes(base)) {
      $fail($TypeError, `type '${base.$name}' is not an acceptable base type`);
    }
  }
  const ancestors = $linearize(bases);
  if (ancestors.filter((each) => each.$call).length > 1) {
    $fail($TypeError, "multiple bases have instance lay-out conflict");
  }
  const cls = $makeType(name, bases, meta);
  const dict = (cls.$dict = new Map(entries));
  cls.$mro = [cls, ...ancestors];
  cls.$isUsers = true;
  cls.$cached = new Set();
  cls.$qualname = dict.get("__qualname__") ?? name;
  if (!dict.has("__module__")) dict.set("__module__", "__main__");
  cls.$module = dict.get("__module__");
  dict.get("__classcell__")?.(cls);
  dict.delete("__classcell__");
  dict.delete("__qualname__");
  if (!dict.has("__doc__")) dict.set("__doc__", null);
  if (dict.has("__eq__") && !dict.has("__hash__")) dict.set("__hash__", null);
  $mirrorAll(cls);
  $object.$applySlots?.(cls);
  for (const [key, value] of [...dict]) value?.$cls?.prototype.__set_name__?.call(value, cls, key);
  const hook = $lookup(cls, "__init_subclass__", 1);
  $callNamed($bindToClass(hook, "__init_subclass__", cls), values, names);
  return cls;
}

function $mirrorAll(cls) {
  const isOwn = (name) => $lookup(cls, name) !== $lookup($object, name);
  cls.$intercepts = isOwn("__getattribute__");
  const chained = cls.$intercepts || cls.$dict.has("__getattr__") ? [] : cls.$parent.$mro;
  for (const each of cls.$mro) {
    if (!chained.includes(each)) for (const name of each.$dict.keys()) $mirror(cls, name);
  }
  // The metaclass's members would otherwise show through the class's own.
  if (cls.$cls !== $type) {
    for (const name of cls.$mro.flatMap((each) => [...each.$dict.keys()])) {
      const isShadowed = !$isSpecial(name) && $lookup(cls.$cls, name) !== undefined;
      if (isShadowed) Object.defineProperty(cls, name, { value: undefined, writable: true });
    }
  }
  const isBuiltins = (name, mark) =>
    cls.$mro.find((each) => each.$dict.has(name) || each.$call)?.prototype[mark] === true;
  cls.$review = () => {
    const isOrdinary =
      !isOwn("__new__") && cls.$cls.prototype.__call__ === $type.prototype.__call__;
    cls.$simple = isOrdinary && !$abstractNames(cls).length;
    // The `__new__` of a class that has no `__init__`, like a named tuple, is all of a call.
    const make = cls.$cls === $type && !isOwn("__init__") && $lookup(cls, "__new__");
    cls.$onlyNew = make?.$sig && !make.$native ? make : null;
    const isPlain = !isOwn("__setattr__") && !cls.$intercepts && !cls.$mro.includes($type);
    const flags = {
      $plain: isPlain,
      $equalsItself: !isOwn("__eq__"),
      $hashesByIdentity: !isOwn("__hash__"),
      $readsDict: isBuiltins("__getitem__", "$isDict") && isBuiltins("__contains__", "$isDict"),
      $readsTuple: isBuiltins("__getitem__", "$isTuple") && isBuiltins("__iter__", "$isTuple"),
      $writesDict: isBuiltins("__setitem__", "$isDict"),
    };
    for (const name in flags)
      Object.defineProperty(cls.prototype, name, { value: flags[name], configurable: true });
  };
  cls.$review();
}

function $abstractNames(cls) {
  return $items(cls.$dict.get("__abstractmethods__") ?? []);
}

// The C3 order of the ancestors.
function $linearize(bases) {
  const repeated = bases.find((base, i) => bases.indexOf(base) !== i);
  if (repeated) $fail($TypeError, `duplicate base class ${repeated.$name}`);
  const order = [];
  let lines = [...bases.map((base) => base.$mro), bases];
  while (lines.length) {
    const heads = [...new Set(lines.map((line) => line[0]))];
    const next = heads.find((head) => lines.every((line) => line.indexOf(head) < 1));
    if (next === undefined) {
      const names = heads.map((head) => head.$name).join(", ");
      $fail(
        $TypeError,
        `Cannot create a consistent method resolution\norder (MRO) for bases ${names}`,
      );
    }
    order.push(next);
    lines = lines.map((line) => line.filter((each) => each !== next)).filter((line) => line.length);
  }
  return order;
}

function $construct(cls, args, names) {
  const make = cls.$onlyNew;
  if (make) {
    const self = names.length ? $callNamed(make, [cls, ...args], names) : make(cls, ...args);
    return self?.$cls === cls ? self : $initialize(cls, self, args, names);
  }
  if (cls.$cls === $type) return $instantiate(cls, args, names);
  return $callNamed($bind($lookup(cls.$cls, "__call__"), cls, cls.$cls), args, names);
}

function $instantiate(cls, args, names) {
  if (cls.$call) return $callNamed(cls.$call, args, names);
  const self = cls.$simple ? new cls.$Instance() : $allocate(cls, args, names);
  return $initialize(cls, self, args, names);
}

function $allocate(cls, args, names) {
  const make = $lookup(cls, "__new__");
  // Programs make exceptions in bulk, and the general call costs more than the object.
  const isError = $descends(cls, $BaseException) && make === $lookup($BaseException, "__new__");
  if (isError && !names.length) return $error(cls, ...args);
  return $callNamed($bind(make, undefined, cls), [cls, ...args], names);
}

function $initialize(cls, self, args, names) {
  const actual = $typeOf(self);
  if (!$descends(actual, cls)) return self;
  const init = actual.prototype.__init__;
  const result = names.length
    ? $callNamed($bind($lookup(actual, "__init__"), self, actual), args, names)
    : init.apply(self, args);
  return result === null ? self : $badInit(result);
}

function $badInit(result) {
  $fail($TypeError, `__init__() should return None, not '${$typeName(result)}'`);
}

// Gives a builtin type its constructor, and its subclasses a `__new__`.
function $constructs(cls, code, signature) {
  cls.$call = $builtin(code, signature);
  if (cls === $type) return;
  const make = (subclass, args, kwargs) => {
    const isMutable = cls.$dict.has("__init__");
    const value = isMutable ? cls.$call() : $callWith(cls.$call, args, kwargs);
    if (subclass === cls) return value;
    const self = new subclass.$Instance();
    self.$v = value;
    return self;
  };
  $setMember(cls, "__new__", $builtin(make, "__new__(cls,/,*args,**kwargs)"));
}

function $py$isinstance(value, classes) /* bool */ {
  const own = value?.$cls ?? $typeOf(value);
  if (own === classes) return true;
  if (classes?.$cls === $type) return $descends(own, classes);
  if (classes?.$cls?.$module === "abc" && $descends(own, classes)) return true;
  return $checkAgainst(value, classes, $py$isinstance, "__instancecheck__", "isinstance");
}

function $py$issubclass(cls, classes) /* bool */ {
  return $checkAgainst(cls, classes, $py$issubclass, "__subclasscheck__", "issubclass");
}

function $checkAgainst(value, classes, again, hook, caller) {
  if (classes instanceof $Tuple) {
    for (let i = 0; i < classes.$size; i++) if (again(value, $tupleAt(classes, i))) return true;
    return false;
  }
  const check = $special(classes, hook);
  if (check) return $truth(check.call(classes, value));
  const kinds = caller === "isinstance" ? "type, a tuple of types" : "class, a tuple of classes";
  $fail($TypeError, `${caller}() arg 2 must be a ${kinds}, or a union`);
}

class $Super {
  constructor(from, self) {
    this.$from = from;
    this.$self = self;
  }
  get $cls() {
    return $super;
  }
  $find(name) {
    const self = this.$self;
    const isOnClass = $isClass(self) && self.$mro.includes(this.$from);
    const cls = isOnClass ? self : $typeOf(self);
    const found = $lookup(cls, name, cls.$mro.indexOf(this.$from) + 1);
    return isOnClass ? $bindToClass(found, name, cls) : $bind(found, self, cls);
  }
}

const $super = $builtinType("super", $Super);

function $py$super(cls, self) {
  if (!$isA(self, cls) && !self?.$mro?.includes(cls)) {
    $fail($TypeError, "super(type, obj): obj must be an instance or subtype of type");
  }
  return new $Super(cls, self);
}

// `super().name` as a function of `this`. It is cached on the class of `self`.
function $superMethod(from, self, name) {
  const cls = self?.$cls;
  const known = cls?.$inherited.get(from)?.[name];
  if (known !== undefined) return known;
  const place = cls && !$isClass(self) ? cls.$mro.indexOf(from) : -1;
  const found = place < 0 ? undefined : $lookup(cls, name, place + 1)?.$onThis;
  if (found === undefined) {
    const bound = $fn($getattr($py$super(from, self), name));
    return (...args) => bound(...args);
  }
  if (!cls.$inherited.has(from)) cls.$inherited.set(from, Object.create(Object.create(null)));
  return (cls.$inherited.get(from)[name] = found);
}

// For the types of the `types` module that take two arguments.
function $withConstructor(cls, code) {
  $constructs(cls, code, `${cls.$name}(first,second,/)`);
  return cls;
}
