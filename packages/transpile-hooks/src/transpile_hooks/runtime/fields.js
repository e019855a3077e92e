// Attributes that the compiler expects to hold floats. Under their names, a property that is a
// plain number is a float, whole or not, and an int is a BigInt however small.

// How the rest of the runtime reads and writes a property, which is as it is unless enabled.
const $fields = { names: new Set(), read: (name, value) => value, write: (name, value) => value };

function $enableFloatFields(list) {
  const names = ($fields.names = new Set(list));
  $fields.read = (name, value) => (names.has(name) ? $unpackField(value) : value);
  $fields.write = (name, value) => (names.has(name) ? $packField(value) : value);
}

function $packField(value) {
  if (typeof value === "number") return Number.isInteger(value) ? BigInt(value) : value;
  return value instanceof $Float ? value.$f : value;
}

function $unpackField(value) {
  return typeof value === "number"
    ? $box(value)
    : typeof value === "bigint"
      ? $normal(value)
      : value;
}

const $blank = Object.create(null);

// In place of `$attr`.
function $floatField(value, o, name) {
  return typeof value === "number" && !Number.isInteger(value) && o.$cls !== undefined
    ? value
    : $unpackOther(value, o, name);
}

function $unpackOther(value, o, name) {
  if (typeof value === "number" && o.$cls !== undefined) return $box(value);
  return typeof value === "bigint" ? $normal(value) : $attr(value, o, name);
}

// A property for a prototype, whose values go through `$fields`.
function $asField(name, property) {
  if (!$fields.names.has(name)) return property;
  if (!property.get) return { ...property, value: $fields.write(name, property.value) };
  return {
    get() {
      return $fields.write(name, property.get.call(this));
    },
    set(value) {
      property.set.call(this, $fields.read(name, value));
    },
  };
}
