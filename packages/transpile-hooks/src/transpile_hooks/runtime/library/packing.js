// Bytes for `struct`, `array`, `memoryview` and `base64`. `kind` is as in DataView's methods.

const $packed = new DataView(new ArrayBuffer(8));

function $packNumber(kind, size, value, isLittle) {
  $packed["set" + kind](0, kind[0] === "B" ? BigInt(value) : Number(value), isLittle);
  let text = "";
  for (let i = 0; i < size; i++) text += String.fromCharCode($packed.getUint8(i));
  return $bytesOf(text);
}

function $unpackNumber(kind, data, isLittle) {
  const text = data.$s;
  for (let i = 0; i < text.length; i++) $packed.setUint8(i, text.charCodeAt(i));
  const value = $packed["get" + kind](0, isLittle);
  return kind[0] === "F" ? $box(value) : kind[0] === "B" ? $normal(value) : value;
}

function $swappedBytes(text, from, to) {
  if (!text.includes(from[0]) && !text.includes(from[1])) return $bytesOf(text);
  const swap = (part) => part.split(from[1]).join(to[1]);
  return $bytesOf(text.split(from[0]).map(swap).join(to[0]));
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
