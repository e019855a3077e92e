// The wrapper of `functools.lru_cache`.

// The order of `results` is the order of use.
// `counts` is [hits, misses], and `mark` sets the keywords of a key apart.
function $memoized(callable, results, counts, maxsize, isTyped, mark) {
  const f = $fn(callable);
  const call = (args, kwargs) => {
    const named = kwargs?.$size ? kwargs : null;
    let key = args[0];
    if (args.length !== 1 || named || isTyped || !(typeof key === "string" || $isInt(key))) {
      const parts = named ? [...args, mark, ...$entries(named).flat()] : args;
      key = new $Tuple(isTyped ? [...parts, ...parts.map($typeOf)] : parts);
    }
    const place = $find(results, key);
    if (place >= 0) {
      const known = results.$values[place];
      counts[0]++;
      if (maxsize !== null) $moveFound(results, place);
      return known;
    }
    counts[1]++;
    const result = named ? $callWith(f, args, named) : f(...args);
    $dictSet(results, key, result);
    if (maxsize !== null && results.$size > maxsize)
      $dict$pop(results, results.$keys[results.$first]);
    return result;
  };
  const wrapper = (...args) => call(args, null);
  wrapper.$flat = (args = [], kwargs = null) => call(args, kwargs);
  return $def(wrapper, "wrapper(*args,**kwargs)");
}
