// Format specifications, `str.format` and `%`.

// A value in an f-string, with no specification.
function $toText(x) /* str */ {
  if (typeof x !== "object" || x === null) return $toStr(x);
  const custom = x.$cls?.$isUsers && $lookup(x.$cls, "__format__");
  return custom && !custom.$native ? $formatBy(x, "") : $toStr(x);
}

function $formatBy(x, spec) {
  const text = $raw($special(x, "__format__").call(x, spec));
  return typeof text === "string"
    ? text
    : $fail($TypeError, `__format__ must return a str, not ${$typeName(text)}`);
}

function $py$format(value, format_spec = "") /* str */ {
  const spec = $asStr(format_spec, "format() argument 2 must be str, not ");
  if (spec === "") return $toText(value);
  if (typeof value === "number")
    return (Number.isInteger(value) ? $int$__format__ : $float$__format__)(value, spec);
  return typeof value === "string" ? $str$__format__(value, spec) : $formatBy(value, spec);
}

const $specs = new Map();

function $parseSpec(text, value = null) {
  let spec = $specs.get(text);
  if (spec) return spec;
  const parts = /^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?(.)?$/su.exec(text);
  if (!parts)
    $fail(
      $ValueError,
      `Invalid format specifier '${text}' for object of type '${$typeName(value)}'`,
    );
  const [, fill, align, sign, noMinusZero, isAlternate, zero, width, group, precision, type = ""] =
    parts;
  spec = { fill: fill ?? zero ?? " ", align, sign, noMinusZero, isAlternate, zero, group, type };
  spec.width = Number(width);
  spec.precision = precision && Number(precision);
  if ($specs.size < 1000) $specs.set(text, spec);
  return spec;
}

function $pad(prefix, body, spec, usual) {
  const room = spec.width && spec.width - prefix.length - $strLength(body);
  if (room <= 0) return prefix + body;
  const align = spec.align ?? usual;
  if (align === "=") return prefix + spec.fill.repeat(room) + body;
  const left = align === "<" ? 0 : align === ">" ? room : room >> 1;
  return spec.fill.repeat(left) + prefix + body + spec.fill.repeat(room - left);
}

function $padNumber(isNegative, prefix, digits, rest, spec, groupSize) {
  const head = (isNegative ? "-" : spec.sign && spec.sign !== "-" ? spec.sign : "") + prefix;
  const usual = spec.zero ? "=" : ">";
  if (spec.group && digits) {
    const room =
      (spec.align ?? usual) === "=" && spec.fill === "0"
        ? spec.width - head.length - rest.length
        : 0;
    const whole = digits.padStart(room - Math.floor((room - 1) / (groupSize + 1)), "0");
    digits = "";
    for (let end = whole.length; end > 0; end -= groupSize) {
      digits = whole.slice(Math.max(end - groupSize, 0), end) + (digits && spec.group) + digits;
    }
  }
  return $pad(head, digits + rest, spec, usual);
}

function $badCode(code, value) {
  $fail($ValueError, `Unknown format code '${code}' for object of type '${$typeName(value)}'`);
}

function $str$__format__(self, text) {
  if (text === "") return $toStr(self);
  const spec = $parseSpec(text, self);
  if (spec.type && spec.type !== "s") $badCode(spec.type, self);
  if (spec.group) $fail($ValueError, `Cannot specify '${spec.group}' with 's'.`);
  const stray = spec.sign
    ? "Sign"
    : spec.isAlternate
      ? "Alternate form (#)"
      : spec.align === "=" && "'=' alignment";
  if (stray) $fail($ValueError, stray + " not allowed in string format specifier");
  return $formatText($raw(self), spec);
}

function $formatText(s, spec) {
  return $pad(
    "",
    spec.precision === undefined ? s : $getSlice(s, 0, spec.precision, null),
    spec,
    "<",
  );
}

function $int$__format__(self, text) {
  if (text === "") return $toStr(self);
  const spec = $parseSpec(text, self);
  if (spec.type && "eEfFgG%".includes(spec.type)) return $formatFloat($toFloat(self), spec);
  if (!"bcdnoxX".includes(spec.type)) $badCode(spec.type, self);
  if (spec.precision !== undefined)
    $fail($ValueError, "Precision not allowed in integer format specifier");
  if (spec.group === "," && !"d".includes(spec.type))
    $fail($ValueError, `Cannot specify ',' with '${spec.type}'.`);
  return $formatInt($intIn(self), spec);
}

function $formatInt(n, spec) {
  const { type } = spec;
  if (type === "c") return $pad("", $py$chr(n), spec, ">");
  const radix = type === "x" || type === "X" ? 16 : type === "o" ? 8 : type === "b" ? 2 : 10;
  const digits = (n < 0 ? -n : n).toString(radix).padStart(spec.precision ?? 0, "0");
  const prefix = spec.isAlternate && radix !== 10 ? "0" + type : "";
  return $padNumber(
    n < 0,
    prefix,
    type === "X" ? digits.toUpperCase() : digits,
    "",
    spec,
    radix === 10 ? 3 : 4,
  );
}

function $float$__format__(self, text) {
  if (text === "") return $toStr(self);
  const spec = $parseSpec(text, self);
  if (!"eEfFgGn%".includes(spec.type)) $badCode(spec.type, self);
  return $formatFloat($toFloat(self), spec);
}

// The first digits of a finite `x >= 0`, correctly rounded, and its power of ten.
function $significant(x, count) {
  if (x === 0) return ["0".repeat(count), 0];
  const power = Number(x.toExponential(30).split("e")[1]);
  const digits = String($scaled(x, count - 1 - power));
  return [digits.slice(0, count), power + digits.length - count];
}

function $scientific(digits, power) {
  const exponent = (power < 0 ? "-" : "+") + String(Math.abs(power)).padStart(2, "0");
  return `${digits[0]}${digits.length > 1 ? "." : ""}${digits.slice(1)}e${exponent}`;
}

function $floatBody(x, type, spec) {
  const { precision = 6 } = spec;
  if (!Number.isFinite(x) || (!type && spec.precision === undefined)) return $floatText(x);
  if (type === "f" || type === "%") return $fixed(x, precision);
  if (type === "e") return $scientific(...$significant(x, precision + 1));
  const count = precision || 1;
  const [digits, power] = $significant(x, count);
  const isFixed = power >= -4 && power < (type ? count : count - 1);
  const text = isFixed ? $fixed(x, count - 1 - power) : $scientific(digits, power);
  if (spec.isAlternate) return text;
  const short = text.includes(".") ? text.replace(/\.?0*(?=e|$)/, "") : text;
  return type || !isFixed || short.includes(".") ? short : short + ".0";
}

function $formatFloat(x, spec) {
  const type = spec.type.toLowerCase();
  let body = $floatBody(Math.abs(type === "%" ? x * 100 : x), type, spec);
  const isNegative = (x < 0 || Object.is(x, -0)) && !(spec.noMinusZero && Number(body) === 0);
  if (spec.isAlternate && !body.includes(".")) body = body.replace(/^\d+/, "$&.");
  if (type !== spec.type) body = body.toUpperCase();
  const point = spec.group ? body.search(/\D|$/) : 0;
  return $padNumber(
    isNegative,
    "",
    body.slice(0, point),
    body.slice(point) + (type === "%" ? "%" : ""),
    spec,
    3,
  );
}

function $str$format(s, args, kwargs) /* str */ {
  return $fillFields(s, { args, named: kwargs ?? new $Dict([], []), next: 0 });
}

function $str$format_map(s, mapping) /* str */ {
  return $fillFields(s, { args: [], named: mapping, next: 0 });
}

const $templates = new Map();

// `template.replace(pattern, fill)`, with the matches of a template kept for its next use.
function $fillIn(template, pattern, fill) {
  let known = $templates.get(template);
  if (known?.source !== pattern.source) {
    known = { source: pattern.source, matches: [...template.matchAll(pattern)] };
    if ($templates.size < 1000 && template.length < 1000) $templates.set(template, known);
  }
  let text = "";
  let from = 0;
  for (const match of known.matches) {
    text += template.slice(from, match.index) + fill(match, match.index);
    from = match.index + match[0].length;
  }
  return text + template.slice(from);
}

function $fillFields(template, values) {
  const field =
    /\{\{|\}\}|\{((?:\[[^\]]*\]|[^{}:![])*)(?:!([^{}:]*))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g;
  return $fillIn(template, field, ({ 0: whole, 1: path, 2: conversion, 3: spec = "" }, at) => {
    if (path === undefined && whole.length === 2) return whole[0];
    if (path === undefined) {
      const isCutShort = whole === "{" && at < template.length - 1;
      $fail(
        $ValueError,
        isCutShort
          ? "expected '}' before end of string"
          : `Single '${whole}' encountered in format string`,
      );
    }
    let value = $fieldValue(path, values);
    if (conversion !== undefined) {
      const convert = { r: $py$repr, s: $toStr, a: $py$ascii }[conversion];
      value = (convert ?? $fail($ValueError, `Unknown conversion specifier ${conversion}`))(value);
    }
    return $py$format(value, spec.includes("{") ? $fillFields(spec, values) : spec);
  });
}

function $fieldValue(path, values) {
  if (path === "" && values.way !== 1 && values.next < values.args.length) {
    values.way = 0;
    return values.args[values.next++];
  }
  const [head] = /^[^.[]*/.exec(path);
  let value;
  if (/^\d*$/.test(head)) {
    const ways = ["automatic field numbering", "manual field specification"];
    const way = Number(head !== "");
    if ((values.way ??= way) !== way)
      $fail($ValueError, `cannot switch from ${ways[1 - way]} to ${ways[way]}`);
    const index = head ? Number(head) : values.next++;
    value = values.args[index];
    if (value === undefined)
      $fail($IndexError, `Replacement index ${index} out of range for positional args tuple`);
  } else value = $item(values.named, head);
  for (const [, name, key] of head === path
    ? $noNames
    : path.matchAll(/\.([^.[]*)|\[([^\]]*)\]/g)) {
    value =
      key === undefined
        ? $getattr(value, name)
        : $item(value, /^\d+$/.test(key) ? Number(key) : key);
  }
  return value;
}

function $str$__mod__(s, values) {
  return $interpolate(s, values, $toStr, (key) => key);
}

function $interpolate(template, values, toText, toKey) {
  const args = $tupleIn(values) ?? [values];
  const isMapping =
    !$tupleIn(values) && typeof values !== "string" && !!$special(values, "__getitem__");
  let next = 0;
  const take = () =>
    next < args.length ? args[next++] : $fail($TypeError, "not enough arguments for format string");
  const directive = /%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs;
  const result = $fillIn(template, directive, (match, at) => {
    const { 0: whole, 1: key, 2: flags, 3: wide, 4: precise, 5: type } = match;
    if (whole === "%s") return toText(take());
    if (whole === "%d") return "" + $wholeIn(take(), type);
    if (type === "%") return "%";
    if (!type) $fail($ValueError, "incomplete format");
    if (key !== undefined && !isMapping) $fail($TypeError, "format requires a mapping");
    const [width, precision] = [wide, precise].map((x) =>
      x === "*" ? $size(take()) : x === undefined ? x : Number(x),
    );
    if (key !== undefined) next = args.length;
    const value = key === undefined ? take() : $item(values, toKey(key));
    const isLeft = flags.includes("-") || width < 0;
    const spec = { fill: " ", align: isLeft ? "<" : ">", width: Math.abs(width), precision, type };
    if (type === "s" || (type === "b" && toText !== $toStr))
      return $formatText(toText(value), spec);
    if (type === "r" || type === "a")
      return $formatText((type === "r" ? $py$repr : $py$ascii)(value), spec);
    if (type === "c") return $pad("", $characterIn(value, toText), spec, ">");
    if (flags.includes("0") && !isLeft) Object.assign(spec, { fill: "0", align: "=" });
    Object.assign(spec, {
      sign: flags.includes("+") ? "+" : flags.includes(" ") && " ",
      isAlternate: flags.includes("#"),
    });
    if ("eEfFgG".includes(type)) return $formatFloat($toFloat(value), spec);
    if ("diuoxX".includes(type)) return $formatInt($wholeIn(value, type), spec);
    const code = type.charCodeAt(0).toString(16);
    $fail(
      $ValueError,
      `unsupported format character '${type}' (0x${code}) at index ${at + whole.length - 1}`,
    );
  });
  if (next < args.length && !isMapping)
    $fail($TypeError, "not all arguments converted during string formatting");
  return result;
}

function $characterIn(value, toText) {
  const text =
    $asIndex(value) !== undefined
      ? $py$chr(value)
      : $special(value, "__len__")
        ? toText(value)
        : "";
  return $strLength(text) === 1 ? text : $fail($TypeError, "%c requires int or char");
}

function $wholeIn(value, type) {
  if (Number.isInteger(value)) return value;
  const isDecimal = "diu".includes(type);
  const whole =
    (isDecimal ? $special(value, "__int__")?.call(value) : undefined) ?? $asIndex(value);
  return (
    whole ??
    $fail(
      $TypeError,
      `%${type} format: ${isDecimal ? "a real number" : "an integer"} is required, not ${$typeName(value)}`,
    )
  );
}
