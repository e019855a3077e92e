// The builtin descriptors. `$forInstances` gives the quickest JavaScript property that does
// what the descriptor would.

class $Getter {
  constructor(name, get) {
    this.$name = name;
    this.$fget = get;
    this.$fset = undefined;
  }
  get $cls() {
    return $getter;
  }
  $forInstances(name, isSpecial) {
    return isSpecial ? { value: undefined, writable: true } : $describedBy(this, name, false);
  }
}

const $getter = $builtinType("getset_descriptor", $Getter);

function $getter$__get__(getter, instance, owner = null) {
  return instance === null && owner !== $NoneType ? getter : getter.$fget(instance);
}

function $getter$__set__(getter, instance, value) {
  if (getter.$fset) getter.$fset(instance, value);
  else
    $fail(
      $AttributeError,
      `attribute '${getter.$name}' of '${$typeName(instance)}' objects is not writable`,
    );
  return null;
}

class $ClassMethod {
  constructor(func) {
    this.$func = func;
  }
  get $cls() {
    return $classmethod;
  }
}

const $classmethod = $builtinType("classmethod", $ClassMethod);

function $py$classmethod(func) {
  return new $ClassMethod(func);
}

function $classmethod$__get__(method, instance, owner = null) {
  return $boundTo(method.$func, owner ?? $typeOf(instance));
}

function $classmethod$get$__func__(method) {
  return method.$func;
}

function $classmethod$get$__isabstractmethod__(method) {
  return $isAbstract(method.$func);
}

function $isAbstract(func) {
  return $truth($findAttr(func, "__isabstractmethod__") ?? false);
}

class $StaticMethod {
  constructor(func) {
    this.$func = func;
  }
  get $cls() {
    return $staticmethod;
  }
  $forInstances() {
    return { value: this.$func, writable: true };
  }
}

const $staticmethod = $builtinType("staticmethod", $StaticMethod);

function $py$staticmethod(func) {
  return new $StaticMethod(func);
}

function $staticmethod$__get__(method, instance, owner = null) {
  return method.$func;
}

function $staticmethod$__call__(method, args, kwargs) {
  return $callWith(method.$func, args, kwargs);
}

function $staticmethod$get$__func__(method) {
  return method.$func;
}

function $staticmethod$get$__isabstractmethod__(method) {
  return $isAbstract(method.$func);
}

class $Property {
  constructor() {
    this.$fget = this.$fset = this.$fdel = this.$doc = null;
    this.$name = "";
  }
  get $cls() {
    return $property;
  }
  $forInstances(name, isSpecial, cls) {
    const general = $describedBy(this, name, isSpecial);
    const hasFallback = $lookup(cls, "__getattr__") !== undefined;
    const direct = (f, count) =>
      f?.$onThis?.$sig && $signature(f.$sig).count === count && f.$onThis;
    if (isSpecial || hasFallback) return general;
    const fget = this.$fget;
    if (typeof fget === "function") {
      general.get = function () {
        return fget(this);
      };
    }
    return { get: direct(fget, 1) || general.get, set: direct(this.$fset, 2) || general.set };
  }
}

const $property = $builtinType("property", $Property);

function $py$property(fget = null, fset = null, fdel = null, doc = null) {
  const made = new $Property();
  $property$__init__(made, fget, fset, fdel, doc);
  return made;
}

function $property$__init__(property, fget = null, fset = null, fdel = null, doc = null) {
  Object.assign(property, { $fget: fget, $fset: fset, $fdel: fdel, $doc: doc });
  return null;
}

function $property$__set_name__(property, owner, name) {
  property.$name = ` '${name}'`;
  return null;
}

function $accessor(property, f, role, instance) {
  if (f !== null) return $fn(f);
  $fail(
    $AttributeError,
    `property${property.$name} of '${$typeOf(instance).$qualname}' object has no ${role}`,
  );
}

function $property$__get__(self, instance, owner = null) {
  const property = $raw(self);
  return instance === null
    ? self
    : $accessor(property, property.$fget, "getter", instance)(instance);
}

function $property$__set__(property, instance, value) {
  $accessor(property, property.$fset, "setter", instance)(instance, value);
  return null;
}

function $property$__delete__(property, instance) {
  $accessor(property, property.$fdel, "deleter", instance)(instance);
  return null;
}

function $changedProperty(self, change) {
  const { $fget, $fset, $fdel, $doc } = { ...$raw(self), ...change };
  return self.$v ? self.$cls($fget, $fset, $fdel) : $py$property($fget, $fset, $fdel, $doc);
}

function $property$getter(self, func) {
  return $changedProperty(self, { $fget: func });
}

function $property$setter(self, func) {
  return $changedProperty(self, { $fset: func });
}

function $property$deleter(self, func) {
  return $changedProperty(self, { $fdel: func });
}

function $property$get$fget(property) {
  return property.$fget;
}

function $property$get$fset(property) {
  return property.$fset;
}

function $property$get$fdel(property) {
  return property.$fdel;
}

function $property$get$__doc__(property) {
  return property.$doc ?? $findAttr(property.$fget, "__doc__") ?? null;
}

function $property$get$__isabstractmethod__(property) {
  return [property.$fget, property.$fset, property.$fdel].some($isAbstract);
}

// A slot is an ordinary property. Every other name that the program stores to gets a setter
// that refuses. The compiler calls this for a program that mentions `__slots__`.
function $enableSlots(storedNames) {
  $object.$applySlots = (cls) => $applySlots(cls, storedNames);
}

function $applySlots(cls, storedNames) {
  const declared = cls.$dict.get("__slots__");
  const own =
    declared === undefined ? [] : typeof declared === "string" ? [declared] : $items(declared);
  const hide = (name) =>
    /^__/.test(name) && !$isSpecial(name) ? `_${cls.$name.replace(/^_+/, "")}${name}` : name;
  const inherited = cls.$bases.flatMap((base) => [...(base.$slots ?? [])]);
  cls.$slots = new Set([...inherited, ...own.map(hide)]);
  const isOpen = (base) => (base.$isUsers ? !base.$isClosed : base.$isOpen);
  cls.$isClosed = declared !== undefined && !own.includes("__dict__") && !cls.$bases.some(isOpen);
  for (const name of own.filter((each) => cls.$dict.has(each))) {
    $fail($ValueError, `'${name}' in __slots__ conflicts with class variable`);
  }
  const proto = cls.prototype;
  if (!cls.$isClosed && !cls.$parent.$isClosed) return;
  for (const name of cls.$isClosed ? cls.$slots : storedNames) {
    if ($lookup(cls, name) === undefined)
      Object.defineProperty(proto, name, { writable: true, configurable: true });
  }
  for (const name of cls.$isClosed ? storedNames : $noNames) {
    if (cls.$slots.has(name) || $lookup(cls, name)?.$cls?.prototype.__get__) continue;
    const set = function (value) {
      $storeAttr(this, name, value);
    };
    const get = function () {
      return $plainAttr(this, this.$cls, name);
    };
    Object.defineProperty(proto, name, { ...$asField(name, { get, set }), configurable: true });
  }
}
