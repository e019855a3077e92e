// The hot loop of `Counter`.

function $countItems(counts, iterable) {
  const source = $iter(iterable);
  for (let key; (key = source.$next()) !== undefined;) {
    const place = $find(counts, key);
    if (place < 0) $dictAdd(counts, key, 1);
    else counts.$values[place] = $opAdd(counts.$values[place], 1);
  }
}
