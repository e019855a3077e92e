// Reading and writing attributes. An instance's attribute is a JavaScript property of the same
// name, or `$$name` where that property would hide something that must win.

// `value` is what the property access at the place of use found.
function $attr(value, o, name) {
  return value === undefined || typeof value === "function" ? $finishAttr(value, o, name) : value;
}

// For `name`, `length` and `prototype`, which JavaScript's functions, arrays and strings have.
function $objectAttr(value, o, name) {
  return typeof o === "object" && !Array.isArray(o) ? $attr(value, o, name) : $getattr(o, name);
}

function $finishAttr(value, o, name) {
  if (value === undefined || o.$cls === undefined) return $getattr(o, name);
  return value.$unbound === undefined ? value : $boundTo(value.$unbound, o);
}

// An object on which `.name(...)` is the call that Python means.
function $on(o, method, name) {
  return typeof method === "function" ? o : $standIn(o, name);
}

// For the names of methods that JavaScript's primitives, arrays and functions have too.
function $onObject(o, method, name) {
  return typeof method === "function" && o.$cls !== undefined ? o : $standIn(o, name);
}

function $standIn(o, name) {
  const found = $getattr(o, name);
  return { [name]: typeof found === "function" ? found : (...args) => $fn(found)(...args) };
}

// An object on which `.name = value` is the assignment that Python means.
function $into(isPlain, o) {
  if (isPlain === true) return o;
  $assignee = o;
  return $assigner;
}

let $assignee = null;

// JavaScript evaluates the value after `$into`, so the compiler passes only a finished one.
const $assigner = new Proxy(
  {},
  { set: (_, name, value) => !$py$setattr($assignee, name, $fields.read(name, value)) },
);

function $getattr(o, name) {
  if (typeof o === "function" && name === "__name__" && o.$cls === $type) return o.$name;
  const found = $storedAttr(o, name) ?? $seekAttr(o, name);
  return found === undefined ? $noAttribute(o, name) : found;
}

// Undefined if there is no such attribute.
function $findAttr(o, name) {
  const isOrdinary = o?.$plain && o.__getattr__ === undefined && name.charCodeAt(0) !== 95;
  if (isOrdinary && !(name in o)) return undefined;
  return $storedAttr(o, name) ?? $unless($AttributeError, () => $seekAttr(o, name));
}

// An attribute of an ordinary instance that is its own, and so needs no look at the class.
function $storedAttr(o, name) {
  return o?.$plain && Object.hasOwn(o, name) ? $fields.read(name, o[name]) : undefined;
}

function $seekAttr(o, name) {
  const cls = $typeOf(o);
  const fallback = cls.prototype.__getattr__;
  if (fallback === undefined && !cls.$intercepts) return $plainAttr(o, cls, name);
  const seek = () =>
    cls.$intercepts ? cls.prototype.__getattribute__.call(o, name) : $plainAttr(o, cls, name);
  if (fallback === undefined) return seek();
  const found = $unless($AttributeError, seek);
  return found === undefined ? fallback.call(o, name) : found;
}

function $plainAttr(o, cls, name) {
  if (name === "__class__" && o?.$plain && !cls.$dict.has(name)) return cls;
  if (o?.$find !== undefined) return o.$find(name);
  const member = $lookup(cls, name);
  const isFunction = typeof o === "function" && o.$mro === undefined;
  if (!isFunction && $isDataDescriptor(member) && $special(member, "__get__"))
    return $bind(member, o, cls);
  const own = $isClass(o) ? $classAttr(o, name) : $ownAttr(o, name);
  return own === undefined ? $bind(member, o, cls) : own;
}

function $ownAttr(o, name) {
  if (o === null || Array.isArray(o) || Object(o) !== o) return undefined;
  if (typeof o === "object" && Object.hasOwn(o, name)) return $fields.read(name, o[name]);
  return o["$$" + name];
}

function $classAttr(cls, name) {
  const member = $lookup(cls, name);
  const value = $bindToClass(member, name, cls);
  // A property of the class's own makes the next read, or call, as quick as on an instance.
  const isSteady = value === member || member?.$func !== undefined;
  if (
    value !== undefined &&
    isSteady &&
    cls.$cached &&
    !/^(__|name$|length$|prototype$)/.test(name)
  ) {
    if (
      !cls.$cls.$intercepts &&
      (member?.$cls === undefined || member.$func || !$special(member, "__get__"))
    ) {
      Object.defineProperty(cls, name, {
        value: $fields.write(name, value),
        writable: true,
        configurable: true,
      });
      cls.$cached.add(name);
    }
  }
  return value;
}

function $bindToClass(member, name, cls) {
  const isImplicit = name === "__init_subclass__" || name === "__class_getitem__";
  return isImplicit && member?.$sig ? $boundTo(member, cls) : $bind(member, undefined, cls);
}

// A class's member as an instance sees it, or as the class does if `instance` is undefined.
function $bind(member, instance, cls) {
  if (member?.$cls !== undefined) {
    const get = member.$cls.prototype.__get__;
    return get === undefined ? member : get.call(member, instance ?? null, cls);
  }
  const binds = typeof member === "function" && instance !== undefined;
  return binds && $onInstances(member) !== member ? $boundTo(member, instance) : member;
}

function $isDataDescriptor(member) {
  const proto = member?.$cls?.prototype;
  return proto !== undefined && (proto.__set__ ?? proto.__delete__) !== undefined;
}

function $noAttribute(o, name) {
  const owner = $isClass(o) ? `type object '${o.$name}'` : `'${$typeName(o)}' object`;
  const error = $error($AttributeError, `${o?.$title ?? owner} has no attribute '${name}'`);
  error.$name = name;
  error.$obj = o;
  throw $raise(error);
}

// Stores, or deletes if `value` is undefined, as `object.__setattr__` would.
function $storeAttr(o, name, value) {
  const cls = $typeOf(o);
  const member = $lookup(cls, name);
  const isFunction = cls === $function;
  if (!isFunction && $isDataDescriptor(member)) {
    const hook = value === undefined ? "__delete__" : "__set__";
    const method = $special(member, hook) ?? $fail($AttributeError, hook);
    return value === undefined ? method.call(member, o) : method.call(member, o, value);
  }
  if ($isClass(o)) {
    if (!o.$isUsers)
      $fail($TypeError, `cannot set '${name}' attribute of immutable type '${o.$name}'`);
    if (value === undefined && !o.$dict.has(name)) $noAttribute(o, name);
    return $setMember(o, name, value);
  }
  if (!$hasDict(o) && !cls.$slots?.has(name)) {
    if (member === undefined) $noAttribute(o, name);
    $fail($AttributeError, `'${cls.$name}' object attribute '${name}' is read-only`);
  }
  if (value === undefined && $ownAttr(o, name) === undefined) $noAttribute(o, name);
  $storeOwn(o, name, value);
}

function $hasDict(o) {
  const cls = $typeOf(o);
  return cls.$isUsers ? !cls.$isClosed : cls === $function || cls.$isOpen === true;
}

function $storeOwn(o, name, value) {
  const cls = $typeOf(o);
  const isAside = typeof o === "function" || cls.$intercepts || $isSpecial(name);
  const key = isAside || $isDataDescriptor($lookup(cls, name)) ? "$$" + name : name;
  value = $fields.write(key, value);
  if (Object.hasOwn(o, key) && value !== undefined) o[key] = value;
  else if (value === undefined) delete o[key];
  else
    Object.defineProperty(o, key, { value, writable: true, enumerable: true, configurable: true });
}

function $attributeName(name) {
  if (typeof $raw(name) === "string") return $raw(name);
  $fail($TypeError, `attribute name must be string, not '${$typeName(name)}'`);
}

function $py$getattr(value, name, default_ = undefined) {
  if (default_ === undefined) {
    const key = $attributeName(name);
    const isInstance = typeof value === "object" && value?.$plain !== undefined;
    const isOrdinary = isInstance && key.charCodeAt(0) > 95;
    return isOrdinary ? $attr($fields.read(key, value[key]), value, key) : $getattr(value, key);
  }
  const found = $findAttr(value, $attributeName(name));
  return found === undefined ? default_ : found;
}

function $py$hasattr(value, name) /* bool */ {
  return $findAttr(value, $attributeName(name)) !== undefined;
}

function $py$setattr(target, name, value) {
  const key = $attributeName(name);
  if (target?.$plain && Object.hasOwn(target, key)) target[key] = $fields.write(key, value);
  else if (target?.$isUsers && target.$cls.prototype.__setattr__ === $object.prototype.__setattr__)
    $storeAttr(target, key, value);
  else $special(target, "__setattr__").call(target, key, value);
  return null;
}

function $py$delattr(target, name) {
  $special(target, "__delattr__").call(target, $attributeName(name));
  return null;
}

// Reading a variable that may be unbound.
function $local(value, name) {
  if (value !== undefined) return value;
  $fail(
    $UnboundLocalError,
    `cannot access local variable '${name}' where it is not associated with a value`,
  );
}

function $free(value, name) {
  if (value !== undefined) return value;
  const where = "where it is not associated with a value in enclosing scope";
  $fail($NameError, `cannot access free variable '${name}' ${where}`);
}

function $global(value, name) {
  return value !== undefined ? value : $fail($NameError, `name '${name}' is not defined`);
}

function $isBound(value) /* bool */ {
  return value !== undefined;
}
