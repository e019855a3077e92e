// Equality, ordering and hashing. The `Test` forms give the truth of the result.

function $eq(a, b) {
  const plain = $plainEquality(a, b);
  if (plain !== undefined) return plain;
  if (a?.$equalsItself && (b === null || b.$equalsItself)) return a === b;
  if ($areAlike(a, b)) return $orMirrored(a.__eq__(b), a, b, "__eq__", "==");
  const result = $dispatch(a, b, "__eq__", "__eq__", true);
  return result === undefined ? a === b : result;
}

// Undefined if a special method must decide.
function $plainEquality(a, b) {
  if (typeof a !== "object" || a === null) {
    if (typeof a === "function") return undefined;
    if (typeof a === typeof b && (a !== null || b === null)) return a === b;
    if (b === null || typeof b === "string") return false;
    return typeof a === "number" && b instanceof $Float ? a === b.$f : undefined;
  }
  if (a instanceof $Tuple) return b instanceof $Tuple ? $sameTuples(a, b) : undefined;
  if (Array.isArray(a)) return Array.isArray(b) ? $sameItems(a, b) : undefined;
  if (a instanceof $Float) return $numberIn(b) < Infinity ? a.$f === $numberIn(b) : undefined;
}

function $ne(a, b) {
  const plain = $plainEquality(a, b);
  if (plain !== undefined) return !plain;
  const result = $dispatch(a, b, "__ne__", "__ne__", true);
  return result === undefined ? a !== b : result;
}

function $eqTest(a, b) {
  return typeof a === "number" && typeof b === "number" ? a === b : $eqOther(a, b);
}

function $eqOther(a, b) {
  return typeof a === "string" && typeof b === "string" ? a === b : $truth($eq(a, b));
}

function $neTest(a, b) {
  return typeof a === "number" && typeof b === "number" ? a !== b : $neOther(a, b);
}

function $neOther(a, b) {
  return typeof a === "string" && typeof b === "string" ? a !== b : $truth($ne(a, b));
}

// Equality as containers see it: an object equals itself.
function $same(a, b) {
  if (typeof a === "number" && typeof b === "number") return a === b || (a !== a && b !== b);
  return (
    a === b || (a instanceof $Tuple && b instanceof $Tuple ? $sameTuples(a, b) : $eqOther(a, b))
  );
}

function $sameTuples(a, b) {
  if (a.$size !== b.$size) return false;
  if (a.$all !== null) return $sameItems(a.$all, b.$all);
  return $same(a.$x, b.$x) && $same(a.$y, b.$y) && (a.$size < 3 || $same(a.$z, b.$z));
}

function $sameItems(a, b) {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !$same(a[i], b[i])) return false;
  return true;
}

function $lt(a, b) {
  if (typeof a === "number" && typeof b === "number") return a < b;
  if ($areAlike(a, b)) return $orMirrored(a.__lt__(b), a, b, "__gt__", "<");
  const order = $plainOrder(a, b);
  return order === order ? order < 0 : $ordered(a, b, "__lt__", "__gt__", "<");
}

function $ltTest(a, b) {
  return typeof a === "number" && typeof b === "number" ? a < b : $ltOther(a, b);
}

function $ltOther(a, b) {
  // Heaps and sorts compare tuples, which their first items mostly decide.
  if (a instanceof $Tuple && b instanceof $Tuple) {
    const x = a.$x;
    const y = b.$x;
    if (typeof x === "number" && typeof y === "number" && (x < y || x > y)) return x < y;
    const order = $tupleOrder(a, b);
    if (order === order) return order < 0;
  }
  return typeof a === "string" && typeof b === "string" ? $textOrder(a, b) < 0 : $truth($lt(a, b));
}

function $le(a, b) {
  if (typeof a === "number" && typeof b === "number") return a <= b;
  if ($areAlike(a, b)) return $orMirrored(a.__le__(b), a, b, "__ge__", "<=");
  const order = $plainOrder(a, b);
  return order === order ? order <= 0 : $ordered(a, b, "__le__", "__ge__", "<=");
}

function $leTest(a, b) {
  return typeof a === "number" && typeof b === "number" ? a <= b : $truth($le(a, b));
}

function $gt(a, b) {
  if (typeof a === "number" && typeof b === "number") return a > b;
  if ($areAlike(a, b)) return $orMirrored(a.__gt__(b), a, b, "__lt__", ">");
  const order = $plainOrder(a, b);
  return order === order ? order > 0 : $ordered(a, b, "__gt__", "__lt__", ">");
}

function $gtTest(a, b) {
  return typeof a === "number" && typeof b === "number" ? a > b : $truth($gt(a, b));
}

function $ge(a, b) {
  if (typeof a === "number" && typeof b === "number") return a >= b;
  if ($areAlike(a, b)) return $orMirrored(a.__ge__(b), a, b, "__le__", ">=");
  const order = $plainOrder(a, b);
  return order === order ? order >= 0 : $ordered(a, b, "__ge__", "__le__", ">=");
}

function $geTest(a, b) {
  return typeof a === "number" && typeof b === "number" ? a >= b : $truth($ge(a, b));
}

// Negative, zero or positive for numbers, strings and tuples of them. NaN for anything else.
function $plainOrder(a, b) {
  if (typeof a === "string") return typeof b === "string" ? $textOrder(a, b) : NaN;
  if (a instanceof $Tuple && b instanceof $Tuple) return $tupleOrder(a, b);
  return $numberIn(a) - $numberIn(b);
}

function $tupleOrder(a, b) {
  for (let i = 0; i < a.$size && i < b.$size; i++) {
    const x = $tupleAt(a, i);
    const y = $tupleAt(b, i);
    const order = typeof x === "number" && typeof y === "number" ? x - y : $plainOrder(x, y);
    if (order !== 0) return order;
  }
  return a.$size - b.$size;
}

// By code point: JavaScript's order puts the surrogates before U+E000.
function $textOrder(a, b) {
  const size = Math.min(a.length, b.length);
  for (let i = 0; i < size; i++) {
    const x = a.charCodeAt(i);
    const y = b.charCodeAt(i);
    if (x !== y) return (x | y) < 0xd800 ? x - y : a.codePointAt(i) - b.codePointAt(i);
  }
  return a.length - b.length;
}

function $ordered(a, b, name, mirror, symbol) {
  const result = $dispatch(a, b, name, mirror, true);
  return result !== undefined ? result : $unordered(a, b, symbol);
}

// Two instances of one class of the user's, whose methods can be called at once.
function $areAlike(a, b) {
  return a?.$plain !== undefined && a.$cls === b?.$cls;
}

function $orMirrored(result, a, b, mirror, symbol) {
  if (result === $py$NotImplemented) result = b[mirror](a);
  if (result !== $py$NotImplemented) return result;
  return symbol === "==" ? a === b : $unordered(a, b, symbol);
}

function $unordered(a, b, symbol) {
  $fail(
    $TypeError,
    `'${symbol}' not supported between instances of '${$typeName(a)}' and '${$typeName(b)}'`,
  );
}

// Compares two arrays by their first items that differ, or else by length.
function $compareItems(a, b, compare) {
  if (b === undefined) return $py$NotImplemented;
  for (let i = 0; i < a.length && i < b.length; i++)
    if (!$same(a[i], b[i])) return compare(a[i], b[i]);
  return compare(a.length, b.length);
}

// Hashes are CPython's 64-bit ones, since they decide the order of a set. `$hash` returns the low
// half and leaves the high half here.
let $high = 0;

// Views of the same 64 bits, between which a hash converts without BigInt arithmetic.
const $halves = new Int32Array(2);
const $wholeHash = new BigInt64Array($halves.buffer);
const $asDouble = new Float64Array($halves.buffer);

function $hash(x) {
  if (typeof x === "number" && (x | 0) === x) {
    $high = x >> 31;
    return x === -1 ? -2 : x;
  }
  return x instanceof $Tuple ? $hashTuple(x) : $hashOther(x);
}

function $hashOther(x) {
  if (typeof x === "string") return $hashText(x);
  if (typeof x === "number" || x instanceof $Float) return $hashNumber($numberIn(x));
  if (x?.$readsTuple && x.__hash__ === $tuple.prototype.__hash__) return $hashTuple(x.$v);
  if (x?.$hashesByIdentity) return $hash($identity(x));
  const method = $special(x, "__hash__") ?? $fail($TypeError, `unhashable type: '${$typeName(x)}'`);
  let hash = $raw(method.call(x));
  if (typeof hash === "boolean" || hash === -1) return $hash(Number(hash));
  if (!$isInt(hash)) $fail($TypeError, "__hash__ method should return an integer");
  if (typeof hash === "number") {
    $high = Math.floor(hash / 4294967296);
    return hash | 0;
  }
  if (BigInt.asIntN(64, hash) !== hash) hash = BigInt($int$__hash__(hash));
  $wholeHash[0] = hash;
  $high = $halves[1];
  return $halves[0];
}

// The value modulo 2**61 - 1, where multiplying by a power of two is a rotation.
function $hashNumber(x) {
  if (!Number.isFinite(x)) return $hash(x !== x ? 0 : Math.sign(x) * 314159);
  $asDouble[0] = x;
  const exponent = ($halves[1] >>> 20) & 2047;
  const digits =
    (($halves[1] & 0xfffff) + (exponent ? 0x100000 : 0)) * 2 ** 32 + ($halves[0] >>> 0);
  const turn = (Math.max(exponent, 1) - 1075 + 61 * 18) % 61;
  const wrapped = Math.floor(digits / $powersOfTwo[61 - turn]);
  const kept = (digits - wrapped * $powersOfTwo[61 - turn]) * $powersOfTwo[turn];
  const low = kept | wrapped;
  $high = (kept / 2 ** 32) | (wrapped / 2 ** 32);
  if (x >= 0) return low;
  if (low === 1 && $high === 0) return $hash(-1);
  $high = ~$high + (low === 0 ? 1 : 0);
  return -low | 0;
}

// CPython's differs from run to run, so any will do.
function $hashText(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++)
    hash = (Math.imul(hash ^ text.charCodeAt(i), 0x01000193) + 0x9e37) | 0;
  $high = 0;
  return hash;
}

// The high half of the product of two unsigned 32-bit numbers.
function $productHigh(a, b) {
  const lower = (Math.imul(a >>> 16, b & 0xffff) + (Math.imul(a & 0xffff, b & 0xffff) >>> 16)) | 0;
  const upper = (Math.imul(a & 0xffff, b >>> 16) + (lower & 0xffff)) | 0;
  return (Math.imul(a >>> 16, b >>> 16) + (lower >>> 16) + (upper >>> 16)) | 0;
}

// xxHash's round over the items' hashes, on two halves.
function $hashTuple(tuple) {
  const size = tuple.$size;
  let low = 0x165667c5;
  let high = 0x27d4eb2f;
  for (let i = 0; i < size; i++) {
    const item = $hash($tupleAt(tuple, i));
    const product = Math.imul(item, 0x27d4eb4f);
    const sum = (low + product) | 0;
    const carry = sum >>> 0 < product >>> 0 ? 1 : 0;
    const cross = Math.imul(item, 0xc2b2ae3d) + Math.imul($high, 0x27d4eb4f);
    const upper = (high + carry + cross + $productHigh(item, 0x27d4eb4f)) | 0;
    const turnedLow = (sum << 31) | (upper >>> 1);
    const turnedHigh = (upper << 31) | (sum >>> 1);
    low = Math.imul(turnedLow, 0x85ebca87);
    high = Math.imul(turnedLow, 0x9e3779b1) + Math.imul(turnedHigh, 0x85ebca87);
    high = (high + $productHigh(turnedLow, 0x85ebca87)) | 0;
  }
  const tail = size ^ 0x165667c5 ^ 3527539;
  const total = (low + tail) | 0;
  $high = (high + 0x27d4eb2f + (total >>> 0 < tail >>> 0 ? 1 : 0)) | 0;
  return total;
}

function $joinHalves(low) {
  if (Math.abs($high * 4294967296 + (low >>> 0)) <= 9007199254740991)
    return $high * 4294967296 + (low >>> 0);
  $halves[0] = low;
  $halves[1] = $high;
  return $wholeHash[0];
}

function $py$hash(value) /* int */ {
  return $joinHalves($hash(value));
}

// Objects can define any subset of these, and `object` supplies the rest.
function $object$__lt__(self, other) {
  return $py$NotImplemented;
}

function $object$__le__(self, other) {
  return $py$NotImplemented;
}

function $object$__gt__(self, other) {
  return $py$NotImplemented;
}

function $object$__ge__(self, other) {
  return $py$NotImplemented;
}
