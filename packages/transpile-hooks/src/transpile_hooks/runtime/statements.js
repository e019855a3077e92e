// What `with`, `match` and unpacking need.

function $manager(value, isAsync) {
  const enter = $special(value, isAsync ? "__aenter__" : "__enter__");
  const exit = $special(value, isAsync ? "__aexit__" : "__exit__");
  if (enter && exit) return { value, enter, exit };
  const protocol = `${isAsync ? "asynchronous " : ""}context manager protocol`;
  const missed = enter ? ` (missed __${isAsync ? "a" : ""}exit__ method)` : "";
  $fail($TypeError, `'${$typeName(value)}' object does not support the ${protocol}${missed}`);
}

function $enter(manager) {
  return manager.enter.call(manager.value);
}

function $isOpen(manager) /* bool */ {
  return manager.exit !== null;
}

function $exitWith(manager, error = undefined) {
  const { value, exit } = manager;
  manager.exit = null;
  if (error === undefined) return exit.call(value, null, null, null);
  return exit.call(value, error.$cls, error, $BaseException$get$__traceback__(error));
}

// A tuple of the `count` items, which later changes to `value` leave alone.
function $unpack(value, count) {
  return value instanceof $Tuple && value.$size === count ? value : $unpackSlowly(value, count);
}

function $unpackSlowly(value, count) {
  if (Array.isArray(value) && value.length === count)
    return new $Tuple(count > 3 ? value.slice() : value);
  if (value?.$readsTuple && value.$v.$size === count) return value.$v;
  const iterator = $iterToUnpack(value);
  const items = [];
  for (let item; (item = iterator.$next()) !== undefined; items.push(item)) {
    if (items.length === count) $fail($ValueError, `too many values to unpack (expected ${count})`);
  }
  if (items.length === count) return new $Tuple(items);
  $fail($ValueError, `not enough values to unpack (expected ${count}, got ${items.length})`);
}

function $iterToUnpack(value) {
  if ($isIterable(value)) return $iter(value);
  $fail($TypeError, `cannot unpack non-iterable ${$typeName(value)} object`);
}

function $unpackStar(value, count, star) {
  const items = $items($isSequence(value) ? value : $iterToUnpack(value));
  if (items.length >= count - 1) return new $Tuple($gather(items, count, star));
  $fail(
    $ValueError,
    `not enough values to unpack (expected at least ${count - 1}, got ${items.length})`,
  );
}

function $gather(items, count, star) {
  const end = items.length - (count - 1 - star);
  const parts = [];
  for (let i = 0; i < count; i++)
    parts.push(i === star ? items.slice(star, end) : items[i < star ? i : end + i - star - 1]);
  return parts;
}

function $starred(value) {
  if ($isIterable(value)) return $items(value);
  $fail($TypeError, `Value after * must be an iterable, not ${$typeName(value)}`);
}

// Whether `value` counts as a sequence or a mapping. The library marks its classes with
// `__match_kind__`.
function $matchKind(value) {
  const cls = $typeOf(value);
  for (const each of cls.$mro) {
    if (!each.$isUsers && /^(list|tuple|range|dict)$/.test(each.$name)) {
      return each.$name === "dict" ? "mapping" : "sequence";
    }
  }
  return $lookup(cls, "__match_kind__");
}

function $matchSequence(value, count, star) {
  if (value instanceof $Tuple && star < 0) return value.$size === count ? value : null;
  let items = value instanceof $Tuple ? value.$a : value;
  if (!Array.isArray(items)) {
    if (typeof value !== "object" || $matchKind(value) !== "sequence") return null;
    items = $items(value);
  }
  if (star < 0) return items.length === count ? items : null;
  return items.length >= count - 1 ? $gather(items, count, star) : null;
}

function $matchMapping(value, keys, wantsRest) {
  if (!(value instanceof $Dict) && $matchKind(value) !== "mapping") return null;
  const get =
    value instanceof $Dict ? (key) => $dict$get(value, key, keys) : $getattr(value, "get");
  const found = [];
  for (const key of keys) {
    found.push(get(key, keys));
    if (found.at(-1) === keys) return null;
  }
  if (wantsRest)
    found.push(
      $dictOf(
        $entries(value)
          .filter(([key]) => !$isIn(key, keys))
          .flat(),
      ),
    );
  return found;
}

function $matchClass(value, cls, count, names) {
  if (!$isClass(cls)) $fail($TypeError, "called match pattern must be a type");
  if (!$py$isinstance(value, cls)) return null;
  const declared = count ? cls.prototype.__match_args__?.$a : $noNames;
  const matchesSelf =
    declared === undefined && cls.$mro.some((each) => !each.$isUsers && each.$call);
  const allowed = declared?.length ?? Number(matchesSelf);
  if (count > allowed) {
    $fail(
      $TypeError,
      `${cls.$name}() accepts ${$plural(allowed, "positional sub-pattern")} (${count} given)`,
    );
  }
  const found = new Array(count + names.length);
  for (let i = 0; i < found.length; i++) {
    const name = i < count ? declared?.[i] : names[i - count];
    let item =
      name === undefined ? value : value?.$plain ? $fields.read(name, value[name]) : undefined;
    if (name !== undefined && (item === undefined || typeof item === "function"))
      item = $findAttr(value, name);
    if (item === undefined) return null;
    found[i] = item;
  }
  return found;
}
