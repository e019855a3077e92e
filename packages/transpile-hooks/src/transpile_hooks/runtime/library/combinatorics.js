// The hot iterators of `itertools`.

const $itertool = $iteratorType("iterator");

// The items of a generator or a builtin iterator, from an instance of `cls`.
function $retyped(cls, items) {
  return new $Iterator(cls, items instanceof $Iterator ? items.$next : () => items.$next());
}

// Rows of `pools[i][places[i]]`. `advance` moves to the next places, and says if there were any.
function $rows(pools, places, hasFirst, advance) {
  let isFirst = true;
  let isLive = hasFirst;
  return new $Iterator($itertool, () => {
    isLive &&= isFirst || advance();
    isFirst = false;
    if (!isLive) return undefined;
    if (places.length === 2) return $tuple2(pools[0][places[0]], pools[1][places[1]]);
    if (places.length === 3)
      return $tuple3(pools[0][places[0]], pools[1][places[1]], pools[2][places[2]]);
    const row = new Array(places.length);
    for (let i = 0; i < places.length; i++) row[i] = pools[i][places[i]];
    return new $Tuple(row);
  });
}

function $productRows(pools) {
  const places = pools.map(() => 0);
  return $rows(
    pools,
    places,
    pools.every((pool) => pool.length),
    () => {
      for (let i = places.length - 1; i >= 0; places[i--] = 0)
        if (++places[i] < pools[i].length) return true;
      return false;
    },
  );
}

function $firstPlaces(size, gap) {
  const places = [];
  for (let i = 0; i < size; i++) places.push(i * gap);
  return places;
}

// Each place is at least `gap` past the one before.
function $risingRows(pool, size, gap) {
  const slack = pool.length - 1 - (size - 1) * gap;
  const places = $firstPlaces(size, gap);
  return $rows(
    places.map(() => pool),
    places,
    !size || slack >= 0,
    () => {
      let i = size - 1;
      while (i >= 0 && places[i] === slack + i * gap) i--;
      if (i < 0) return false;
      for (places[i++]++; i < size; i++) places[i] = places[i - 1] + gap;
      return true;
    },
  );
}

// The last place that can takes the next free one, and those after it the lowest.
function $distinctRows(pool, size) {
  const places = $firstPlaces(size, 1);
  const used = new Uint8Array(pool.length + 1).fill(1, 0, size);
  const claim = (i, place) => {
    while (used[place]) place++;
    if (place < pool.length) used[(places[i] = place)] = 1;
    return place < pool.length;
  };
  return $rows(
    places.map(() => pool),
    places,
    size <= pool.length,
    () => {
      for (let i = size - 1; i >= 0; i--) {
        used[places[i]] = 0;
        if (!claim(i, places[i] + 1)) continue;
        while (++i < size) claim(i, 0);
        return true;
      }
      return false;
    },
  );
}

function $chained(iterables) {
  const outer = $iter(iterables);
  let inner = $iter([]);
  return new $Iterator($itertool, () => {
    for (;;) {
      const item = inner.$next();
      const following = item === undefined ? outer.$next() : undefined;
      if (following === undefined) return item;
      inner = $iter(following);
    }
  });
}

function $sliced(iterable, wanted, stop, step) {
  const source = $iter(iterable);
  let place = 0;
  return new $Iterator($itertool, () => {
    for (let item; place < stop && (item = source.$next()) !== undefined;) {
      if (place++ === wanted) return ((wanted += step), item);
    }
    stop = 0;
  });
}

function $paddedRows(iterables, filler) {
  const sources = iterables.map((each) => $iter(each));
  let live = sources.length;
  const take = (place) => {
    if (!live || sources[place] === null) return filler;
    const item = sources[place].$next();
    if (item !== undefined) return item;
    sources[place] = null;
    live--;
    return filler;
  };
  return new $Iterator($itertool, () => {
    const row =
      sources.length === 2 ? $tuple2(take(0), take(1)) : new $Tuple(sources.map((_, i) => take(i)));
    return live ? row : undefined;
  });
}

// The groups share the source, and one item that has been read but not yet handed on.
function $grouped(iterable, keyOf, groupClass) {
  const source = $iter(iterable);
  let item, itemKey, groupKey;
  let current = 0;
  const peek = () => {
    if (item !== undefined) return true;
    const read = source.$next();
    if (read === undefined) return false;
    itemKey = keyOf === null ? read : $fn(keyOf)(read);
    item = read;
    return true;
  };
  const member = (group) => {
    if (group !== current || !peek() || !$same(groupKey, itemKey)) return undefined;
    const taken = item;
    item = undefined;
    return taken;
  };
  return new $Iterator($itertool, () => {
    const group = ++current;
    for (; peek(); item = undefined) {
      if (groupKey !== undefined && $same(groupKey, itemKey)) continue;
      groupKey = itemKey;
      return $tuple2(groupKey, new $Iterator(groupClass, () => member(group)));
    }
  });
}
