// An int is a safe JavaScript integer, never -0, or else a BigInt. A bool is a boolean.

const $int = $builtinType("int");

const $bool = $makeType("bool", [$int], $metaclass);

function $isInt(x) {
  return Number.isInteger(x) || typeof x === "bigint";
}

function $normal(big) {
  return big >= -9007199254740991n && big <= 9007199254740991n ? Number(big) : big;
}

// The int in an int, a bool or an instance of a subclass; otherwise undefined.
function $intIn(x) {
  const value = $raw(x);
  return $isInt(value) ? value : typeof value === "boolean" ? Number(value) : undefined;
}

function $index(x) /* int */ {
  return Number.isInteger(x)
    ? x
    : ($asIndex(x) ??
        $fail($TypeError, `'${$typeName(x)}' object cannot be interpreted as an integer`));
}

function $asIndex(x) {
  const own = $intIn(x);
  if (own !== undefined) return own;
  const result = $special(x, "__index__")?.call(x);
  if (result === undefined) return undefined;
  return (
    $intIn(result) ?? $fail($TypeError, `__index__ returned non-int (type ${$typeName(result)})`)
  );
}

// An index as a number, for use as a size or a position.
function $size(x) {
  return Number($index(x));
}

function $intAdd(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a + b;
    if (Math.abs(r) <= 9007199254740991) return r;
  }
  return $bigAdd(a, b);
}

function $bigAdd(a, b) {
  return $normal(BigInt(a) + BigInt(b));
}

function $intSub(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a - b;
    if (Math.abs(r) <= 9007199254740991) return r;
  }
  return $bigSub(a, b);
}

function $bigSub(a, b) {
  return $normal(BigInt(a) - BigInt(b));
}

function $intMul(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a * b;
    if (Math.abs(r) <= 9007199254740991) return r + 0;
  }
  return $bigMul(a, b);
}

function $bigMul(a, b) {
  return $normal(BigInt(a) * BigInt(b));
}

function $intFloorDiv(a, b) {
  return typeof a === "number" && typeof b === "number" && b !== 0
    ? Math.floor(a / b) + 0
    : $bigFloorDiv(a, b);
}

function $bigFloorDiv(a, b) {
  if (b === 0) $fail($ZeroDivisionError, "integer division or modulo by zero");
  const [x, y] = [BigInt(a), BigInt(b)];
  const quotient = x / y;
  return $normal(x < 0n !== y < 0n && quotient * y !== x ? quotient - 1n : quotient);
}

// JavaScript's `%` is slow on anything but 32-bit integers.
function $intMod(a, b) {
  if (b === 2 && typeof a === "number") return a & 1;
  if (typeof a === "number" && typeof b === "number" && a >= 0 && b > 0)
    return a - Math.floor(a / b) * b;
  return $otherMod(a, b);
}

function $otherMod(a, b) {
  if (b === 0) $fail($ZeroDivisionError, "integer modulo by zero");
  if (typeof a === "number" && typeof b === "number") {
    const r = a % b;
    return r !== 0 && r < 0 !== b < 0 ? r + b : r + 0;
  }
  const r = BigInt(a) % BigInt(b);
  return $normal(r !== 0n && r < 0n !== b < 0 ? r + BigInt(b) : r);
}

function $intDiv(a, b) /* float */ {
  if (b === 0) $fail($ZeroDivisionError, "division by zero");
  if (typeof a === "number" && typeof b === "number") return a / b;
  const [x, y] = [a, b].map((each) => BigInt(each < 0 ? -each : each));
  // Enough bits of the quotient, and one more for any remainder, that it rounds only once.
  const shift = 64 + $int$bit_length(y) - $int$bit_length(x);
  const [top, bottom] = shift > 0 ? [x << BigInt(shift), y] : [x, y << BigInt(-shift)];
  const bits = Number((top / bottom) | (top % bottom ? 1n : 0n));
  const size = bits * 2 ** -(shift >> 1) * 2 ** -(shift - (shift >> 1));
  if (size === Infinity) $fail($OverflowError, "integer division result too large for a float");
  return a < 0 !== b < 0 ? -size : size;
}

function $intPow(a, b) {
  if (b < 0) return $box($floatPow($toFloat(a), $toFloat(b)));
  if (b === 2) return $intMul(a, a);
  if (typeof a === "number" && typeof b === "number" && b < 54) {
    let r = 1;
    for (let i = 0; i < b; i++) r *= a;
    if (Math.abs(r) <= 9007199254740991) return r + 0;
  }
  return $normal(BigInt(a) ** BigInt(b));
}

function $modularPow(base, exponent, modulus) {
  if (modulus === 0) $fail($ValueError, "pow() 3rd argument cannot be 0");
  if ($isCount(base) && $isCount(exponent) && $isCount(modulus)) {
    let power = 1 % modulus;
    for (; exponent > 0; exponent = Math.floor(exponent / 2)) {
      if (exponent & 1) power = $productMod(power, base, modulus);
      base = $productMod(base, base, modulus);
    }
    return power;
  }
  const m = BigInt(modulus < 0 ? -modulus : modulus);
  let factor = ((BigInt(base) % m) + m) % m;
  if (exponent < 0) {
    let [a, b, x, y] = [factor, m, 1n, 0n];
    while (b) [a, b, x, y] = [b, a % b, y, x - (a / b) * y];
    if (a !== 1n) $fail($ValueError, "base is not invertible for the given modulus");
    factor = x;
  }
  let result = 1n;
  for (const bit of (exponent < 0 ? -exponent : exponent).toString(2)) {
    result = (result * result * (bit === "1" ? factor : 1n)) % m;
  }
  return $intMod($normal(result), modulus);
}

const $powersOfTwo = Float64Array.from({ length: 64 }, (_, i) => Number(1n << BigInt(i)));

function $intShl(a, b) {
  if (typeof a === "number" && b >= 0 && b < 64) {
    const r = a * $powersOfTwo[b];
    if (Math.abs(r) <= 9007199254740991) return r;
  }
  return $normal(BigInt(a) << $shiftCount(b));
}

function $intShr(a, b) {
  if (typeof a === "number" && b >= 0 && b < 64) return Math.floor(a / $powersOfTwo[b]);
  return $normal(BigInt(a) >> $shiftCount(b));
}

function $shiftCount(count) {
  return count < 0 ? $fail($ValueError, "negative shift count") : BigInt(count);
}

function $intAnd(a, b) {
  if (typeof a !== "number" || typeof b !== "number") return $normal(BigInt(a) & BigInt(b));
  if ((a | 0) === a && (b | 0) === b) return a & b;
  return $fromWords(Math.floor(a / 4294967296) & Math.floor(b / 4294967296), a & b);
}

function $intOr(a, b) {
  if (typeof a !== "number" || typeof b !== "number") return $normal(BigInt(a) | BigInt(b));
  if ((a | 0) === a && (b | 0) === b) return a | b;
  return $fromWords(Math.floor(a / 4294967296) | Math.floor(b / 4294967296), a | b);
}

function $intXor(a, b) {
  if (typeof a !== "number" || typeof b !== "number") return $normal(BigInt(a) ^ BigInt(b));
  if ((a | 0) === a && (b | 0) === b) return a ^ b;
  return $fromWords(Math.floor(a / 4294967296) ^ Math.floor(b / 4294967296), a ^ b);
}

function $fromWords(high, low) {
  const value = high * 4294967296 + (low >>> 0);
  return value < -9007199254740991 ? BigInt(value) : value;
}

function $onInts(a, b, operation) {
  const [x, y] = [$intIn(a), $intIn(b)];
  return x === undefined || y === undefined ? $py$NotImplemented : operation(x, y);
}

// Of two bools, `&`, `|` and `^` give a bool.
function $onBits(a, b, operation) {
  const result = $onInts(a, b, operation);
  return typeof a === "boolean" && typeof b === "boolean" ? result === 1 : result;
}

function $int$__add__(a, b) {
  return $onInts(a, b, $intAdd);
}

function $int$__radd__(a, b) {
  return $onInts(b, a, $intAdd);
}

function $int$__sub__(a, b) {
  return $onInts(a, b, $intSub);
}

function $int$__rsub__(a, b) {
  return $onInts(b, a, $intSub);
}

function $int$__mul__(a, b) {
  return $onInts(a, b, $intMul);
}

function $int$__rmul__(a, b) {
  return $onInts(b, a, $intMul);
}

function $int$__truediv__(a, b) {
  return $onInts(a, b, $boxing($intDiv));
}

function $int$__rtruediv__(a, b) {
  return $onInts(b, a, $boxing($intDiv));
}

function $int$__floordiv__(a, b) {
  return $onInts(a, b, $intFloorDiv);
}

function $int$__rfloordiv__(a, b) {
  return $onInts(b, a, $intFloorDiv);
}

function $int$__mod__(a, b) {
  return $onInts(a, b, $intMod);
}

function $int$__rmod__(a, b) {
  return $onInts(b, a, $intMod);
}

function $int$__divmod__(a, b) {
  return $onInts(a, b, $py$divmod);
}

function $int$__rdivmod__(a, b) {
  return $onInts(b, a, $py$divmod);
}

function $int$__lshift__(a, b) {
  return $onInts(a, b, $intShl);
}

function $int$__rlshift__(a, b) {
  return $onInts(b, a, $intShl);
}

function $int$__rshift__(a, b) {
  return $onInts(a, b, $intShr);
}

function $int$__rrshift__(a, b) {
  return $onInts(b, a, $intShr);
}

function $int$__and__(a, b) {
  return $onBits(a, b, $intAnd);
}

function $int$__rand__(a, b) {
  return $onBits(b, a, $intAnd);
}

function $int$__or__(a, b) {
  return $onBits(a, b, $intOr);
}

function $int$__ror__(a, b) {
  return $onBits(b, a, $intOr);
}

function $int$__xor__(a, b) {
  return $onBits(a, b, $intXor);
}

function $int$__rxor__(a, b) {
  return $onBits(b, a, $intXor);
}

function $int$__eq__(a, b) {
  return $onInts(a, b, (x, y) => x === y);
}

function $int$__lt__(a, b) {
  return $onInts(a, b, (x, y) => x < y);
}

function $int$__le__(a, b) {
  return $onInts(a, b, (x, y) => x <= y);
}

function $int$__gt__(a, b) {
  return $onInts(a, b, (x, y) => x > y);
}

function $int$__ge__(a, b) {
  return $onInts(a, b, (x, y) => x >= y);
}

function $int$__pos__(n) {
  return $intIn(n);
}

function $int$__int__(n) {
  return $intIn(n);
}

function $int$__index__(n) {
  return $intIn(n);
}

function $int$__trunc__(n) {
  return $intIn(n);
}

function $int$__floor__(n) {
  return $intIn(n);
}

function $int$__ceil__(n) {
  return $intIn(n);
}

function $int$conjugate(n) {
  return $intIn(n);
}

function $int$get$real(n) {
  return $intIn(n);
}

function $int$get$numerator(n) {
  return $intIn(n);
}

function $int$__pow__(a, b, mod = null) {
  if (mod === null) return $onInts(a, b, $intPow);
  return $onInts(a, b, (x, y) => $onInts(x, mod, (_, m) => $modularPow(x, y, m)));
}

function $int$__rpow__(a, b) {
  return $onInts(b, a, $intPow);
}

function $int$__neg__(n) {
  return $intSub(0, $intIn(n));
}

function $int$__abs__(n) {
  return n < 0 ? -n : $intIn(n);
}

function $int$__invert__(n) {
  return $invert($intIn(n));
}

function $int$__bool__(n) {
  return !!n;
}

function $int$__float__(n) /* float */ {
  return $toFloat(n);
}

function $int$__hash__(n) {
  const hash = typeof n === "bigint" ? $normal(n % 2305843009213693951n) : Number(n);
  return hash === -1 ? -2 : hash;
}

function $int$__repr__(n) {
  return String($intIn(n));
}

function $bool$__repr__(flag) {
  return flag ? "True" : "False";
}

function $int$__round__(n, ndigits = null) {
  if (ndigits === null || $index(ndigits) >= 0) return $intIn(n);
  const unit = 10n ** BigInt(-$index(ndigits));
  return $normal($roundedQuotient(BigInt(n), unit) * unit);
}

// BigInt division that rounds half to even.
function $roundedQuotient(top, bottom) {
  if (top < 0n) return -$roundedQuotient(-top, bottom);
  const [quotient, twice] = [top / bottom, (top % bottom) * 2n];
  return twice > bottom || (twice === bottom && quotient % 2n) ? quotient + 1n : quotient;
}

function $int$get$imag(n) {
  return 0;
}

function $int$get$denominator(n) {
  return 1;
}

function $int$as_integer_ratio(n) {
  return new $Tuple([$intIn(n), 1]);
}

function $int$is_integer(n) {
  return true;
}

function $int$bit_length(n) /* small */ {
  const size = n < 0 ? -n : n;
  if (size < 4294967296) return 32 - Math.clz32(Number(size));
  const digits = size.toString(16);
  return digits.length * 4 + 28 - Math.clz32(parseInt(digits[0], 16));
}

function $int$bit_count(n) /* small */ {
  return $intIn(n).toString(2).replace(/[-0]/g, "").length;
}

function $inByteOrder(bytes, order) {
  if (order !== "big" && order !== "little")
    $fail($ValueError, "byteorder must be either 'little' or 'big'");
  return order === "big" ? bytes : bytes.reverse();
}

function $int$to_bytes(n, length = 1, byteorder = "big", /* * */ signed = false) {
  if ($size(length) < 0) $fail($ValueError, "length argument must be non-negative");
  if (n < 0 && !$truth(signed)) $fail($OverflowError, "can't convert negative int to unsigned");
  const [value, bits] = [BigInt(n), 8 * length];
  if (($truth(signed) ? BigInt.asIntN : BigInt.asUintN)(bits, value) !== value)
    $fail($OverflowError, "int too big to convert");
  const digits = length
    ? BigInt.asUintN(bits, value)
        .toString(16)
        .padStart(2 * length, "0")
    : "";
  return $py$bytes(
    $inByteOrder(
      (digits.match(/../g) ?? []).map((pair) => parseInt(pair, 16)),
      byteorder,
    ),
  );
}

function $int$class$from_bytes(cls, bytes, byteorder = "big", /* * */ signed = false) {
  const codes = $inByteOrder($byteCodes(bytes), byteorder);
  const value = BigInt("0x0" + codes.map((code) => code.toString(16).padStart(2, "0")).join(""));
  const result = $normal($truth(signed) ? BigInt.asIntN(8 * codes.length, value) : value);
  return cls === $int ? result : cls(result);
}

function $py$bool(x = false) /* bool */ {
  return $truth(x);
}

function $py$int(x = 0, base = undefined) /* int */ {
  if (typeof x === "number" && base === undefined) return $truncate(x);
  if (typeof x === "string" && base === undefined) return $parseInt(x, 10, x);
  if (x instanceof $Float && base === undefined) return $truncate(x.$f);
  const text = typeof $raw(x) === "string" ? $raw(x) : $raw(x)?.$s;
  const convert = typeof x === "string" ? undefined : $special(x, "__int__");
  if (text !== undefined && !convert)
    return $parseInt(text, base === undefined ? 10 : $size(base), x);
  if (base !== undefined) $fail($TypeError, "int() can't convert non-string with explicit base");
  const result = convert ? convert.call(x) : ($asIndex(x) ?? $special(x, "__trunc__")?.call(x));
  if (result === undefined) {
    const kinds = "a string, a bytes-like object or a real number";
    $fail($TypeError, `int() argument must be ${kinds}, not '${$typeName(x)}'`);
  }
  return (
    $intIn(result) ?? $fail($TypeError, `__int__ returned non-int (type ${$typeName(result)})`)
  );
}

// A numeral without surrounding space, and with ASCII digits for those of other scripts.
function $asciiNumeral(text) {
  return $str$strip(text).replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    let run = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - run - 1))) run++;
    return run % 10;
  });
}

// Undefined unless the text is the ASCII digits of a safe integer, after an optional minus.
function $fewDigits(text, base) {
  const start = text[0] === "-" ? 1 : 0;
  let size = 0;
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const digit = code >= 48 && code <= 57 ? code - 48 : (code | 32) >= 97 ? (code | 32) - 87 : 36;
    if (digit >= base || size > 2 ** 47) return undefined;
    size = size * base + digit;
  }
  return text.length === start ? undefined : start ? 0 - size : size;
}

function $parseInt(text, base, original) {
  const plain = base >= 2 && base <= 36 ? $fewDigits(text, base) : undefined;
  return plain ?? $parseNumeral(text, base, original);
}

function $parseNumeral(text, base, original) {
  if (base && (base < 2 || base > 36))
    $fail($ValueError, "int() base must be >= 2 and <= 36, or 0");
  let [, sign, body] = /^([-+]?)(.*)$/s.exec($asciiNumeral(text).toLowerCase());
  const prefixed = { "0x": 16, "0o": 8, "0b": 2 }[body.slice(0, 2)];
  const radix = base || prefixed || 10;
  const hasStrayZero = !base && !prefixed && /^0.*[1-9]/.test(body);
  if (prefixed === radix) body = body.replace(/^.._?/, "");
  const digits = body.replaceAll("_", "");
  if (
    hasStrayZero ||
    !/^[a-z\d]+(_[a-z\d]+)*$/.test(body) ||
    [...digits].some((d) => parseInt(d, 36) >= radix)
  ) {
    $fail($ValueError, `invalid literal for int() with base ${base}: ${$py$repr(original)}`);
  }
  const prefix = { 2: "0b", 8: "0o", 10: "", 16: "0x" }[radix];
  const step = (total, digit) => total * BigInt(radix) + BigInt(parseInt(digit, 36));
  const size = prefix === undefined ? [...digits].reduce(step, 0n) : BigInt(prefix + digits);
  return $normal(sign === "-" ? -size : size);
}

function $withPrefix(x, radix, prefix) {
  return $index(x)
    .toString(radix)
    .replace(/^-?/, "$&" + prefix);
}

function $py$bin(x) /* str */ {
  return $withPrefix(x, 2, "0b");
}

function $py$oct(x) /* str */ {
  return $withPrefix(x, 8, "0o");
}

function $py$hex(x) /* str */ {
  return $withPrefix(x, 16, "0x");
}
