// Quick calls of the callable objects of `functools` and `operator`.

// `code` does what `self.__call__` does with positional arguments. A subclass has no shortcut,
// since it may have its own `__call__`.
function $callsQuickly(self, cls, code) {
  if (self.$cls !== cls) return;
  code.$self = self;
  code.$func = $lookup(cls, "__call__");
  self.$boundCall = code;
}

// For an object whose `__call__` takes one argument.
function $getsQuickly(self, cls, get) {
  $callsQuickly(self, cls, function (obj) {
    return arguments.length === 1 ? get(obj) : self.__call__(...arguments);
  });
}

// The dict of keywords can change after the partial is made.
function $partialCall(func, fixed, keywords) {
  const [first, second] = fixed;
  return (...args) => {
    if (keywords.$size) return $callWith(func, $joined(fixed, args), keywords);
    if (fixed.length === 1) return $fn(func)(first, ...args);
    return fixed.length === 2 ? $fn(func)(first, second, ...args) : $fn(func)(...fixed, ...args);
  };
}
