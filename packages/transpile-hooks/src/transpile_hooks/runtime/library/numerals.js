// Reading and measuring numerals, for `decimal`, `fractions` and `datetime`.

const $compiledPatterns = new Map();

// The match of a JavaScript pattern and its groups, as a list of texts, or null.
function $groupsOf(source, text) {
  if (!$compiledPatterns.has(source)) $compiledPatterns.set(source, new RegExp(source, "su"));
  const found = $compiledPatterns.get(source).exec(text);
  if (found === null) return null;
  const groups = [];
  for (let i = 0; i < found.length; i++) groups.push(found[i] ?? "");
  return groups;
}

// For an int that is not negative. Spelling a BigInt is slow, so only a close call does that.
function $digitCount(n) /* small */ {
  const size = typeof n === "bigint" ? Math.log10(Number(n)) : NaN;
  const fraction = size - Math.floor(size);
  return fraction > 1e-9 && fraction < 1 - 1e-9 ? Math.floor(size) + 1 : ("" + n).length;
}
