// The hot paths of `OrderedDict`, which a cache takes on every look-up.

// The key keeps its slot in the table, which only learns the new place.
function $moveToEnd(d, key) {
  if (d.$keys.length > 2 * d.$size + 6) $compact(d);
  const place = $find(d, key);
  if (place < 0) $fail($KeyError, key);
  const { $keys: keys, $values: values } = d;
  const name = $textKey(keys[place]);
  if (typeof name === "string" && d.$names !== null) d.$names.set(name, keys.length);
  else if (typeof name !== "string" && d.$table !== null) d.$table[$probed + 1] = keys.length + 1;
  keys.push(keys[place]);
  values.push(values[place]);
  keys[place] = values[place] = undefined;
  while (keys[d.$first] === undefined) d.$first++;
}
