// The members of `object` and `type`, and the builtin singletons.

function $object$static$__new__(cls, args, kwargs) {
  if (!$isClass(cls)) $fail($TypeError, "object.__new__(X): X is not a type object");
  const abstract = $abstractNames(cls).sort();
  if (abstract.length) {
    const methods = `method${abstract.length > 1 ? "s" : ""} ${abstract.join(", ")}`;
    $fail($TypeError, `Can't instantiate abstract class ${cls.$name} with abstract ${methods}`);
  }
  if (!cls.$isUsers && cls !== $object) $fail($TypeError, `cannot create '${cls.$name}' instances`);
  if ((args.length || kwargs?.$size) && $lookup(cls, "__new__") !== $lookup($object, "__new__")) {
    $fail($TypeError, "object.__new__() takes exactly one argument (the type to instantiate)");
  }
  return new cls.$Instance();
}

function $object$__init__(self, args, kwargs) {
  if (!args.length && !kwargs?.$size) return null;
  const cls = $typeOf(self);
  if ($lookup(cls, "__init__") !== $lookup($object, "__init__")) {
    $fail($TypeError, "object.__init__() takes exactly one argument (the instance to initialize)");
  }
  if ($lookup(cls, "__new__") !== $lookup($object, "__new__")) return null;
  $fail($TypeError, `${cls.$name}() takes no arguments`);
}

function $object$class$__init_subclass__(cls, kwargs) {
  if (kwargs?.$size)
    $fail($TypeError, `${cls.$name}.__init_subclass__() takes no keyword arguments`);
  return null;
}

function $object$class$__subclasshook__(cls, other) {
  return $py$NotImplemented;
}

function $object$__repr__(self) {
  return `<${$fullName($typeOf(self))} object at ${$address(self)}>`;
}

function $object$__str__(self) {
  return $py$repr(self);
}

function $object$__format__(self, spec) {
  if (spec) $fail($TypeError, `unsupported format string passed to ${$typeName(self)}.__format__`);
  return $toStr(self);
}

function $object$__eq__(self, other) {
  return self === other || $py$NotImplemented;
}

function $object$__ne__(self, other) {
  const equal = $special(self, "__eq__").call(self, other);
  return equal === $py$NotImplemented ? equal : !$truth(equal);
}

function $object$__hash__(self) {
  return $identity(self);
}

function $object$__getattribute__(self, name) {
  const found = $plainAttr(self, $typeOf(self), name);
  return found === undefined ? $noAttribute(self, name) : found;
}

function $object$__setattr__(self, name, value) {
  $storeAttr(self, $attributeName(name), value);
  return null;
}

function $object$__delattr__(self, name) {
  $storeAttr(self, $attributeName(name), undefined);
  return null;
}

function $object$get$__class__(self) {
  return $typeOf(self);
}

function $object$set$__class__(self, cls) {
  if (!cls?.$isUsers || !self?.$cls?.$isUsers) {
    $fail(
      $TypeError,
      "__class__ assignment only supported for mutable types or ModuleType subclasses",
    );
  }
  Object.setPrototypeOf(self, cls.prototype);
}

function $fullName(cls) {
  return cls.$module === "builtins" ? cls.$qualname : `${cls.$module}.${cls.$qualname}`;
}

let $identities = 0;

const $foreignIdentities = new Map();

const $weakIdentities = new WeakMap();

function $identity(o) {
  if (o?.$cls !== undefined) return o.$id ?? $stamp(o);
  const table = Object(o) === o ? $weakIdentities : $foreignIdentities;
  if (!table.has(o)) table.set(o, ++$identities);
  return table.get(o);
}

function $stamp(o) {
  return Object.defineProperty(o, "$id", { value: ++$identities }).$id;
}

function $py$id(value) /* small */ {
  return 0x7f0000000000 + 16 * $identity(value);
}

function $address(o) {
  return "0x" + $py$id(o).toString(16);
}

function $py$callable(value) /* bool */ {
  return typeof value === "function" || $special(value, "__call__") !== undefined;
}

function $py$type(args, kwargs) {
  if (args.length === 1) return $typeOf(args[0]);
  if (args.length !== 3) $fail($TypeError, "type() takes 1 or 3 arguments");
  const meta = $metaclassFor($type, $items(args[1]));
  return meta === $type
    ? $type$static$__new__(meta, ...args, kwargs)
    : $callWith(meta, args, kwargs);
}

function $type$static$__new__(meta, name, bases, namespace, kwargs) {
  const entries = $entries($raw(namespace));
  const options = kwargs ?? { $keys: [], $values: [] };
  return $createClass(meta, name, [...$items(bases)], entries, options.$values, options.$keys);
}

function $type$__init__(cls, args, kwargs) {
  return null;
}

function $type$__call__(self, args, kwargs) {
  return $instantiate(self, [...args, ...(kwargs?.$values ?? [])], kwargs?.$keys ?? $noNames);
}

function $type$class$__prepare__(meta, args, kwargs) {
  return new $Dict([], []);
}

function $type$__repr__(self) {
  return `<class '${$fullName(self)}'>`;
}

function $type$__instancecheck__(self, value) {
  return $isA(value, self);
}

function $type$__subclasscheck__(self, cls) {
  if (!$isClass(cls)) $fail($TypeError, "issubclass() arg 1 must be a class");
  return cls.$mro.includes(self);
}

function $type$get$__name__(self) {
  return self.$name;
}

function $type$set$__name__(self, name) {
  self.$name = name;
}

function $type$get$__qualname__(self) {
  return self.$qualname;
}

function $type$set$__qualname__(self, name) {
  self.$qualname = name;
}

function $type$get$__module__(self) {
  return self.$module;
}

function $type$set$__module__(self, name) {
  $setMember(self, "__module__", (self.$module = name));
}

function $type$get$__bases__(self) {
  return new $Tuple(self.$bases);
}

function $type$get$__base__(self) {
  return self.$bases[0] ?? null;
}

function $type$get$__mro__(self) {
  return new $Tuple(self.$mro);
}

function $type$mro(self) {
  return [...self.$mro];
}

function $type$__subclasses__(self) {
  return [...self.$subclasses];
}

function $type$get$__annotations__(self) {
  if (!self.$dict.has("__annotations__")) $setMember(self, "__annotations__", new $Dict([], []));
  return self.$dict.get("__annotations__");
}

function $type$set$__annotations__(self, value) {
  $setMember(self, "__annotations__", value);
}

const $NoneType = $builtinType("NoneType");

function $py$NoneType() {
  return null;
}

function $NoneType$__repr__(self) {
  return "None";
}

function $NoneType$__bool__(self) {
  return false;
}

const $NotImplementedType = $builtinType("NotImplementedType");

const $py$NotImplemented = new $NotImplementedType.$Instance();

function $NotImplementedType$__repr__(self) {
  return "NotImplemented";
}

const $ellipsis = $builtinType("ellipsis");

const $py$Ellipsis = new $ellipsis.$Instance();

function $ellipsis$__repr__(self) {
  return "Ellipsis";
}
