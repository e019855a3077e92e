// Text to bytes and back. Bytes are held as a string with one character for each.

function $codecName(encoding) {
  const name = $asStr(encoding).toLowerCase().replace(/[-_ ]/g, "");
  if (/^(utf8|u8|utf8sig)$/.test(name)) return name === "utf8sig" ? "utf-8-sig" : "utf-8";
  if (/^(latin1?|iso88591|l1)$/.test(name)) return "latin-1";
  if (/^(us)?ascii$/.test(name)) return "ascii";
  if (/^utf(16|32)([lb]e)?$/.test(name)) return name.replace(/\d+/, "-$&-").replace(/-$/, "");
  $fail($LookupError, `unknown encoding: ${encoding}`);
}

function $fromCodes(codes) {
  if (codes.length <= 8192) return String.fromCharCode.apply(null, codes);
  let text = "";
  for (let i = 0; i < codes.length; i += 8192)
    text += String.fromCharCode(...codes.slice(i, i + 8192));
  return text;
}

function $toCodes(text) {
  const codes = [];
  for (let i = 0; i < text.length; i++) codes.push(text.charCodeAt(i));
  return codes;
}

// The stand-in for what a codec cannot handle, by the error handler's name.
function $recover(errors, codes, mark, strict) {
  if (errors === "strict") throw $raise(strict());
  const handler = {
    ignore: () => "",
    replace: () => mark,
    backslashreplace: $escapeCode,
    xmlcharrefreplace: (code) => `&#${code};`,
    surrogateescape: (code) => String.fromCharCode(code < 256 ? code + 0xdc00 : code - 0xdc00),
  }[errors];
  if (!handler) $fail($LookupError, `unknown error handler name '${errors}'`);
  return errors === "replace" && mark !== "?" ? mark : codes.map((code) => handler(code)).join("");
}

function $isOwnEncoding(text, encoding) {
  return (encoding === "utf-8" || encoding === "ascii") && $str$isascii(text);
}

function $encode(text, encoding, errors) {
  if ($isOwnEncoding(text, encoding)) return text;
  const name = $codecName(encoding);
  const limit = name === "ascii" ? 128 : name === "latin-1" ? 256 : 0;
  const invalid = limit ? new RegExp(`[^\\0-\\x${(limit - 1).toString(16)}]+`, "gu") : /\p{Cs}+/gu;
  const reason = limit ? `ordinal not in range(${limit})` : "surrogates not allowed";
  let [result, from] = [name === "utf-8-sig" ? "\xef\xbb\xbf" : "", 0];
  const valid = (part) =>
    limit
      ? part
      : name[4] === "8"
        ? $fromCodes(new TextEncoder().encode(part))
        : $encodeWide(part, name);
  if (/^utf-..$/.test(name)) result = valid("\ufeff");
  for (const { 0: run, index } of text.matchAll(invalid)) {
    const codes = [...run].map((c) => c.codePointAt(0));
    const start = () => $strLength(text.slice(0, index));
    const strict = () =>
      $error($UnicodeEncodeError, name, text, start(), start() + codes.length, reason);
    result += valid(text.slice(from, index)) + $recover(errors, codes, "?", strict);
    from = index + run.length;
  }
  return result + valid(text.slice(from));
}

function $encodeWide(text, name) {
  const size = name[4] === "1" ? 2 : 4;
  const units = size === 2 ? $toCodes(text) : [...text].map((c) => c.codePointAt(0));
  const shifts = name.endsWith("be") ? [24, 16, 8, 0].slice(-size) : [0, 8, 16, 24].slice(0, size);
  return $fromCodes(units.flatMap((unit) => shifts.map((shift) => (unit >> shift) & 255)));
}

function $decodeWide(data, name) {
  const size = name[4] === "1" ? 2 : 4;
  if (data.length % size) {
    const start = data.length - (data.length % size);
    throw $raise(
      $error($UnicodeDecodeError, name, $bytesOf(data), start, data.length, "truncated data"),
    );
  }
  const isBig =
    name.endsWith("be") || (name.length === 6 && data.slice(0, size).endsWith("\xfe\xff"));
  let text = "";
  for (let i = 0; i < data.length; i += size) {
    const bytes = $toCodes(data.slice(i, i + size));
    text += $py$chr((isBig ? bytes : bytes.reverse()).reduce((total, byte) => total * 256 + byte));
  }
  return name.length === 6 ? text.replace(/^\ufeff/, "") : text;
}

function $decode(data, encoding, errors) {
  if ($isOwnEncoding(data, encoding)) return data;
  const name = $codecName(encoding);
  if (name === "latin-1") return data;
  if (/^utf-[13]/.test(name)) return $decodeWide(data, name);
  // A UTF-8 sequence, or as much of one as is right, or else any byte that is not ASCII.
  const sequence =
    /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]?|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{0,2}|[\x80-\xff]/g;
  const text = data.replace(name === "ascii" ? /[\x80-\xff]/g : sequence, (run, at) => {
    const codes = $toCodes(run);
    const size = Math.clz32(~(codes[0] << 24));
    if (run.length > 1 && run.length === size) {
      return String.fromCodePoint(
        codes.reduce((total, byte) => (total << 6) | (byte & 63)) & ((1 << (5 * size + 1)) - 1),
      );
    }
    let reason =
      at + run.length === data.length ? "unexpected end of data" : "invalid continuation byte";
    if (codes[0] < 0xc2 || codes[0] > 0xf4) reason = "invalid start byte";
    if (name === "ascii") reason = "ordinal not in range(128)";
    return $recover(errors, codes, "\ufffd", () =>
      $error($UnicodeDecodeError, name, $bytesOf(data), at, at + run.length, reason),
    );
  });
  return $admitText(name === "utf-8-sig" ? text.replace(/^\ufeff/, "") : text);
}

function $str$encode(s, encoding = "utf-8", errors = "strict") {
  return $bytesOf($encode(s, encoding, errors));
}
