// Matching for the `re` module. An engine's `$exec(text, at, mode)` gives an array of the groups'
// texts with an `index`, or null. Places here are in UTF-16 units. `mode` is 0 to search, 1 to
// match at `at`, and 2 to match from there to the end.

const $subject = { text: "", isAscii: true, units: null };

// What is known of the latest subject, which loops pass again and again.
function $subjectOf(text) {
  if (text !== $subject.text) {
    $subject.text = text;
    $subject.isAscii = !/[^\0-\x7f]/.test(text);
    $subject.units = null;
    if (!$subject.isAscii && /[\ud800-\udfff]/.test(text)) {
      const units = ($subject.units = [0]);
      for (const point of text) units.push(units.at(-1) + point.length);
    }
  }
  return $subject;
}

function $unitAt(text, point) /* int */ {
  const { units } = $subjectOf(text);
  const place = Math.max(Number(point), 0);
  return units ? (units[place] ?? text.length) : Math.min(place, text.length);
}

function $pointAt(text, unit) /* int */ {
  const { units } = $subjectOf(text);
  if (!units) return unit;
  let low = 0;
  for (let high = units.length; low < high;) {
    const middle = (low + high) >> 1;
    if (units[middle] < unit) low = middle + 1;
    else high = middle;
  }
  return low;
}

class $NativeEngine {
  constructor(flags, wide, narrow, closingOrder) {
    this.flags = flags;
    this.sources = [wide, narrow];
    this.closingOrder = closingOrder;
    this.made = Array(12).fill(null);
  }
  $exec(text, at, mode, wasEmpty = false, withPlaces = false) {
    const narrow = this.sources[0] !== this.sources[1] && $subjectOf(text).isAscii ? 1 : 0;
    const source = this.sources[narrow];
    const regExp = (this.made[4 * mode + 2 * withPlaces + narrow] ??= new RegExp(
      mode === 2 ? `(?:${source})$` : source,
      this.flags + (mode ? "y" : "g") + (withPlaces ? "d" : ""),
    ));
    regExp.lastIndex = wasEmpty ? $nextPoint(text, at) : at;
    let found = regExp.exec(text);
    // V8 lets an empty match fall between the halves of a surrogate pair.
    while (found?.[0] === "" && text.codePointAt(found.index - 1) > 0xffff) {
      regExp.lastIndex = found.index + 1;
      found = regExp.exec(text);
    }
    return found;
  }
  // Places cost V8 several times the match, so they are found on demand, by matching again.
  $places(found) {
    if (found.indices) return found.indices;
    const again = this.$exec(found.input, found.index, 1, false, true);
    return (found.indices = (
      again[0] === found[0] ? again : this.$exec(found.input, found.index, 2, false, true)
    ).indices);
  }
  $lastGroup(found) {
    const order = this.closingOrder;
    for (let i = order.length - 1; i >= 0; i--) if (found[order[i]] !== undefined) return order[i];
  }
}

function $nextPoint(text, at) {
  return at + (text.codePointAt(at) > 0xffff ? 2 : 1);
}

// Calls `use` on each match, until `most` are done if that is above 0.
function $eachMatch(engine, text, at, most, use) {
  for (let found, wasEmpty = false; (found = engine.$exec(text, at, 0, wasEmpty));) {
    at = found.index + found[0].length;
    wasEmpty = found[0] === "";
    use(found);
    if (--most === 0) break;
  }
}

function $findAll(engine, text, at, wrap) /* list */ {
  const all = [];
  const group = (part) => (wrap ? wrap(part ?? "") : (part ?? ""));
  $eachMatch(engine, text, at, 0, (found) => {
    all.push(
      found.length > 2 ? new $Tuple(found.slice(1).map(group)) : group(found[found.length - 1]),
    );
  });
  return all;
}

// The texts between the matches, and after each what `add(pieces, found)` puts there.
function $cutAtMatches(engine, text, most, add) /* list */ {
  const pieces = [];
  let end = 0;
  if (most >= 0) {
    $eachMatch(engine, text, 0, most, (found) => {
      pieces.push(text.slice(end, found.index));
      add(pieces, found);
      end = found.index + found[0].length;
    });
  }
  pieces.push(text.slice(end));
  return pieces;
}

function $splitAtMatches(engine, text, most) /* list */ {
  return $cutAtMatches(engine, text, most, (pieces, found) => {
    for (let i = 1; i < found.length; i++) pieces.push(found[i] ?? null);
  });
}

// `template` is a function of the match, or an array of texts and the numbers of groups.
function $replaceMatches(engine, text, most, template) /* list */ {
  const fill = Array.isArray(template) ? (found) => $expandTemplate(template, found) : template;
  return $cutAtMatches(engine, text, most, (pieces, found) => pieces.push(fill(found)));
}

function $expandTemplate(template, found) /* str */ {
  let text = "";
  for (const part of template) text += typeof part === "string" ? part : (found[part] ?? "");
  return text;
}

function $groupNumber(group, names, count) {
  const number = typeof group === "string" ? $dict$get(names, group) : $intIn(group);
  return number !== null && number >= 0 && number <= count ? number : null;
}
