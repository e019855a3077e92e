// The hot paths of `collections.namedtuple`.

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
  const general = $defFlat(
    (cls, ...items) =>
      $recordOf(
        cls,
        fields.map((_, i) => fill(items[i], i)),
      ),
    `${name}.__new__(${parameters})`,
  );
  const make = (cls, ...items) =>
    items.length === fields.length ? $recordOf(cls, items) : general(cls, ...items);
  make.$flat = general.$flat;
  return $def(make, general.$sig, defaults);
}

function $recordField(place) {
  const get = function () {
    return $tupleAt(this.$v, place);
  };
  const refuse = () => $fail($AttributeError, "can't set attribute");
  return $py$property($method(get, "field(self)"), refuse, refuse);
}
