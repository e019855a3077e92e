// A bytearray is a list of byte values that borrows the methods of bytes.

class $ByteArray {
  constructor(codes) {
    this.$codes = codes;
  }
  get $cls() {
    return $bytearray;
  }
  get $s() {
    return $fromCodes(this.$codes);
  }
  $decode(encoding, errors) {
    return $bytes$decode(this, encoding, errors);
  }
  // Stores and gives true, if the index and the value are plainly in range.
  $putByte(index, value) {
    const fits = typeof value === "number" && (value & 255) === value && Number.isInteger(index);
    return fits && index >= 0 && index < this.$codes.length && (this.$codes[index] = value) >= 0;
  }
  $like(text) {
    return new $ByteArray($toCodes(text));
  }
}

const $bytearray = $builtinType("bytearray", $ByteArray, $bytes);

function $py$bytearray(source = 0, encoding = undefined, errors = undefined) {
  return new $ByteArray($byteCodes(source, encoding, errors));
}

function $bytearray$__init__(b, source = 0, encoding = undefined, errors = undefined) {
  b.$codes = $byteCodes(source, encoding, errors);
  return null;
}

function $bytearray$unset$__hash__() {}

function $bytearray$__repr__(self) {
  return `${$typeName(self)}(${$bytes$__repr__($raw(self))})`;
}

function $bytearray$__len__(b) {
  return b.$codes.length;
}

function $bytearray$__getitem__(b, key) {
  const codes = b.$codes;
  return key instanceof $Slice
    ? new $ByteArray($pick(codes, key))
    : codes[$position(key, codes.length, "bytearray")];
}

function $codesIn(iterable) {
  if (typeof iterable !== "string" && $isIterable(iterable)) return $items(iterable).map($byte);
  $fail($TypeError, "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
}

function $bytearray$__setitem__(b, key, value) {
  if (key instanceof $Slice) return $list$__setitem__(b.$codes, key, $codesIn(value));
  b.$codes[$position(key, b.$codes.length, "bytearray")] = $byte(value);
  return null;
}

function $bytearray$__delitem__(b, key) {
  return $list$__delitem__(
    b.$codes,
    key instanceof $Slice ? key : $position(key, b.$codes.length, "bytearray"),
  );
}

function $bytearray$__iadd__(self, other) {
  $list$extend($raw(self).$codes, $toCodes($asBytes(other)));
  return self;
}

function $bytearray$__imul__(self, times) {
  $list$__imul__($raw(self).$codes, $index(times));
  return self;
}

function $bytearray$append(b, value) {
  return $list$append(b.$codes, $byte(value));
}

function $bytearray$extend(b, iterable) {
  return $list$extend(b.$codes, $codesIn(iterable));
}

function $bytearray$insert(b, index, value) {
  return $list$insert(b.$codes, index, $byte(value));
}

function $bytearray$pop(b, index = -1) {
  return b.$codes.length
    ? $list$pop(b.$codes, index)
    : $fail($IndexError, "pop from empty bytearray");
}

function $bytearray$remove(b, value) {
  return b.$codes.includes($byte(value))
    ? $list$remove(b.$codes, value)
    : $fail($ValueError, "value not found in bytearray");
}

function $bytearray$clear(b) {
  return $list$clear(b.$codes);
}

function $bytearray$copy(b) {
  return new $ByteArray(b.$codes.slice());
}

function $bytearray$reverse(b) {
  return $list$reverse(b.$codes);
}
