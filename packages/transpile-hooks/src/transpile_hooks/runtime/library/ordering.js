// Making an entry a dict's latest, which `OrderedDict` and `lru_cache` do on every look-up.

function $moveToEnd(d, key) {
  const place = $find(d, key);
  if (place < 0) $fail($KeyError, key);
  $moveFound(d, place);
}

// Moves the entry that `$find` has just found. It keeps its slot in the table, which only learns
// the new place.
function $moveFound(d, place) {
  const { $keys: keys, $values: values } = d;
  const name = $textKey(keys[place]);
  if (typeof name === "string" && d.$names !== null) d.$names.set(name, keys.length);
  else if (typeof name !== "string" && d.$table !== null) d.$table[$probed + 1] = keys.length + 1;
  keys.push(keys[place]);
  values.push(values[place]);
  keys[place] = values[place] = undefined;
  while (keys[d.$first] === undefined) d.$first++;
  if (keys.length > 4 * d.$size + 32) $compact(d);
}
