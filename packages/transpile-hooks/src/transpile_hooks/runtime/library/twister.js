// MT19937, by Matsumoto and Nishimura. The state is 624 words and then the place of the next.

function $twister(key) {
  const state = new Int32Array(625);
  const mixed = (i, factor) => Math.imul(state[i - 1] ^ (state[i - 1] >>> 30), factor);
  state[0] = 19650218;
  for (let i = 1; i < 624; i++) state[i] = mixed(i, 1812433253) + i;
  const keyed = Math.max(624, key.length);
  for (let step = 0; step < keyed + 623; step++) {
    const [i, j] = [(step % 623) + 1, step % key.length];
    state[i] =
      step < keyed
        ? (state[i] ^ mixed(i, 1664525)) + key[j] + j
        : (state[i] ^ mixed(i, 1566083941)) - i;
    if (i === 623) state[0] = state[623];
  }
  state[0] = 1 << 31;
  state[624] = 624;
  return state;
}

function $twist(state) {
  for (let i = 0; i < 624; i++) {
    const y = (state[i] & (1 << 31)) | (state[i === 623 ? 0 : i + 1] & 0x7fffffff);
    state[i] = state[i < 227 ? i + 397 : i - 227] ^ (y >>> 1) ^ (-(y & 1) & 0x9908b0df);
  }
  state[624] = 0;
}

function $randomWord(state) {
  if (state[624] === 624) $twist(state);
  let y = state[state[624]++];
  y ^= y >>> 11;
  y ^= (y << 7) & 0x9d2c5680;
  y ^= (y << 15) & 0xefc60000;
  return y ^ (y >>> 18);
}

function $randomFloat(state) /* float */ {
  return (($randomWord(state) >>> 5) * 67108864 + ($randomWord(state) >>> 6)) / 9007199254740992;
}

function $randomBits(state, count) /* int */ {
  if (count <= 32) return count && $randomWord(state) >>> (32 - count);
  const words = [];
  for (; count > 0; count -= 32)
    words.push($randomBits(state, Math.min(count, 32)).toString(16).padStart(8, "0"));
  return $normal(BigInt("0x" + words.reverse().join("")));
}

function $randomBelow(state, limit) /* int */ {
  const count = limit < 4294967296 ? 32 - Math.clz32(limit) : $int$bit_length(limit);
  for (;;) {
    const value = $randomBits(state, count);
    if (value < limit) return value;
  }
}

function $entropy(count) /* list */ {
  return [...crypto.getRandomValues(new Uint32Array(count))];
}

// SHA-512 of bytes, after those bytes, as one number: the seed that a text stands for.
function $textSeed(data) /* int */ {
  const [word, hex] = [
    (x) => BigInt.asUintN(64, x),
    (x, width) => x.toString(16).padStart(width, "0"),
  ];
  const primes = [];
  for (let n = 2n; primes.length < 80; n++) if (primes.every((p) => n % p)) primes.push(n);
  const root = (degree) => (prime) => {
    let found = 0n;
    for (let bit = 1n << 68n; bit; bit >>= 1n)
      if ((found | bit) ** degree <= prime << (64n * degree)) found |= bit;
    return word(found);
  };
  const turned = (x, ...turns) =>
    turns.reduce((sum, n) => sum ^ word((x >> n) | (x << (64n - n))), 0n);
  const message = [...data.$s].map((c) => hex(c.charCodeAt(0), 2)).join("");
  const padded =
    (message + "80").padEnd(Math.ceil((message.length + 34) / 256) * 256 - 32, "0") +
    hex(message.length * 4, 32);
  const constants = primes.map(root(3n));
  let hash = primes.slice(0, 8).map(root(2n));
  for (const block of padded.match(/.{256}/g)) {
    const w = block.match(/.{16}/g).map((each) => BigInt("0x" + each));
    let v = hash;
    constants.forEach((k, t) => {
      const [[a, b, c, d, e, f, g, h], x, y] = [v, w[t - 15], w[t - 2]];
      w[t] ??= word(
        w[t - 16] + (turned(x, 1n, 8n) ^ (x >> 7n)) + w[t - 7] + (turned(y, 19n, 61n) ^ (y >> 6n)),
      );
      const sum = h + turned(e, 14n, 18n, 41n) + ((e & f) ^ (~e & g)) + k + w[t];
      v = [
        word(sum + turned(a, 28n, 34n, 39n) + ((a & b) ^ (a & c) ^ (b & c))),
        a,
        b,
        c,
        word(d + sum),
        e,
        f,
        g,
      ];
    });
    hash = hash.map((each, i) => word(each + v[i]));
  }
  return BigInt("0x" + message + hash.map((each) => hex(each, 16)).join(""));
}
