// Complex numbers.

class $Complex {
  constructor(re, im) {
    this.$re = re;
    this.$im = im;
  }
  get $cls() {
    return $complex;
  }
}

const $complex = $builtinType("complex", $Complex);

function $complexIn(x) {
  if ($raw(x) instanceof $Complex) return $raw(x);
  const real = $realIn(x);
  return real === undefined ? undefined : new $Complex(real, 0);
}

function $py$complex(real = 0, imag = undefined) {
  if (typeof real === "string") return $parseComplex(real);
  const part = (x) =>
    $complexIn($special(x, "__complex__")?.call(x) ?? x) ?? new $Complex($toFloat(x), 0);
  const [a, b] = [part(real), part(imag ?? 0)];
  return imag === undefined ? a : new $Complex(a.$re - b.$im, a.$im ? a.$im + b.$re : b.$re);
}

function $parseComplex(text) {
  const bare = text
    .trim()
    .replace(/^\((.*)\)$/, "$1")
    .trim();
  const [, real, imag] = /^(.*?)((?:(?:^|(?<!e)[-+])(?:e[-+]|[^-+])*j)?)$/is.exec(bare);
  const re = real || !imag ? $parseFloat(real) : 0;
  const im = imag ? $parseFloat(imag.slice(0, -1).replace(/^[-+]?$/, "$&1")) : 0;
  if (re === undefined || im === undefined || /\s/.test(bare))
    $fail($ValueError, "complex() arg is a malformed string");
  return new $Complex(re, im);
}

function $onComplex(a, b, operation) {
  const [x, y] = [$complexIn(a), $complexIn(b)];
  return x && y ? operation(x, y) : $py$NotImplemented;
}

function $complexSum(a, b) {
  return new $Complex(a.$re + b.$re, a.$im + b.$im);
}

function $complexDifference(a, b) {
  return new $Complex(a.$re - b.$re, a.$im - b.$im);
}

function $complexProduct(a, b) {
  return new $Complex(a.$re * b.$re - a.$im * b.$im, a.$re * b.$im + a.$im * b.$re);
}

// Smith's method, which scales by the divisor's larger part.
function $complexQuotient(a, b) {
  if (b.$re === 0 && b.$im === 0) $fail($ZeroDivisionError, "complex division by zero");
  const [p, q] = Math.abs(b.$re) >= Math.abs(b.$im) ? [1, b.$im / b.$re] : [b.$re / b.$im, 1];
  const scale = b.$re * p + b.$im * q;
  return new $Complex((a.$re * p + a.$im * q) / scale, (a.$im * p - a.$re * q) / scale);
}

function $complexPower(a, b) {
  if (a.$re === 0 && a.$im === 0 && (b.$re < 0 || b.$im))
    $fail($ZeroDivisionError, "0.0 to a negative or complex power");
  if (b.$im === 0 && Number.isInteger(b.$re) && Math.abs(b.$re) <= 100) {
    let result = new $Complex(1, 0);
    for (
      let n = Math.abs(b.$re), square = a;
      n;
      n >>= 1, square = $complexProduct(square, square)
    ) {
      if (n & 1) result = $complexProduct(result, square);
    }
    return b.$re < 0 ? $complexQuotient(new $Complex(1, 0), result) : result;
  }
  const [size, angle] = [Math.hypot(a.$re, a.$im), Math.atan2(a.$im, a.$re)];
  const length = $floatPow(size, b.$re) / Math.exp(angle * b.$im);
  const phase = angle * b.$re + (b.$im && b.$im * Math.log(size));
  return new $Complex(length * Math.cos(phase), length * Math.sin(phase));
}

function $complex$__add__(a, b) {
  return $onComplex(a, b, $complexSum);
}

function $complex$__radd__(a, b) {
  return $onComplex(b, a, $complexSum);
}

function $complex$__sub__(a, b) {
  return $onComplex(a, b, $complexDifference);
}

function $complex$__rsub__(a, b) {
  return $onComplex(b, a, $complexDifference);
}

function $complex$__mul__(a, b) {
  return $onComplex(a, b, $complexProduct);
}

function $complex$__rmul__(a, b) {
  return $onComplex(b, a, $complexProduct);
}

function $complex$__truediv__(a, b) {
  return $onComplex(a, b, $complexQuotient);
}

function $complex$__rtruediv__(a, b) {
  return $onComplex(b, a, $complexQuotient);
}

function $complex$__pow__(a, b) {
  return $onComplex(a, b, $complexPower);
}

function $complex$__rpow__(a, b) {
  return $onComplex(b, a, $complexPower);
}

function $complex$__complex__(z) {
  return z;
}

function $complex$__pos__(z) {
  return z;
}

function $complex$__neg__(z) {
  return new $Complex(-z.$re, -z.$im);
}

function $complex$conjugate(z) {
  return new $Complex(z.$re, -z.$im);
}

function $complex$get$real(z) {
  return $box(z.$re);
}

function $complex$get$imag(z) {
  return $box(z.$im);
}

function $complex$__abs__(z) {
  return $box($hypotenuse(z.$re, z.$im));
}

function $complex$__bool__(z) {
  return z.$re !== 0 || z.$im !== 0;
}

// One step of Newton's method in twice the precision corrects the last bit of the root.
function $hypotenuse(a, b) {
  const [x, y] = [Math.max(Math.abs(a), Math.abs(b)), Math.min(Math.abs(a), Math.abs(b))];
  if (!(x < 1e150 && y > 1e-150)) return Math.hypot(a, b);
  const root = Math.sqrt(x * x + y * y);
  const errors =
    $productError(x, x, x * x) +
    $productError(y, y, y * y) -
    $productError(root, root, root * root);
  return root + (x * x - root * root + y * y + errors) / (2 * root);
}

function $complex$__eq__(a, b) {
  if (typeof b === "bigint") return a.$im === 0 && a.$re == b;
  return $onComplex(a, b, (x, y) => x.$re === y.$re && x.$im === y.$im);
}

function $complex$__hash__(z) {
  const [re, im] = [z.$re, z.$im].map((part) => BigInt($float$__hash__($box(part))));
  return $normal(BigInt.asIntN(64, re + 1000003n * im));
}

function $complex$__repr__(z) {
  const [re, im] = [z.$re, z.$im].map((part) => $floatText(part).replace(/\.0$/, ""));
  return re === "0" ? im + "j" : `(${re}${im[0] === "-" ? "" : "+"}${im}j)`;
}

function $complex$__format__(self, spec) {
  if (!spec) return $toStr(self);
  const [z, parsed] = [$raw(self), $parseSpec(spec)];
  if (!"eEfFgGn".includes(parsed.type)) $badCode(parsed.type, self);
  const type = parsed.type || (parsed.precision === undefined ? "" : "g");
  const part = (x, sign) => $formatFloat(x, { ...parsed, type, sign, width: 0 });
  if (parsed.type) return $pad("", `${part(z.$re, parsed.sign)}${part(z.$im, "+")}j`, parsed, ">");
  const text = Object.is(z.$re, 0)
    ? `${part(z.$im, parsed.sign)}j`
    : `(${part(z.$re, parsed.sign)}${part(z.$im, "+")}j)`;
  return $pad("", text.replace(/\.0(?=[-+j])/g, ""), parsed, ">");
}
