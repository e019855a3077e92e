// Modules as values, and the dicts that show an object's attributes.

function $runModule(body) {
  if (body.$hasRun) return;
  body.$hasRun = true;
  try {
    body();
  } catch (error) {
    body.$hasRun = false;
    throw error;
  }
}

function $member(value, name, module) {
  return value !== undefined
    ? value
    : $fail($AttributeError, `module '${module}' has no attribute '${name}'`);
}

function $imported(value, module, name) {
  if (value === undefined) $fail($ImportError, `cannot import name '${name}' from '${module}'`);
}

function $noModule(name) {
  const error = $error($ModuleNotFoundError, `No module named '${name}'`);
  error.$_name = name;
  return $raise(error);
}

const $module = $builtinType("module");

function $moduleObject(accessors) {
  const module = new $module.$Instance();
  $module.$isOpen = true;
  for (const [name, [get, set]] of Object.entries(accessors)) {
    const refuse = () =>
      $fail($TypeError, `compiled code can replace '${name}' only as module.${name} = ...`);
    const key = $isSpecial(name) ? "$$" + name : name;
    Object.defineProperty(module, key, {
      get,
      set: set ?? refuse,
      enumerable: true,
      configurable: true,
    });
  }
  module.$title = `module '${module.$$__name__}'`;
  return module;
}

function $module$__getattr__(self, name) {
  return self.$$__getattr__ ? $fn(self.$$__getattr__)(name) : $noAttribute(self, name);
}

function $module$__repr__(self) {
  return `<${self.$title}>`;
}

function $namespace(variables) {
  const bound = Object.entries(variables).filter(([, value]) => value !== undefined);
  return $dictOf(bound.flat());
}

function $ownEntries(o) {
  const slots = o.$cls?.$slots;
  return Object.keys(o)
    .filter((key) => (key[0] !== "$" || key[1] === "$") && o[key] !== undefined && !slots?.has(key))
    .map((key) => [key.replace("$$", ""), $fields.read(key, o[key])]);
}

// `obj.__dict__`. It passes for an instance of a subclass of dict, whose `$v` is a fresh copy of
// the attributes, and whose changes are written back.
const $viewOfAttributes = Object.create($object.prototype, {
  $cls: { value: $dict },
  $v: {
    get() {
      return $dictOf($ownEntries(this.$viewed).flat());
    },
  },
});

function $attributeView(o) {
  const view = Object.create($viewOfAttributes);
  view.$viewed = o;
  view.$edit = (change) => {
    const before = view.$v;
    const after = $dict$copy(before);
    const result = change(after);
    for (const [name] of $entries(before))
      if ($find(after, name) < 0) $storeOwn(o, name, undefined);
    for (const [name, value] of $entries(after)) {
      if ($dict$get(before, name, view) !== value) $storeOwn(o, name, value);
    }
    return result;
  };
  view.$put = (name, value) => $storeOwn(o, name, value);
  view.$read = (name) =>
    typeof name === "string" && !o.$cls?.$slots?.has(name) ? $ownAttr(o, name) : undefined;
  view.$find = (name) => {
    const method = $bind($lookup($dict, name), view, $dict);
    if (!/^(update|pop|popitem|setdefault|clear|__ior__)$/.test(name)) return method;
    const edit = (args, kwargs) =>
      view.$edit((copy) => $callWith($getattr(copy, name), args, kwargs));
    return $builtin(edit, `${name}(*args,**kwargs)`);
  };
  return view;
}

function $object$get$__dict__(self) {
  return $hasDict(self) ? $attributeView(self) : $noAttribute(self, "__dict__");
}

function $object$set$__dict__(self, value) {
  const entries = $entries(value);
  for (const [name] of $ownEntries(self)) $storeOwn(self, name, undefined);
  for (const [name, item] of entries) $storeOwn(self, name, item);
}

function $type$get$__dict__(self) {
  return $dictOf([...self.$dict].flat());
}

function $py$vars(value) {
  if ($isClass(value)) return $type$get$__dict__(value);
  if ($hasDict(value)) return $attributeView(value);
  $fail($TypeError, "vars() argument must have __dict__ attribute");
}

function $py$dir(value) /* list */ {
  return $py$sorted($special(value, "__dir__").call(value));
}

function $object$__dir__(self) {
  const cls = $isClass(self) ? self : $typeOf(self);
  const own = cls !== self && $hasDict(self) ? $ownEntries(self).map(([name]) => name) : [];
  const inherited = self?.$title ? [] : cls.$mro.flatMap((each) => [...each.$dict.keys()]);
  return [...new Set([...own, ...(cls.$slots ?? []), ...inherited])];
}
