// The quick way of `copy` for instances.

// Whether an object is no more than its attributes, with no say in how it is made or copied.
function $isOrdinaryInstance(o) {
  const cls = o?.$cls;
  if (typeof o !== "object" || !cls?.$simple || cls.$intercepts) return false;
  const mro = cls.$mro;
  for (let i = 0; i < mro.length - 1; i++) if (!mro[i].$isUsers) return false;
  const hook = o.__reduce_ex__ ?? o.__reduce__ ?? o.__getstate__ ?? o.__setstate__;
  return (hook ?? o.__copy__ ?? o.__deepcopy__ ?? o.__getnewargs__) === undefined;
}

// A name with a single `$` is the runtime's own.
function $copyAttributes(from, to, convert) {
  for (const key of Object.keys(from)) {
    const isAttribute = (key[0] !== "$" || key[1] === "$") && from[key] !== undefined;
    if (isAttribute) to[key] = convert(from[key]);
  }
  return to;
}
