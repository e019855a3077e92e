// The methods of str that depend on Unicode's classes and cases, as the engine knows them.

function $str$lower(s) /* str */ {
  return s.toLowerCase();
}

function $str$upper(s) /* str */ {
  return s.toUpperCase();
}

function $str$casefold(s) /* str */ {
  return [...s]
    .map((c) => (c === "\u0131" ? c : c.toLowerCase().toUpperCase().toLowerCase()))
    .join("");
}

function $str$swapcase(s) /* str */ {
  return s.replace(/(\p{Uppercase}+)|\p{Lowercase}+/gu, (run, upper) =>
    upper ? run.toLowerCase() : run.toUpperCase(),
  );
}

function $str$capitalize(s) /* str */ {
  if (!s) return s;
  if (s.charCodeAt(0) < 128) return s[0].toUpperCase() + s.toLowerCase().slice(1);
  const [first] = s;
  const digraph = [0x1c5, 0x1c8, 0x1cb, 0x1f2].find(
    (code) => Math.abs(code - first.charCodeAt(0)) <= 1,
  );
  const [head, ...tail] = digraph ? String.fromCharCode(digraph) : first.toUpperCase();
  return head + tail.join("").toLowerCase() + s.toLowerCase().slice(first.toLowerCase().length);
}

function $str$title(s) /* str */ {
  if (!$str$isascii(s)) return s.replace(/\p{Cased}+/gu, $str$capitalize);
  const codes = [];
  for (let i = 0, isInWord = false; i < s.length; i++) {
    const code = s.charCodeAt(i);
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
    codes.push(!isLetter ? code : isInWord ? code | 32 : code & ~32);
    isInWord = isLetter;
  }
  return $fromCodes(codes);
}

function $str$istitle(s) /* bool */ {
  const words = s.match(/\p{Cased}+/gu);
  return (
    words !== null && words.every((word) => /^[\p{Uppercase}\p{Lt}]\p{Lowercase}*$/u.test(word))
  );
}

function $str$islower(s) /* bool */ {
  const code = $asciiCode(s);
  if (code >= 0) return code >= 97 && code <= 122;
  return /\p{Lowercase}/u.test(s) && !/[\p{Uppercase}\p{Lt}]/u.test(s);
}

function $str$isupper(s) /* bool */ {
  const code = $asciiCode(s);
  if (code >= 0) return code >= 65 && code <= 90;
  return /\p{Uppercase}/u.test(s) && !/[\p{Lowercase}\p{Lt}]/u.test(s);
}

// The code of a string that is one ASCII character, and otherwise -1.
function $asciiCode(s) {
  return s.length === 1 && s.charCodeAt(0) < 128 ? s.charCodeAt(0) : -1;
}

function $str$isalpha(s) /* bool */ {
  const code = $asciiCode(s);
  return code >= 0 ? (code | 32) >= 97 && (code | 32) <= 122 : /^\p{L}+$/u.test(s);
}

function $str$isalnum(s) /* bool */ {
  return $asciiCode(s) >= 0 ? $str$isalpha(s) || $str$isdigit(s) : /^[\p{L}\p{N}]+$/u.test(s);
}

function $str$isdecimal(s) /* bool */ {
  return /^\p{Nd}+$/u.test(s);
}

// Besides the decimal digits: those that are raised, lowered, circled and so on.
function $str$isdigit(s) /* bool */ {
  const code = $asciiCode(s);
  if (code >= 0) return code >= 48 && code <= 57;
  return (
    /^[\p{Nd}\p{No}]+$/u.test(s) &&
    [...s].every((c) => /^\(?\p{Nd}[.,)]?$/u.test(c.normalize("NFKC")))
  );
}

function $str$isnumeric(s) /* bool */ {
  return /^[\p{N}零一二三四五六七八九十廿卅百千万萬亿億兆]+$/u.test(s);
}

function $str$isspace(s) /* bool */ {
  for (let i = 0; i < s.length; i++) if (!$isSpaceCode(s.charCodeAt(i))) return false;
  return s !== "";
}

function $str$isascii(s) /* bool */ {
  return /^[\0-\x7f]*$/.test(s);
}

function $str$isprintable(s) /* bool */ {
  return !/(?! )[\p{C}\p{Z}]/u.test(s);
}

function $str$isidentifier(s) /* bool */ {
  return /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(s);
}
