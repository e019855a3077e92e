// Operators on values of unknown type. Each starts with the case of two plain numbers, and is
// small enough for V8 to inline. The rest goes through the special methods.

function $truth(x) /* bool */ {
  return x === true || (x !== false && x !== null && $truthOf(x));
}

function $truthOf(x) {
  if (typeof x === "number") return x !== 0;
  if (typeof x === "string") return x !== "";
  if (Array.isArray(x)) return x.length !== 0;
  if (x?.$cls === undefined) return x !== undefined;
  if (x.$size !== undefined) return x.$size !== 0;
  const proto = x.$cls.prototype;
  if (proto.__bool__ === undefined) return proto.__len__ === undefined || $py$len(x) !== 0;
  const result = proto.__bool__.call(x);
  if (typeof result === "boolean") return result;
  $fail($TypeError, `__bool__ should return bool, returned ${$typeName(result)}`);
}

// Tries `a.name(b)` and `b.mirror(a)` in Python's order. Undefined if both decline.
function $dispatch(a, b, name, mirror, isComparison) {
  const left = a?.$cls ?? $typeOf(a);
  const right = b?.$cls ?? $typeOf(b);
  let reflected = left === right && !isComparison ? undefined : right.prototype[mirror];
  let result;
  if (reflected && left !== right && right.$mro.includes(left)) {
    if (isComparison || reflected !== left.prototype[mirror]) {
      if ((result = reflected.call(b, a)) !== $py$NotImplemented) return result;
      reflected = undefined;
    }
  }
  const direct = left.prototype[name];
  if (direct && (result = direct.call(a, b)) !== $py$NotImplemented) return result;
  if (reflected && (result = reflected.call(b, a)) !== $py$NotImplemented) return result;
}

function $binary(a, b, name, mirror, symbol) {
  const result = $dispatch(a, b, name, mirror, false);
  return result !== undefined ? result : $unsupported(a, b, symbol);
}

// Finishes an operation whose left side, an instance of the user's, has had its turn.
function $orReflected(result, a, b, mirror, symbol) {
  if (result !== $py$NotImplemented) return result;
  const other = a.$cls === b?.$cls ? undefined : $special(b, mirror)?.call(b, a);
  return other === undefined || other === $py$NotImplemented ? $unsupported(a, b, symbol) : other;
}

function $unsupported(a, b, symbol) {
  const [left, right] = [$typeName(a), $typeName(b)];
  const isSequence = (type) => /^(str|list|tuple|bytes)$/.test(type);
  if (symbol[0] === "+" && isSequence(left)) {
    $fail(
      $TypeError,
      left === "bytes"
        ? `can't concat ${right} to bytes`
        : `can only concatenate ${left} (not "${right}") to ${left}`,
    );
  }
  if (/^\*=?$/.test(symbol) && (isSequence(left) || isSequence(right))) {
    $fail(
      $TypeError,
      `can't multiply sequence by non-int of type '${isSequence(left) ? right : left}'`,
    );
  }
  $fail($TypeError, `unsupported operand type(s) for ${symbol}: '${left}' and '${right}'`);
}

function $inPlace(a, b, own, name, mirror, symbol) {
  const result = $special(a, own)?.call(a, b);
  return result === undefined || result === $py$NotImplemented
    ? $binary(a, b, name, mirror, symbol)
    : result;
}

// The plain number in an int or a float, and NaN for anything else.
function $numberIn(x) {
  return typeof x === "number" ? x : x instanceof $Float ? x.$f : NaN;
}

// Whether both are plain numbers or floats, and not both ints.
function $mixesFloats(a, b) {
  if (typeof a !== "number")
    return a instanceof $Float && (typeof b === "number" || b instanceof $Float);
  return typeof b === "number" ? !Number.isInteger(a) || !Number.isInteger(b) : b instanceof $Float;
}

function $opAdd(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a + b;
    if (!Number.isInteger(r)) return r;
    if ($areSafe(a, b, r)) return r;
  }
  return $slowAdd(a, b);
}

// Whether `a` is an instance whose `__add__` is sure to have the first turn.
function $addsFirst(a, b) {
  return a?.$plain !== undefined && a.__add__ && (b?.$cls === a.$cls || b?.__radd__ === undefined);
}

function $slowAdd(a, b) {
  if (typeof a === "string" && typeof b === "string") return a + b;
  if ($mixesFloats(a, b)) return $box($numberIn(a) + $numberIn(b));
  if ($addsFirst(a, b)) return $orReflected(a.__add__(b), a, b, "__radd__", "+");
  if (typeof b === "boolean" && $isInt(a)) return $intAdd(a, Number(b));
  if (Array.isArray(a) && Array.isArray(b)) return $joined(a, b);
  if (a instanceof $Tuple && b instanceof $Tuple) return new $Tuple($joined(a.$a, b.$a));
  if ($isInt(a) && $isInt(b)) return $intAdd(a, b);
  return $binary(a, b, "__add__", "__radd__", "+");
}

function $opSub(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a - b;
    if (!Number.isInteger(r)) return r;
    if ($areSafe(a, b, r)) return r;
  }
  return $slowSub(a, b);
}

function $slowSub(a, b) {
  if ($mixesFloats(a, b)) return $box($numberIn(a) - $numberIn(b));
  if (a?.$plain !== undefined && a.__sub__ && (b?.$cls === a.$cls || b?.__rsub__ === undefined)) {
    return $orReflected(a.__sub__(b), a, b, "__rsub__", "-");
  }
  if ($isInt(a) && $isInt(b)) return $intSub(a, b);
  return $binary(a, b, "__sub__", "__rsub__", "-");
}

function $opMul(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a * b;
    if (!Number.isInteger(r)) return r;
    if ($areSafe(a, b, r)) return r + 0;
  }
  return $slowMul(a, b);
}

function $slowMul(a, b) {
  if ($mixesFloats(a, b)) return $box($numberIn(a) * $numberIn(b));
  if (a?.$plain !== undefined && a.__mul__ && (b?.$cls === a.$cls || b?.__rmul__ === undefined)) {
    return $orReflected(a.__mul__(b), a, b, "__rmul__", "*");
  }
  if ($isInt(a) && $isInt(b)) return $intMul(a, b);
  if (Array.isArray(a) && Number.isInteger(b)) return $repeat(a, b);
  return $binary(a, b, "__mul__", "__rmul__", "*");
}

function $areSafe(a, b, r) {
  return Number.isInteger(a) && Number.isInteger(b) && Math.abs(r) <= 9007199254740991;
}

function $opDiv(a, b) {
  const r = $numberIn(a) / $numberIn(b);
  return Number.isFinite(r) ? $box(r) : $binary(a, b, "__truediv__", "__rtruediv__", "/");
}

function $opFloorDiv(a, b) {
  return $isInt(a) && $isInt(b)
    ? $intFloorDiv(a, b)
    : $binary(a, b, "__floordiv__", "__rfloordiv__", "//");
}

function $opMod(a, b) {
  return $isInt(a) && $isInt(b) ? $intMod(a, b) : $slowMod(a, b);
}

function $slowMod(a, b) {
  if (typeof a === "string" && !b?.$v) return $str$__mod__(a, b);
  const isReal = $numberIn(a) + $numberIn(b) < Infinity;
  return isReal
    ? $box($floatMod($numberIn(a), $numberIn(b)))
    : $binary(a, b, "__mod__", "__rmod__", "%");
}

function $opShl(a, b) {
  return $isInt(a) && $isInt(b) ? $intShl(a, b) : $binary(a, b, "__lshift__", "__rlshift__", "<<");
}

function $opShr(a, b) {
  return $isInt(a) && $isInt(b) ? $intShr(a, b) : $binary(a, b, "__rshift__", "__rrshift__", ">>");
}

function $opAnd(a, b) {
  return $isInt(a) && $isInt(b) ? $intAnd(a, b) : $binary(a, b, "__and__", "__rand__", "&");
}

function $opOr(a, b) {
  return $isInt(a) && $isInt(b) ? $intOr(a, b) : $binary(a, b, "__or__", "__ror__", "|");
}

function $opXor(a, b) {
  return $isInt(a) && $isInt(b) ? $intXor(a, b) : $binary(a, b, "__xor__", "__rxor__", "^");
}

function $opPow(a, b) {
  if ($isInt(a) && $isInt(b)) return $intPow(a, b);
  if (b === 2 && typeof a === "number" && Math.abs(a) < 1e15) return $opMul(a, a);
  if (typeof b === "number" && typeof a === "number" && a > 0 && !Number.isInteger(b))
    return $box($floatPow(a, b));
  return $binary(a, b, "__pow__", "__rpow__", "** or pow()");
}

function $opMatMul(a, b) {
  return $binary(a, b, "__matmul__", "__rmatmul__", "@");
}

function $opAddInPlace(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a + b;
    if (!Number.isInteger(r) || $areSafe(a, b, r)) return r;
  }
  if ($areScalar(a, b)) return $slowAdd(a, b);
  return $addsFirst(a, b) && a.__iadd__ === undefined
    ? $orReflected(a.__add__(b), a, b, "__radd__", "+=")
    : $inPlace(a, b, "__iadd__", "__add__", "__radd__", "+=");
}

function $opSubInPlace(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const r = a - b;
    if (!Number.isInteger(r) || $areSafe(a, b, r)) return r;
  }
  return $areScalar(a, b)
    ? $slowSub(a, b)
    : $inPlace(a, b, "__isub__", "__sub__", "__rsub__", "-=");
}

function $opMulInPlace(a, b) {
  return $areScalar(a, b) ? $opMul(a, b) : $inPlace(a, b, "__imul__", "__mul__", "__rmul__", "*=");
}

function $opDivInPlace(a, b) {
  return $areScalar(a, b)
    ? $opDiv(a, b)
    : $inPlace(a, b, "__itruediv__", "__truediv__", "__rtruediv__", "/=");
}

function $opFloorDivInPlace(a, b) {
  return $areScalar(a, b)
    ? $opFloorDiv(a, b)
    : $inPlace(a, b, "__ifloordiv__", "__floordiv__", "__rfloordiv__", "//=");
}

function $opModInPlace(a, b) {
  return $areScalar(a, b) ? $opMod(a, b) : $inPlace(a, b, "__imod__", "__mod__", "__rmod__", "%=");
}

function $opPowInPlace(a, b) {
  return $areScalar(a, b) ? $opPow(a, b) : $inPlace(a, b, "__ipow__", "__pow__", "__rpow__", "**=");
}

function $opMatMulInPlace(a, b) {
  return $areScalar(a, b)
    ? $opMatMul(a, b)
    : $inPlace(a, b, "__imatmul__", "__matmul__", "__rmatmul__", "@=");
}

function $opShlInPlace(a, b) {
  return $areScalar(a, b)
    ? $opShl(a, b)
    : $inPlace(a, b, "__ilshift__", "__lshift__", "__rlshift__", "<<=");
}

function $opShrInPlace(a, b) {
  return $areScalar(a, b)
    ? $opShr(a, b)
    : $inPlace(a, b, "__irshift__", "__rshift__", "__rrshift__", ">>=");
}

function $opAndInPlace(a, b) {
  return $areScalar(a, b) ? $opAnd(a, b) : $inPlace(a, b, "__iand__", "__and__", "__rand__", "&=");
}

function $opOrInPlace(a, b) {
  return $areScalar(a, b) ? $opOr(a, b) : $inPlace(a, b, "__ior__", "__or__", "__ror__", "|=");
}

function $opXorInPlace(a, b) {
  return $areScalar(a, b) ? $opXor(a, b) : $inPlace(a, b, "__ixor__", "__xor__", "__rxor__", "^=");
}

function $areScalar(a, b) {
  return (typeof a === "number" && typeof b === "number") || $areOtherScalars(a, b);
}

function $areOtherScalars(a, b) {
  if ($isInt(a) && (typeof b === "bigint" || typeof b === "boolean")) return true;
  return typeof a === "string" ? typeof b === "string" : $numberIn(a) + $numberIn(b) < Infinity;
}

function $unary(x, name, what) {
  const method =
    $special(x, name) ?? $fail($TypeError, `bad operand type for ${what}: '${$typeName(x)}'`);
  return method.call(x);
}

function $neg(x) {
  return typeof x === "number" ? 0 - x : $unary(x, "__neg__", "unary -");
}

function $pos(x) {
  return typeof x === "number" ? x : $unary(x, "__pos__", "unary +");
}

function $invert(x) {
  return $isInt(x) ? $intSub(-1, x) : $unary(x, "__invert__", "unary ~");
}

function $py$abs(x) {
  return typeof x === "number" ? Math.abs(x) : $unary(x, "__abs__", "abs()");
}

function $py$divmod(a, b) {
  if ($isInt(a) && $isInt(b)) return $tuple2($intFloorDiv(a, b), $intMod(a, b));
  return $binary(a, b, "__divmod__", "__rdivmod__", "divmod()");
}

function $py$pow(base, exp, mod = null) {
  if (mod === null) return $opPow(base, exp);
  const result = $special(base, "__pow__")?.call(base, exp, mod);
  if (result !== undefined && result !== $py$NotImplemented) return result;
  $fail($TypeError, "pow() 3rd argument not allowed unless all arguments are integers");
}

// The operand of an operator whose other side is a float, in a program where no class defines that
// operator. `place` is "x+" for the left side of an addition, and "+x" for the right.
function $real(x, place) {
  return typeof x === "number" ? x : +$otherReal(x, place);
}

function $realAttr(value, o, name, place) {
  return typeof value === "number" ? value : +$otherReal($attr(value, o, name), place);
}

function $otherReal(x, place) {
  const value = x instanceof $Float ? x.$f : $realIn(x);
  if (value !== undefined) return value;
  const symbol = place.replace("x", "");
  $unsupported(...(place[0] === "x" ? [x, 0.5] : [0.5, x]), symbol);
}

// The same for an operand that is itself a sum or a product, which then needs no box. Rounding
// the exact result once is what converting an int to a float does too.
function $realAdd(a, b, place) {
  const r = $numberIn(a) + $numberIn(b);
  return r > 0 || r < 0 ? r : +$real($opAdd(a, b), place);
}

function $realSub(a, b, place) {
  const r = $numberIn(a) - $numberIn(b);
  return r > 0 || r < 0 ? r : +$real($opSub(a, b), place);
}

function $realMul(a, b, place) {
  const r = $numberIn(a) * $numberIn(b);
  return r > 0 || r < 0 ? r : +$real($opMul(a, b), place);
}

function $quotient(a, b) /* float */ {
  const r = $numberIn(a) / $numberIn(b);
  return Number.isFinite(r) ? r : +$opDiv(a, b);
}

// `(a * b + c) % m`. Where the product would be too large, `b` is taken 16 bits at a time.
function $productMod(a, b, m, c = undefined) {
  const addend = c === undefined ? 0 : c;
  if ($isCount(a) && $isCount(b) && $isCount(addend) && $isCount(m) && m > 0) {
    const r = a * b + addend;
    if (r <= 9007199254740991) return r - Math.floor(r / m) * m;
    if (m <= 4294967296 && (m & (m - 1)) === 0) return $productAnd(a, b, m - 1, addend);
    if (m <= 68719476736)
      return $wideProductMod($intMod(a, m), $intMod(b, m), $intMod(addend, m), m);
  }
  return $opMod(c === undefined ? $opMul(a, b) : $opAdd($opMul(a, b), c), m);
}

function $wideProductMod(a, b, c, m) {
  const high = Math.floor(b / 65536);
  const top = Math.floor(high / 65536);
  const upper = $intMod($intMod(a * top, m) * 65536 + a * (high - top * 65536), m);
  return $intMod($intMod(upper * 65536 + a * (b - high * 65536), m) + c, m);
}

// `(a * b + c) & mask`.
function $productAnd(a, b, mask, c = undefined) {
  const addend = c === undefined ? 0 : c;
  if ($isCount(a) && $isCount(b) && $isCount(addend) && $isCount(mask) && mask <= 4294967295) {
    return ((Math.imul(a, b) + (addend | 0)) & mask) >>> 0;
  }
  return $opAnd(c === undefined ? $opMul(a, b) : $opAdd($opMul(a, b), c), mask);
}

function $isCount(x) {
  return Number.isInteger(x) && x >= 0;
}

// `c + a * b`. A result with a fraction is surely a float, and needs no box on the way.
function $plusProduct(c, a, b, add) {
  if (typeof a === "number" && typeof b === "number" && typeof c === "number") {
    const product = a * b;
    const r = c + product;
    if (r > Math.floor(r)) return r;
    if ($areSafe(a, b, product) && $areSafe(c, product, r)) return r + 0;
  }
  return add(c, $opMul(a, b));
}
