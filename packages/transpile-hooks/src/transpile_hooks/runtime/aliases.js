// Types as annotations spell them: `list[int]`, `int | None` and `type X = ...`.

class $Alias {
  constructor(origin, args) {
    this.$origin = origin;
    this.$args = args;
  }
  get $cls() {
    return $GenericAlias;
  }
}

const $GenericAlias = $builtinType("GenericAlias", $Alias);

function $py$GenericAlias(origin, arguments_) {
  return new $Alias(origin, arguments_ instanceof $Tuple ? arguments_ : new $Tuple([arguments_]));
}

function $subscriptClass(cls, key) {
  const hook = $findAttr(cls, "__class_getitem__");
  if (hook) return $fn(hook)(key);
  const isGeneric = cls.$mro.some(
    (each) => !each.$isUsers && /^(list|tuple|dict|.*set|type|enumerate|.*Group)$/.test(each.$name),
  );
  return isGeneric
    ? $py$GenericAlias(cls, key)
    : $fail($TypeError, `type '${cls.$name}' is not subscriptable`);
}

function $typeText(type) {
  if (Array.isArray(type)) return `[${type.map($typeText).join(", ")}]`;
  return type === $py$Ellipsis ? "..." : $isClass(type) ? $fullName(type) : $py$repr(type);
}

function $GenericAlias$__repr__(alias) {
  return $typeText(alias.$origin) + $typeText(alias.$args.$a);
}

function $GenericAlias$get$__origin__(alias) {
  return alias.$origin;
}

function $GenericAlias$get$__args__(alias) {
  return alias.$args;
}

function $GenericAlias$__getattr__(alias, name) {
  return $getattr(alias.$origin, name);
}

function $GenericAlias$__getitem__(alias, key) {
  return $substitute(alias, key);
}

// The type variables in a hint, in order. Each has `__constraints__`.
function $typeVariables(hint) {
  if (Array.isArray(hint)) return [...new Set(hint.flatMap($typeVariables))];
  if ($isClass(hint)) return [];
  if ($findAttr(hint, "__constraints__")) return [hint];
  return $typeVariables([...$items($findAttr(hint, "__args__") ?? [])]);
}

// `dict[str, T][int]`, for the aliases of `typing` too.
function $substitute(generic, key) {
  const variables = $typeVariables(generic);
  const values = key instanceof $Tuple ? key.$a : [key];
  if (!variables.length) $fail($TypeError, `${$py$repr(generic)} is not a generic class`);
  const fill = (hint) => {
    if (Array.isArray(hint)) return hint.map(fill);
    if (variables.includes(hint)) return values[variables.indexOf(hint)] ?? $NoneType;
    if (!$typeVariables(hint).length) return hint;
    const args = $items($getattr(hint, "__args__")).map(fill);
    if (hint.$options) return args.reduce((a, b) => $opOr(a, b));
    return hint.$origin ? new $Alias(hint.$origin, new $Tuple(args)) : hint._with(new $Tuple(args));
  };
  return fill(generic);
}

function $GenericAlias$__call__(alias, args, kwargs) {
  return $callWith(alias.$origin, args, kwargs);
}

function $GenericAlias$__mro_entries__(alias, bases) {
  return new $Tuple([alias.$origin]);
}

function $GenericAlias$__eq__(alias, other) {
  return alias.$origin === other?.$origin && $same(alias.$args, other.$args);
}

function $GenericAlias$__hash__(alias) {
  return $identity(alias.$origin);
}

function $GenericAlias$__or__(alias, other) {
  return $unionOf(alias, other);
}

function $GenericAlias$__ror__(alias, other) {
  return $unionOf(other, alias);
}

const $UnionType = $builtinType("UnionType");

function $unionOf(a, b) {
  const isType = (x) =>
    x === null || $isClass(x) || x.$origin !== undefined || x.$options !== undefined;
  if (!isType(a) || !isType(b)) return $py$NotImplemented;
  const all = [a, b].flatMap((x) => x?.$options ?? [x ?? $NoneType]);
  const options = all.filter((x, i) => all.findIndex((y) => $same(x, y)) === i);
  return options.length > 1
    ? Object.assign(new $UnionType.$Instance(), { $options: options })
    : options[0];
}

function $type$__or__(self, other) {
  return $unionOf(self, other);
}

function $type$__ror__(self, other) {
  return $unionOf(other, self);
}

function $UnionType$__or__(union, other) {
  return $unionOf(union, other);
}

function $UnionType$__ror__(union, other) {
  return $unionOf(other, union);
}

function $UnionType$__getitem__(union, key) {
  return $substitute(union, key);
}

function $UnionType$get$__args__(union) {
  return new $Tuple(union.$options);
}

function $UnionType$__repr__(union) {
  return union.$options.map((each) => (each === $NoneType ? "None" : $typeText(each))).join(" | ");
}

function $UnionType$__eq__(union, other) {
  const others = other?.$options;
  if (others === undefined) return $py$NotImplemented;
  return others.length === union.$options.length && union.$options.every((x) => $isIn(x, others));
}

function $UnionType$__hash__(union) {
  return union.$options.length;
}

function $UnionType$__instancecheck__(union, value) {
  return $py$isinstance(value, new $Tuple(union.$options));
}

function $UnionType$__subclasscheck__(union, cls) {
  return $py$issubclass(cls, new $Tuple(union.$options));
}

const $TypeAliasType = $builtinType("TypeAliasType");

function $typeAlias(name, evaluate) {
  const alias = new $TypeAliasType.$Instance();
  return Object.assign(alias, { $$__name__: name, $origin: alias, $evaluate: evaluate });
}

function $TypeAliasType$get$__value__(alias) {
  return (alias.$value ??= alias.$evaluate());
}

function $TypeAliasType$__repr__(alias) {
  return alias.$$__name__;
}

function $TypeAliasType$__getitem__(alias, key) {
  return $py$GenericAlias(alias, key);
}

function $TypeAliasType$__or__(alias, other) {
  return $unionOf(alias, other);
}
