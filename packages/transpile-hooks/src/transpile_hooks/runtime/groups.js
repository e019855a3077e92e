// Exception groups and `except*`.

const $BaseExceptionGroup = $exceptionType("BaseExceptionGroup", $BaseException);

const $ExceptionGroup = $alsoAnException($exceptionType("ExceptionGroup", $BaseExceptionGroup));

function $alsoAnException(cls) {
  cls.$mro.splice(2, 0, $Exception);
  cls.$bases.push($Exception);
  return cls;
}

function $BaseExceptionGroup$static$__new__(cls, message, exceptions, args, kwargs) {
  const members = [...$items(exceptions)];
  if (!members.length)
    $fail($ValueError, "second argument (exceptions) must be a non-empty sequence");
  const stray = members.findIndex((each) => !$isA(each, $BaseException));
  if (stray >= 0)
    $fail($ValueError, `Item ${stray} of second argument (exceptions) is not an exception`);
  const isOrdinary = members.every((each) => $isA(each, $Exception));
  if (cls === $ExceptionGroup && !isOrdinary)
    $fail($TypeError, "Cannot nest BaseExceptions in an ExceptionGroup");
  const group = $error(
    cls === $BaseExceptionGroup && isOrdinary ? $ExceptionGroup : cls,
    message,
    exceptions,
  );
  return Object.assign(group, { $message: message, $members: members });
}

function $BaseExceptionGroup$get$message(self) {
  return self.$message;
}

function $BaseExceptionGroup$get$exceptions(self) {
  return new $Tuple(self.$members);
}

function $BaseExceptionGroup$__str__(self) {
  return `${self.$message} (${$plural(self.$members.length, "sub-exception")})`;
}

function $BaseExceptionGroup$derive(self, exceptions) {
  return $BaseExceptionGroup(self.$message, exceptions);
}

function $splitGroup(error, test) {
  if (test(error)) return [error, null];
  if (error.$members === undefined) return [null, error];
  const parts = error.$members.map((each) => $splitGroup(each, test));
  return [0, 1].map((side) => {
    const members = parts.map((part) => part[side]).filter(Boolean);
    if (!members.length) return null;
    const { $cause, $context, $stack, $$__notes__: notes } = error;
    const part = Object.assign($getattr(error, "derive")(members), { $cause, $context, $stack });
    if (notes) part.$$__notes__ = $py$list(notes);
    return part;
  });
}

function $BaseExceptionGroup$split(self, condition) {
  const isTest = typeof condition === "function" && !$isClass(condition);
  return new $Tuple(
    $splitGroup(self, (e) => (isTest ? $truth(condition(e)) : $matches(e, condition))),
  );
}

function $BaseExceptionGroup$subgroup(self, condition) {
  return $BaseExceptionGroup$split(self, condition).$a[0];
}

function $starBegin(error) {
  return { whole: error, rest: error, raised: [], kept: [] };
}

function $starMatch(state, classes) {
  if (state.rest === null) return null;
  let [part, rest] = $splitGroup(state.rest, (each) => $matches(each, classes));
  if (part === null) return null;
  if (part.$members === undefined) part = $BaseExceptionGroup("", new $Tuple([part]));
  state.rest = rest;
  return (state.part = $handling[$handling.length - 1] = part);
}

function $starRaised(state, error) {
  (error === state.part ? state.kept : state.raised).push(error);
}

function $starEnd(state) {
  const { whole, rest, raised, kept } = state;
  const leaves = (error) => error.$members?.flatMap(leaves) ?? [error];
  const left = [...kept, ...(rest ? [rest] : [])].flatMap(leaves);
  const again = whole.$members
    ? $splitGroup(whole, (each) => left.includes(each))[0]
    : (kept[0] ?? rest);
  const all = [...raised, ...(again ? [again] : [])];
  if (all.length) throw $rethrow(all.length > 1 ? $BaseExceptionGroup("", all) : all[0]);
}
