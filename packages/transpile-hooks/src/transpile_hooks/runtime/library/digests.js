// MD5 (RFC 1321), SHA-1 and SHA-256 (FIPS 180-4), and CRC-32. Bytes are one-byte strings.

const $digestWords = new Int32Array(80);

// Pads the message, passes each block of 16 words to `mix`, and spells the final state.
function $digest(message, start, isLittle, mix) {
  const size = ((message.length + 72) >>> 6) * 64;
  const data = new DataView(new ArrayBuffer(size));
  for (let i = 0; i < message.length; i++) data.setUint8(i, message.charCodeAt(i));
  data.setUint8(message.length, 128);
  data.setBigUint64(size - 8, BigInt(message.length * 8), isLittle);
  const state = start.map((word) => word | 0);
  const words = $digestWords;
  for (let at = 0; at < size; at += 64) {
    for (let i = 0; i < 16; i++) words[i] = data.getInt32(at + 4 * i, isLittle);
    const mixed = mix(words, ...state);
    for (let i = 0; i < mixed.length; i++) state[i] = (state[i] + mixed[i]) | 0;
  }
  state.forEach((word, i) => data.setInt32(4 * i, word, isLittle));
  return new $Bytes(String.fromCharCode(...new Uint8Array(data.buffer, 0, 4 * state.length)));
}

function $rotate(word, bits) {
  return (word << bits) | (word >>> (32 - bits));
}

function $fractionWord(x) {
  return ((x % 1) * 2 ** 32) | 0;
}

const $digestStart = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];

const $sineWords = Int32Array.from({ length: 64 }, (_, i) =>
  $fractionWord(Math.abs(Math.sin(i + 1))),
);

const $mdTurns = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21];

function $mdDigest(message) {
  return $digest(message, $digestStart.slice(0, 4), true, (words, a, b, c, d) => {
    for (let i = 0; i < 64; i++) {
      const round = i >> 4;
      const mixed =
        round === 0
          ? (b & c) | (~b & d)
          : round === 1
            ? (d & b) | (~d & c)
            : round === 2
              ? b ^ c ^ d
              : c ^ (b | ~d);
      const place = round === 0 ? i : round === 1 ? 5 * i + 1 : round === 2 ? 3 * i + 5 : 7 * i;
      const sum = (a + mixed + $sineWords[i] + words[place & 15]) | 0;
      ((a = d), (d = c), (c = b));
      b = (b + $rotate(sum, $mdTurns[4 * round + (i & 3)])) | 0;
    }
    return [a, b, c, d];
  });
}

const $shaRounds = Int32Array.of(0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6);

function $shaOneDigest(message) {
  return $digest(message, $digestStart, false, (w, a, b, c, d, e) => {
    for (let i = 0; i < 80; i++) {
      if (i >= 16) w[i] = $rotate(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);
      const round = (i / 20) | 0;
      const mixed =
        round & 1 ? b ^ c ^ d : round ? (b & c) | (b & d) | (c & d) : (b & c) | (~b & d);
      const sum = ($rotate(a, 5) + mixed + e + $shaRounds[round] + w[i]) | 0;
      ((e = d), (d = c), (c = $rotate(b, 30)), (b = a), (a = sum));
    }
    return [a, b, c, d, e];
  });
}

const $firstPrimes = [...Array(312).keys()].filter(
  (n, _, all) => n > 1 && all.slice(2, n).every((factor) => n % factor),
);

const $cubeRootWords = Int32Array.from($firstPrimes, (prime) => $fractionWord(Math.cbrt(prime)));

const $squareRootWords = $firstPrimes.slice(0, 8).map((prime) => $fractionWord(Math.sqrt(prime)));

function $shaTwoDigest(message) {
  const spread = (x, i, j) => $rotate(x, 32 - i) ^ $rotate(x, 32 - j);
  return $digest(message, $squareRootWords, false, (w, a, b, c, d, e, f, g, h) => {
    for (let i = 0; i < 64; i++) {
      if (i >= 16) {
        const far = spread(w[i - 15], 7, 18) ^ (w[i - 15] >>> 3);
        w[i] = w[i - 16] + far + w[i - 7] + (spread(w[i - 2], 17, 19) ^ (w[i - 2] >>> 10));
      }
      const choice = (spread(e, 6, 11) ^ $rotate(e, 7)) + ((e & f) ^ (~e & g));
      const sum = (h + choice + $cubeRootWords[i] + w[i]) | 0;
      const majority = (spread(a, 2, 13) ^ $rotate(a, 10)) + ((a & b) ^ (a & c) ^ (b & c));
      ((h = g), (g = f), (f = e), (e = (d + sum) | 0));
      ((d = c), (c = b), (b = a), (a = (sum + majority) | 0));
    }
    return [a, b, c, d, e, f, g, h];
  });
}

const $checksumSteps = Int32Array.from({ length: 256 }, (_, rest) => {
  for (let bit = 0; bit < 8; bit++) rest = (rest >>> 1) ^ (rest & 1 ? 0xedb88320 : 0);
  return rest;
});

function $checksum(message, start) {
  let rest = ~start;
  for (let i = 0; i < message.length; i++)
    rest = (rest >>> 8) ^ $checksumSteps[(rest ^ message.charCodeAt(i)) & 255];
  return ~rest >>> 0;
}
