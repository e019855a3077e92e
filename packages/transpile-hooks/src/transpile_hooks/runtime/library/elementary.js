// Elementary functions to about 0.51 units in the last place, as in the C library under CPython.
// V8's own are off by a bit for one argument in ten or twenty. Each function here starts from
// the nearest point of a table, whose values have twice the precision, and adds a short series.

// The low half of the result of `$logParts` or `$sine`.
const $lowHalf = new Float64Array(1);

// Table entries are worked out when first needed, in fixed point with 128 bits.
function $enterPair(table, place, fixed) {
  const high = Number(fixed);
  table[place] = high / 2 ** 128;
  table[place + 1] = Number(fixed - BigInt(high)) / 2 ** 128;
}

// The terms `x**n / n!`, summed with the signs that `signs[n % 4]` gives.
function $taylor(x, signs) {
  let sum = 0n;
  for (let n = 0, term = 1n << 128n; term; term = ((term * x) >> 128n) / BigInt(++n))
    sum += term * BigInt(signs[n & 3]);
  return sum;
}

const $expTable = new Float64Array(512);

const $twoTo = Float64Array.from({ length: 2001 }, (_, i) =>
  i < 1000 ? 1 / Number(1n << BigInt(1000 - i)) : Number(1n << BigInt(i - 1000)),
);

function $fillExp(j) {
  $enterPair(
    $expTable,
    j,
    $taylor((0xb17217f7d1cf79abc9e3b39803f2f6afn * BigInt(j)) >> 9n, [1, 1, 1, 1]),
  );
}

function $exp(x) /* float */ {
  return Math.abs(x) < 660 ? $expOfSum(x, 0) : $inRange(Math.exp(x), x);
}

function $expOfSum(x, low) {
  const k = Math.floor(x * 369.3299304675746 + 0.5);
  const j = (k & 255) << 1;
  if ($expTable[j] === 0) $fillExp(j);
  const r = x - k * (0.6931471803691238 / 256) + (low - k * (1.9082149292705877e-10 / 256));
  const series = r + r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120))));
  return ($expTable[j] + ($expTable[j + 1] + $expTable[j] * series)) * $twoTo[(k >> 8) + 1000];
}

const $logTable = new Float64Array(1026).fill(NaN);

const $doubleView = new DataView(new ArrayBuffer(8));

// The logarithm of `point / 256`, as twice an inverse hyperbolic tangent.
function $fillLog(point) {
  const [top, bottom] = [BigInt(point - 256), BigInt(point + 256)];
  let sum = 0n;
  for (let n = 1n, power = (top << 129n) / bottom; power; n += 2n) {
    sum += power / n;
    power = (power * top * top) / (bottom * bottom);
  }
  $enterPair($logTable, 2 * point, sum);
}

function $logParts(x) {
  $doubleView.setFloat64(0, x);
  const exponent = ($doubleView.getInt32(0) - 0x3fe6a000) >> 20;
  const m = x * $twoTo[1000 - exponent];
  const point = (m * 256 + 0.5) | 0;
  if ($logTable[2 * point] !== $logTable[2 * point]) $fillLog(point);
  const c = point / 256;
  const r = (m - c) / c;
  const rLow = (m - c - r * c - $productError(r, c, r * c)) / c;
  const series =
    r * r * (-1 / 2 + r * (1 / 3 + r * (-1 / 4 + r * (1 / 5 + r * (-1 / 6 + r * (1 / 7))))));
  const whole = exponent * 0.6931471803691238;
  const base = whole + $logTable[2 * point];
  const sum = base + r;
  const small = exponent * 1.9082149292705877e-10 + $logTable[2 * point + 1] + rLow + series;
  const low = whole - base + $logTable[2 * point] + (base - sum + r) + small;
  $lowHalf[0] = sum - (sum + low) + low;
  return sum + low;
}

function $log(x) /* float */ {
  return x > 1e-290 && x < 1e290 ? $logParts(x) : x <= 0 ? $domainError() : Math.log(x);
}

// The natural logarithm times a constant that is given in two halves.
function $scaledLog(x, high, low, rough) /* float */ {
  if (!(x > 1e-290 && x < 1e290)) return x <= 0 ? $domainError() : rough(x);
  const y = $logParts(x);
  return y * high + ($productError(y, high, y * high) + y * low + $lowHalf[0] * high);
}

function $fractionalPower(a, b) {
  if (!(a > 1e-290 && a < 1e290 && Math.abs(b) < 1e9)) return a ** b;
  const log = $logParts(a);
  const power = log * b;
  return Math.abs(power) < 660
    ? $expOfSum(power, $productError(log, b, power) + $lowHalf[0] * b)
    : a ** b;
}

const $sineTable = new Float64Array(1024).fill(NaN);

function $fillSine(j) {
  const turn = (j >> 1) & 255;
  const size = $taylor(
    (0x3243f6a8885a308d313198a2e03707344n * BigInt(Math.min(turn, 256 - turn))) >> 8n,
    [0, 1, 0, -1],
  );
  $enterPair($sineTable, j, j < 512 ? size : -size);
}

// The sine of `x` plus `shift` steps of π/256.
function $sine(x, shift) {
  const k = Math.floor(x * 81.48733086305042 + 0.5);
  const s = ((k + shift) & 511) << 1;
  const c = (s + 256) & 1023;
  if ($sineTable[s] !== $sineTable[s]) $fillSine(s);
  if ($sineTable[c] !== $sineTable[c]) $fillSine(c);
  const near = x - k * (1.5707963267341256 / 128);
  const middle = k * (6.077100506303966e-11 / 128);
  const rough = near - middle;
  const rest = near - rough - middle - k * (2.0222662487959506e-21 / 128);
  const r = rough + rest;
  const sine = $sineTable[s];
  const cosine = $sineTable[c];
  const z = r * r;
  const odd = rough - r + rest + r * z * (-1 / 6 + z * (1 / 120 - z * (1 / 5040)));
  const even = z * (-1 / 2 + z * (1 / 24 - z * (1 / 720)));
  const step = cosine * r;
  const sum = sine + step;
  const small = $sineTable[s + 1] + $sineTable[c + 1] * r + $productError(cosine, r, step);
  const low = sine - sum + step + small + cosine * odd + sine * even;
  $lowHalf[0] = sum - (sum + low) + low;
  return sum + low;
}

function $sin(x) /* float */ {
  return Math.abs(x) < 1e4 && x !== 0 ? $sine(x, 0) : $inDomain(Math.sin(x), x);
}

function $cos(x) /* float */ {
  return Math.abs(x) < 1e4 ? $sine(x, 128) : $inDomain(Math.cos(x), x);
}

function $tan(x) /* float */ {
  if (!(Math.abs(x) < 1e4 && Math.abs(x) > 1e-9)) return $inDomain(Math.tan(x), x);
  const sine = $sine(x, 0);
  const sineLow = $lowHalf[0];
  const cosine = $sine(x, 128);
  const rough = sine / cosine;
  const rest = sine - rough * cosine - $productError(rough, cosine, rough * cosine);
  return rough + (rest + sineLow - rough * $lowHalf[0]) / cosine;
}

// The inverse functions take V8's result one step of Newton's method further.
function $atan2(y, x) /* float */ {
  const angle = Math.atan2(y, x);
  const size = Math.abs(x) + Math.abs(y);
  if (!(Math.abs(angle) > 1e-9 && size > 1e-100 && size < 1e100)) return angle;
  const sine = $sine(angle, 0);
  const sineLow = $lowHalf[0];
  const cosine = $sine(angle, 128);
  const errors = $productError(y, cosine, y * cosine) - $productError(x, sine, x * sine);
  const miss = y * cosine - x * sine + errors + (y * $lowHalf[0] - x * sineLow);
  return angle + miss / (x * cosine + y * sine);
}

function $asin(x) /* float */ {
  const angle = $inDomain(Math.asin(x), x);
  if (!(Math.abs(x) > 1e-9 && Math.abs(x) < 0.99999)) return angle;
  return angle + (x - $sine(angle, 0) - $lowHalf[0]) / Math.sqrt(1 - x * x);
}

function $acos(x) /* float */ {
  const angle = $inDomain(Math.acos(x), x);
  if (!(Math.abs(x) < 0.99999)) return angle;
  return angle - (x - $sine(angle, 128) - $lowHalf[0]) / Math.sqrt(1 - x * x);
}
