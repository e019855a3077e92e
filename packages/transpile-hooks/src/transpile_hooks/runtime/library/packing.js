// Numbers as bytes, for `struct`, `array` and `memoryview`. `kind` is as in DataView's methods.

function $packNumber(kind, size, value, isLittle) {
  const view = new DataView(new ArrayBuffer(size));
  view["set" + kind](0, kind[0] === "B" ? BigInt(value) : Number(value), isLittle);
  return $bytesOf(String.fromCharCode(...new Uint8Array(view.buffer)));
}

function $unpackNumber(kind, data, isLittle) {
  const value = new DataView(Uint8Array.from(data.$s, (c) => c.charCodeAt(0)).buffer)["get" + kind](
    0,
    isLittle,
  );
  return kind[0] === "F" ? $box(value) : kind[0] === "B" ? $normal(value) : value;
}

// Lets the instances of a class pass for bytes wherever the runtime reads some.
function $actsAsBytes(cls, read) {
  Object.defineProperty(cls.prototype, "$s", {
    get() {
      return read(this).$s;
    },
  });
  cls.prototype.$isBuffer = true;
  cls.prototype.$decode = function (encoding, errors) {
    return $bytes$decode(this, encoding, errors);
  };
}
