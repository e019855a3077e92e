// What the `math` module does on plain doubles.

function $domainError() {
  return $failNumber($ValueError, "math domain error");
}

function $inDomain(result, x) /* float */ {
  return Number.isFinite(result) || x !== x || Math.abs(x) === Math.abs(result)
    ? result
    : $domainError();
}

function $inRange(result, x) /* float */ {
  return Number.isFinite(result) || !Number.isFinite(x)
    ? result
    : $failNumber($OverflowError, "math range error");
}

function $sqrt(x) /* float */ {
  return x < 0 ? $domainError() : Math.sqrt(x);
}

// An int may be too large for a float, and still have a logarithm.
function $logOf(x, log) /* float */ {
  if (typeof x !== "bigint" || x < 0n || Number(x) < Infinity)
    return log(typeof x === "bigint" ? Number(x) : $toFloat(x));
  const size = $int$bit_length(x);
  return log(Number(x >> BigInt(size - 64)) / 2 ** 64) + log(2) * size;
}

function $log2(x) /* float */ {
  return $scaledLog(x, 1.4426950408889634, 2.0355273740931033e-17, Math.log2);
}

// The C library takes the power of two apart, and does not round the sum of the parts exactly.
function $log10(x) /* float */ {
  if (!(x > 1e-290 && x < 1e290)) return x <= 0 ? $domainError() : Math.log10(x);
  $doubleView.setFloat64(0, x);
  const twos = ($doubleView.getInt32(0) >> 20) - (x < 1 ? 1022 : 1023);
  const rest = 0.4342944819032518 * $log(x * $twoTo[1000 - twos]);
  return twos * 3.694239077158931e-13 + rest + twos * 0.30102999566361177;
}

// Where these three are formulas on `exp` or `log`, they need ours.
function $cosh(x) /* float */ {
  if (!(Math.abs(x) > Math.LN2 / 2 && Math.abs(x) < 22)) return $inRange(Math.cosh(x), x);
  const power = $exp(Math.abs(x));
  return 0.5 * power + 0.5 / power;
}

function $asinh(x) /* float */ {
  const size = Math.abs(x);
  if (!(size > 2 && size < 2 ** 28)) return Math.asinh(x);
  return Math.sign(x) * $log(2 * size + 1 / (Math.sqrt(x * x + 1) + size));
}

function $acosh(x) /* float */ {
  if (!(x > 2 && x < 2 ** 28)) return $inDomain(Math.acosh(x), x);
  return $log(2 * x - 1 / (x + Math.sqrt(x * x - 1)));
}

function $toWhole(x, round, method) {
  if (typeof x === "number") return $truncate(round(x));
  const own = $special(x, method);
  if (!own && round === Math.trunc)
    $fail($TypeError, `type ${$typeName(x)} doesn't define __trunc__ method`);
  return own ? own.call(x) : $truncate(round($toFloat(x)));
}

function $mathPow(x, y) /* float */ {
  const isFinite = Number.isFinite(x) && Number.isFinite(y);
  if (isFinite && ((x < 0 && !Number.isInteger(y)) || (x === 0 && y < 0))) $domainError();
  if (isFinite) $inRange(x ** y, x);
  return isFinite && x > 0 && !Number.isInteger(y) && y !== 0.5
    ? $fractionalPower(x, y)
    : $floatPow(x, y);
}

function $copysign(x, y) /* float */ {
  return y < 0 || 1 / y < 0 ? -Math.abs(x) : Math.abs(x);
}

// The length of a vector, with the sum of squares kept in twice the precision.
function $norm(parts) /* float */ {
  let largest = 0;
  for (let i = 0; i < parts.length; i++) largest = Math.max(largest, Math.abs(parts[i]));
  if (!(largest > 1e-140 && largest < 1e140)) return Math.hypot(...parts);
  let high = 0;
  let low = 0;
  for (let i = 0; i < parts.length; i++) {
    const square = parts[i] * parts[i];
    const sum = high + square;
    low +=
      (high > square ? high - sum + square : square - sum + high) +
      $productError(parts[i], parts[i], square);
    high = sum;
  }
  const root = Math.sqrt(high);
  return root + (high - root * root - $productError(root, root, root * root) + low) / (2 * root);
}

// Shewchuk's exact sum: `parts` do not overlap, rise in size, and add up to the total so far.
function $exactSum(items) /* float */ {
  const parts = [];
  let special = 0;
  for (const item of items) {
    let x = $toFloat(item);
    if (!Number.isFinite(x)) {
      if (special === -x) $fail($ValueError, "-inf + inf in fsum");
      special += x;
      continue;
    }
    let count = 0;
    for (let i = 0; i < parts.length; i++) {
      const sum = x + parts[i];
      const lost = Math.abs(x) < Math.abs(parts[i]) ? parts[i] - sum + x : x - sum + parts[i];
      if (lost) parts[count++] = lost;
      x = sum;
    }
    if (!Number.isFinite(x)) $fail($OverflowError, "intermediate overflow in fsum");
    parts[count] = x;
    if (parts.length > count + 1) parts.length = count + 1;
  }
  if (special !== 0) return special;
  let [total, lost] = [0, 0];
  while (parts.length && !lost) {
    const part = parts.pop();
    lost = total - (total + part) + part;
    total += part;
  }
  // What remains decides a tie.
  const isPastTie =
    Math.sign(lost) === Math.sign(parts.at(-1)) && total + 2 * lost - total === 2 * lost;
  return isPastTie ? total + 2 * lost : total;
}

function $neighbour(x, toward) /* float */ {
  if (!(x < toward || x > toward)) return x === toward ? toward : NaN;
  if (x === 0) return Math.sign(toward) * Number.MIN_VALUE;
  const cell = Float64Array.of(x);
  new BigInt64Array(cell.buffer)[0] += x < toward === x > 0 ? 1n : -1n;
  return cell[0];
}

function $gcd(a, b) /* int */ {
  while (b !== 0) [a, b] = [b, $intMod(a, b)];
  return a < 0 ? -a : a;
}

// Floats and ints as whole numbers over one power of two. Null for other types, or on overflow.
function $overPowerOfTwo(values) {
  const numbers = values.map($numberIn);
  let scale = 1;
  for (const x of numbers) while (Math.floor(x * scale) < x * scale) scale *= 2;
  if (!numbers.every((x) => Number.isFinite(x * scale))) return null;
  const tops = numbers.map((x) => $truncate(x * scale));
  return $tuple2(tops, $truncate(scale));
}
