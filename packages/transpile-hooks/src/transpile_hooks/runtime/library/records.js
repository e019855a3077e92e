// For the classes that the library makes at run time: named tuples, dataclasses and abstract ones.

function $recordOf(cls, items) {
  const self = new cls.$Instance();
  self.$v = new $Tuple(items);
  return self;
}

// A `__new__` with a parameter for each field.
function $recordMaker(name, fields, defaults) {
  const required = fields.length - defaults.length;
  const fill = (item, i) => (item === undefined ? defaults[i - required] : item);
  const parameters = ["_cls", ...fields.map((field, i) => (i < required ? field : field + "="))];
  const general = $defFlat((cls, ...items) => $recordOf(cls, items.map(fill)), `${name}.__new__(${parameters})`);
  const make = (cls, ...items) => (items.length === fields.length ? $recordOf(cls, items) : general(cls, ...items));
  make.$flat = general.$flat;
  return $def(make, general.$sig, defaults);
}

function $recordField(place) {
  const get = function () {
    return this.$v.$a[place];
  };
  const refuse = () => $fail($AttributeError, "can't set attribute");
  return $py$property($method(get, "field(self)"), refuse, refuse);
}

// A function with the signature `text`, whose body gets an array of one value for each parameter.
// An argument that was left out is `missing` there.
function $withSignature(text, body, missing) {
  return $defFlat((...values) => body(values.map((value) => (value === undefined ? missing : value))), text);
}

function $abstractMembers(cls) {
  const names = new Set([...cls.$dict.keys(), ...cls.$bases.flatMap($abstractNames)]);
  const isAbstract = (member) => Object(member) === member && !$isClass(member) && $isAbstract(member);
  return [...names].filter((name) => isAbstract($lookup(cls, name)));
}

// Gives a dataclass `__slots__`. The defaults must leave the class, where they would conflict.
function $closeDataclass(cls, names) {
  for (const name of names) if (cls.$dict.has(name)) $setMember(cls, name, undefined);
  $setMember(cls, "__slots__", new $Tuple(names));
  $object.$applySlots?.(cls);
}
