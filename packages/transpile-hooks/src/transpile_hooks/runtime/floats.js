// A float is a plain number unless it is whole: then it is boxed, to tell it from an int.
// Where the compiler has proved that a value is a float, it is always a plain number.

class $Float {
  constructor(value) {
    this.$f = value;
  }
  get $cls() {
    return $float;
  }
  valueOf() {
    return this.$f;
  }
  toJSON() {
    return this.$f;
  }
}

const $float = $builtinType("float", $Float);

function $box(x) {
  return Number.isInteger(x) ? new $Float(x) : x;
}

// A real number as a plain one.
function $toFloat(x) /* float */ {
  return typeof x === "number" ? x : x instanceof $Float ? x.$f : $convertToFloat(x);
}

function $convertToFloat(x) {
  return (
    $realIn(x) ?? $floatByMethod(x) ?? $fail($TypeError, `must be real number, not ${$typeName(x)}`)
  );
}

// The plain number in an int, a bool, a float or an instance of a subclass; otherwise undefined.
function $realIn(x) {
  const value = $raw(x);
  if (typeof value === "number" || typeof value === "boolean" || value instanceof $Float)
    return Number(value);
  if (typeof value !== "bigint") return undefined;
  return Number.isFinite(Number(value))
    ? Number(value)
    : $fail($OverflowError, "int too large to convert to float");
}

function $floatByMethod(x) {
  const result = $special(x, "__float__")?.call(x);
  if (result === undefined) return $realIn($asIndex(x));
  if ($isA(result, $float)) return $realIn(result);
  $fail($TypeError, `${$typeName(x)}.__float__ returned non-float (type ${$typeName(result)})`);
}

function $py$float(x = 0) /* float */ {
  if (typeof x === "number") return x;
  const converted = typeof x === "string" ? undefined : $floatByMethod(x);
  const text = typeof $raw(x) === "string" ? $raw(x) : $raw(x)?.$s;
  if (converted !== undefined) return converted;
  if (text === undefined)
    $fail($TypeError, `float() argument must be a string or a real number, not '${$typeName(x)}'`);
  return (
    $parseFloat(text) ?? $fail($ValueError, `could not convert string to float: ${$py$repr(x)}`)
  );
}

function $parseFloat(text) {
  if (/^-?\d+\.?\d*$/.test(text)) return Number(text);
  const bare = $asciiNumeral(text)
    .toLowerCase()
    .replace(/(?<=\d)_(?=\d)/g, "");
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(bare)) return Number(bare);
  if (/^[-+]?inf(inity)?$/.test(bare)) return bare[0] === "-" ? -Infinity : Infinity;
  return /^[-+]?nan$/.test(bare) ? NaN : undefined;
}

function $truncate(x) /* int */ {
  if (Math.abs(x) <= 9007199254740991) return Math.trunc(x) + 0;
  if (Number.isFinite(x)) return BigInt(x);
  $fail(
    x !== x ? $ValueError : $OverflowError,
    `cannot convert float ${x !== x ? "NaN" : "infinity"} to integer`,
  );
}

function $floatDiv(a, b) /* float */ {
  return b !== 0 ? a / b : $failNumber($ZeroDivisionError, "float division by zero");
}

// A failure that V8 can see to be a number, which keeps the caller's floats unboxed.
function $failNumber(cls, message) {
  return +$fail(cls, message);
}

function $floatMod(a, b) /* float */ {
  if (b === 0) $fail($ZeroDivisionError, "float modulo");
  const r = a % b;
  return r === 0 ? (b < 0 ? -0 : 0) : r < 0 !== b < 0 ? r + b : r;
}

function $floatFloorDiv(a, b) /* float */ {
  if (b === 0) $fail($ZeroDivisionError, "float floor division by zero");
  const r = a % b;
  const quotient = (a - r) / b - (r !== 0 && r < 0 !== b < 0 ? 1 : 0);
  return quotient === 0
    ? 0 * (a / b)
    : Math.floor(quotient) + (quotient - Math.floor(quotient) > 0.5 ? 1 : 0);
}

function $floatPow(a, b) /* float */ {
  const r = b === 2 ? a * a : b === 0.5 && a > 0 ? Math.sqrt(a) : $power(a, b);
  if (Number.isFinite(r)) return r;
  if (a === 1 || (a === -1 && Math.abs(b) === Infinity)) return 1;
  if (a === 0 && b < 0 && b !== -Infinity)
    $fail($ZeroDivisionError, "0.0 cannot be raised to a negative power");
  if (!Number.isFinite(a) || !Number.isFinite(b)) return r;
  throw $raise($error($OverflowError, 34, "Numerical result out of range"));
}

// V8's power is often a bit off. For a whole exponent, squaring in twice the precision is not.
function $power(a, b) {
  if ($powers.fractional && !Number.isInteger(b)) return $powers.fractional(a, b);
  const rough = a ** b;
  const size = Math.abs(rough);
  if (!Number.isInteger(b) || Math.abs(b) > 1e6 || !(size > 1e-290 && size < 1e290)) return rough;
  let high = 1;
  let low = 0;
  for (let bit = 31 - Math.clz32(Math.abs(b)); bit >= 0; bit--) {
    let product = high * high;
    let rest = $productError(high, high, product) + 2 * high * low;
    if ((Math.abs(b) >> bit) & 1) {
      const scaled = product * a;
      rest = $productError(product, a, scaled) + rest * a;
      product = scaled;
    }
    high = product + rest;
    low = rest - (high - product);
  }
  if (b >= 0) return high;
  const inverse = 1 / high;
  const one = inverse * high;
  return inverse + inverse * (1 - one - $productError(inverse, high, one) - inverse * low);
}

// What rounding took from `product`, by Dekker's splitting.
function $productError(a, b, product) {
  const aHigh = a * 134217729 - (a * 134217729 - a);
  const bHigh = b * 134217729 - (b * 134217729 - b);
  return (
    aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh)
  );
}

function $floatText(x) /* str */ {
  const size = Math.abs(x);
  if (size >= 1e-4 && size < 1e16) return Number.isInteger(x) ? x + ".0" : "" + x;
  if (size === 0) return 1 / x < 0 ? "-0.0" : "0.0";
  if (!Number.isFinite(x)) return x !== x ? "nan" : x < 0 ? "-inf" : "inf";
  return x.toExponential().replace(/([-+])(\d)$/, "$10$2");
}

// A finite number as an exact fraction of two BigInts.
function $ratio(x) {
  let shift = 0;
  for (; !Number.isInteger(x); shift++) x *= 2;
  return [BigInt(x), 1n << BigInt(shift)];
}

// `x * 10**places`, exactly, rounded half to even.
function $scaled(x, places) {
  const [top, bottom] = $ratio(x);
  const unit = 10n ** BigInt(Math.abs(places));
  return places < 0 ? $roundedQuotient(top, bottom * unit) : $roundedQuotient(top * unit, bottom);
}

const $powersOfTen = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

// `x * 10**places` rounded, if that is too far from a tie for the product's error to matter.
// Otherwise -1.
function $nearestUnits(x, places) {
  const scaled = places >= 0 && places < 10 ? x * $powersOfTen[places] : Infinity;
  const units = Math.round(scaled);
  return scaled < 1e12 && Math.abs(scaled - units) < 0.499 ? units : -1;
}

// A finite `x >= 0` with a number of decimals. `toFixed` would round a tie up.
function $fixed(x, places) {
  const units = $nearestUnits(x, places);
  if (units >= 0) {
    const digits = ("" + units).padStart(places + 1, "0");
    return places ? digits.slice(0, -places) + "." + digits.slice(-places) : digits;
  }
  const isTie = (x * 2 ** (places + 1)) % 2 === 1;
  if (x < 1e21 && places <= 100 && !isTie) return x.toFixed(places);
  const digits = String($scaled(x, places)).padStart(places + 1, "0");
  return places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

function $float$__round__(x, ndigits = null) {
  const value = Number(x);
  if (ndigits === null) {
    const nearest = Math.round(value);
    return $truncate(nearest - value === 0.5 && nearest % 2 ? nearest - 1 : nearest);
  }
  const places = Math.max($size(ndigits), -400);
  if (!Number.isFinite(value) || value === 0 || places > 400) return x;
  const size = Math.abs(value);
  const units = $nearestUnits(size, places);
  const rounded =
    units >= 0
      ? units / $powersOfTen[places]
      : Number(places >= 0 ? $fixed(size, places) : `${$scaled(size, places)}e${-places}`);
  return $box(value < 0 ? -rounded : rounded);
}

function $py$round(number, ndigits = null) {
  if (typeof number === "number" && !Number.isInteger(number))
    return $float$__round__(number, ndigits);
  const method = $special(number, "__round__");
  if (!method) $fail($TypeError, `type ${$typeName(number)} doesn't define __round__ method`);
  return ndigits === null ? method.call(number) : method.call(number, ndigits);
}

function $onFloats(a, b, operation) {
  const [x, y] = [$realIn(a), $realIn(b)];
  return x === undefined || y === undefined ? $py$NotImplemented : $box(operation(x, y));
}

function $floatDivmod(a, b) {
  const [x, y] = [$realIn(a), $realIn(b)];
  if (x === undefined || y === undefined) return $py$NotImplemented;
  if (y === 0) $fail($ZeroDivisionError, "float divmod()");
  return new $Tuple([$box($floatFloorDiv(x, y)), $box($floatMod(x, y))]);
}

function $floatPower(a, b) {
  const [x, y] = [$realIn(a), $realIn(b)];
  const isComplex = x < 0 && x > -Infinity && Number.isFinite(y) && !Number.isInteger(y);
  return isComplex
    ? $complexPower({ $re: x, $im: 0 }, { $re: y, $im: 0 })
    : $onFloats(a, b, $floatPow);
}

// JavaScript compares a number with a BigInt exactly.
function $compareFloat(a, b, test) {
  const other = $intIn(b) ?? $realIn(b);
  return other === undefined ? $py$NotImplemented : test(Number(a), other);
}

function $float$__add__(a, b) {
  return $onFloats(a, b, (x, y) => x + y);
}

function $float$__radd__(a, b) {
  return $onFloats(b, a, (x, y) => x + y);
}

function $float$__sub__(a, b) {
  return $onFloats(a, b, (x, y) => x - y);
}

function $float$__rsub__(a, b) {
  return $onFloats(b, a, (x, y) => x - y);
}

function $float$__mul__(a, b) {
  return $onFloats(a, b, (x, y) => x * y);
}

function $float$__rmul__(a, b) {
  return $onFloats(b, a, (x, y) => x * y);
}

function $float$__truediv__(a, b) {
  return $onFloats(a, b, $floatDiv);
}

function $float$__rtruediv__(a, b) {
  return $onFloats(b, a, $floatDiv);
}

function $float$__floordiv__(a, b) {
  return $onFloats(a, b, $floatFloorDiv);
}

function $float$__rfloordiv__(a, b) {
  return $onFloats(b, a, $floatFloorDiv);
}

function $float$__mod__(a, b) {
  return $onFloats(a, b, $floatMod);
}

function $float$__rmod__(a, b) {
  return $onFloats(b, a, $floatMod);
}

function $float$__divmod__(a, b) {
  return $floatDivmod(a, b);
}

function $float$__rdivmod__(a, b) {
  return $floatDivmod(b, a);
}

function $float$__pow__(a, b, mod = null) {
  return mod !== null ? $py$NotImplemented : $floatPower(a, b);
}

function $float$__rpow__(a, b) {
  return $floatPower(b, a);
}

function $float$__eq__(a, b) {
  return $compareFloat(a, b, (x, y) => x == y);
}

function $float$__lt__(a, b) {
  return $compareFloat(a, b, (x, y) => x < y);
}

function $float$__le__(a, b) {
  return $compareFloat(a, b, (x, y) => x <= y);
}

function $float$__gt__(a, b) {
  return $compareFloat(a, b, (x, y) => x > y);
}

function $float$__ge__(a, b) {
  return $compareFloat(a, b, (x, y) => x >= y);
}

function $float$__pos__(x) {
  return x;
}

function $float$__float__(x) {
  return x;
}

function $float$conjugate(x) {
  return x;
}

function $float$get$real(x) {
  return x;
}

function $float$get$imag(x) {
  return $box(0);
}

function $float$__neg__(x) {
  return $box(-x);
}

function $float$__abs__(x) {
  return $box(Math.abs(x));
}

function $float$__bool__(x) {
  return Number(x) !== 0;
}

function $float$__int__(x) {
  return $truncate(Number(x));
}

function $float$__trunc__(x) {
  return $truncate(Number(x));
}

function $float$__floor__(x) {
  return $truncate(Math.floor(x));
}

function $float$__ceil__(x) {
  return $truncate(Math.ceil(x));
}

function $float$__repr__(x) {
  return $floatText(Number(x));
}

function $float$is_integer(x) {
  return x instanceof $Float;
}

function $float$__hash__(x) {
  return $py$hash(x);
}

function $float$as_integer_ratio(x) {
  const value = Number(x);
  if (Number.isFinite(value)) return new $Tuple($ratio(value).map($normal));
  $fail(
    x !== x ? $ValueError : $OverflowError,
    `cannot convert ${x !== x ? "NaN" : "Infinity"} to integer ratio`,
  );
}

function $float$hex(x) {
  const value = Number(x);
  if (!Number.isFinite(value)) return $floatText(value);
  const [bits] = new BigUint64Array(Float64Array.of(value).buffer);
  const [sign, exponent] = [bits >> 63n ? "-" : "", Number((bits >> 52n) & 2047n)];
  if (value === 0) return sign + "0x0.0p+0";
  const power = Math.max(exponent, 1) - 1023;
  const fraction = BigInt.asUintN(52, bits).toString(16).padStart(13, "0");
  return `${sign}0x${exponent ? 1 : 0}.${fraction}p${power < 0 ? "" : "+"}${power}`;
}

function $float$class$fromhex(cls, text) {
  const parts = /^\s*([-+]?)(?:0x)?(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d+))?\s*$/i.exec(
    text,
  );
  if (!parts)
    return $box(
      $parseFloat(text) ?? $fail($ValueError, "invalid hexadecimal floating-point string"),
    );
  const [, sign, whole, fraction, power = 0] = parts;
  const shift = BigInt(power) - BigInt(4 * fraction.length);
  const digits = BigInt(`0x${whole}${fraction}`);
  const size = shift < 0n ? $intDiv(digits, 1n << -shift) : $toFloat(digits << shift);
  return $box(sign === "-" ? -size : size);
}

// Set by `math`, in a program that may take such a power.
const $powers = { fractional: null };
