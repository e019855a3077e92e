// Exceptions. They are plain Python objects: a JavaScript Error costs ten times as much to make.
// One is made only for its stack, and not for those that a program raises and handles in bulk.

// A null for each `try` that is running, replaced by the exception while that is handled.
const $handling = [];

let $stacksLeft = 300;

function $try() {
  $handling.push(null);
}

function $leave() {
  $handling.pop();
}

function $catch(thrown) {
  return ($handling[$handling.length - 1] = $asException(thrown));
}

function $asException(thrown) {
  if (thrown?.$args !== undefined) return thrown;
  // No pattern here: V8 aborts the process if it must compile one while the stack is nearly full.
  const says = (words) => typeof thrown?.message === "string" && thrown.message.includes(words);
  const isOverflow = says("call stack size") || says("too much recursion");
  const isTooBig = thrown instanceof RangeError && ["length", "BigInt", "allocation"].some(says);
  let error = isOverflow && $error($RecursionError, "maximum recursion depth exceeded");
  error ||= isTooBig ? $error($MemoryError) : $foreignException(thrown);
  error.$stack ??= thrown instanceof Error ? thrown : null;
  return error;
}

function $currentException() {
  for (let i = $handling.length - 1; i >= 0; i--) if ($handling[i] !== null) return $handling[i];
  return null;
}

function $error(cls, ...args) {
  const error = new cls.$Instance();
  error.$args = new $Tuple(args);
  error.$cause = error.$context = error.$stack = null;
  error.$suppress = false;
  return error;
}

function $fail(cls, message) {
  throw $raise($error(cls, message));
}

function $instanceToRaise(value, what) {
  const error = $isClass(value) && value.$mro.includes($BaseException) ? value() : value;
  if ($isA(error, $BaseException)) return error;
  $fail($TypeError, `${what} must derive from BaseException`);
}

// Makes an exception ready to be thrown.
function $raise(value, cause = undefined) {
  const error = $instanceToRaise(value, "exceptions");
  if (cause !== undefined) {
    error.$cause = cause === null ? null : $instanceToRaise(cause, "exception causes");
    error.$suppress = true;
  }
  const current = $currentException();
  if (current !== null && current !== error) {
    for (let link = current; link !== null; link = link.$context) {
      if (link.$context === error) link.$context = null;
    }
    error.$context = current;
  }
  return $rethrow(error);
}

function $rethrow(error) {
  if (error.$stack === null && ($stacksLeft > 0 || $handling.lastIndexOf(null) < 0)) {
    $stacksLeft--;
    error.$stack = new Error();
  }
  return error;
}

function $raiseAgain() {
  return $rethrow($currentException() ?? $fail($RuntimeError, "No active exception to reraise"));
}

function $matches(error, classes) /* bool */ {
  if (error.$cls === classes) return true;
  if (classes instanceof $Tuple) return classes.$a.some((each) => $matches(error, each));
  if (classes?.$mro?.includes($BaseException)) return error.$cls.$mro.includes(classes);
  $fail($TypeError, "catching classes that do not inherit from BaseException is not allowed");
}

// The result of `action`, or undefined if it raises `cls`.
function $unless(cls, action) {
  $try();
  try {
    return action();
  } catch (thrown) {
    const error = $catch(thrown);
    if (!$isA(error, cls)) throw $rethrow(error);
  } finally {
    $leave();
  }
}

function $exceptionType(name, base) {
  const cls = $makeType(name, [base], $metaclass);
  cls.$isOpen = true;
  return cls;
}

const $BaseException = $exceptionType("BaseException", $object);

const $Exception = $exceptionType("Exception", $BaseException);
const $ArithmeticError = $exceptionType("ArithmeticError", $Exception);
const $FloatingPointError = $exceptionType("FloatingPointError", $ArithmeticError);
const $OverflowError = $exceptionType("OverflowError", $ArithmeticError);
const $ZeroDivisionError = $exceptionType("ZeroDivisionError", $ArithmeticError);
const $AssertionError = $exceptionType("AssertionError", $Exception);
const $AttributeError = $exceptionType("AttributeError", $Exception);
const $BufferError = $exceptionType("BufferError", $Exception);
const $EOFError = $exceptionType("EOFError", $Exception);
const $ImportError = $exceptionType("ImportError", $Exception);
const $ModuleNotFoundError = $exceptionType("ModuleNotFoundError", $ImportError);
const $LookupError = $exceptionType("LookupError", $Exception);
const $IndexError = $exceptionType("IndexError", $LookupError);
const $KeyError = $exceptionType("KeyError", $LookupError);
const $MemoryError = $exceptionType("MemoryError", $Exception);
const $NameError = $exceptionType("NameError", $Exception);
const $UnboundLocalError = $exceptionType("UnboundLocalError", $NameError);
const $OSError = $exceptionType("OSError", $Exception);
const $BlockingIOError = $exceptionType("BlockingIOError", $OSError);
const $ChildProcessError = $exceptionType("ChildProcessError", $OSError);
const $ConnectionError = $exceptionType("ConnectionError", $OSError);
const $BrokenPipeError = $exceptionType("BrokenPipeError", $ConnectionError);
const $ConnectionAbortedError = $exceptionType("ConnectionAbortedError", $ConnectionError);
const $ConnectionRefusedError = $exceptionType("ConnectionRefusedError", $ConnectionError);
const $ConnectionResetError = $exceptionType("ConnectionResetError", $ConnectionError);
const $FileExistsError = $exceptionType("FileExistsError", $OSError);
const $FileNotFoundError = $exceptionType("FileNotFoundError", $OSError);
const $InterruptedError = $exceptionType("InterruptedError", $OSError);
const $IsADirectoryError = $exceptionType("IsADirectoryError", $OSError);
const $NotADirectoryError = $exceptionType("NotADirectoryError", $OSError);
const $PermissionError = $exceptionType("PermissionError", $OSError);
const $ProcessLookupError = $exceptionType("ProcessLookupError", $OSError);
const $TimeoutError = $exceptionType("TimeoutError", $OSError);
const $ReferenceError = $exceptionType("ReferenceError", $Exception);
const $RuntimeError = $exceptionType("RuntimeError", $Exception);
const $NotImplementedError = $exceptionType("NotImplementedError", $RuntimeError);
const $RecursionError = $exceptionType("RecursionError", $RuntimeError);
const $StopAsyncIteration = $exceptionType("StopAsyncIteration", $Exception);
const $StopIteration = $exceptionType("StopIteration", $Exception);
const $SyntaxError = $exceptionType("SyntaxError", $Exception);
const $IndentationError = $exceptionType("IndentationError", $SyntaxError);
const $TabError = $exceptionType("TabError", $IndentationError);
const $SystemError = $exceptionType("SystemError", $Exception);
const $TypeError = $exceptionType("TypeError", $Exception);
const $ValueError = $exceptionType("ValueError", $Exception);
const $UnicodeError = $exceptionType("UnicodeError", $ValueError);
const $UnicodeDecodeError = $exceptionType("UnicodeDecodeError", $UnicodeError);
const $UnicodeEncodeError = $exceptionType("UnicodeEncodeError", $UnicodeError);
const $UnicodeTranslateError = $exceptionType("UnicodeTranslateError", $UnicodeError);
const $Warning = $exceptionType("Warning", $Exception);
const $BytesWarning = $exceptionType("BytesWarning", $Warning);
const $DeprecationWarning = $exceptionType("DeprecationWarning", $Warning);
const $EncodingWarning = $exceptionType("EncodingWarning", $Warning);
const $FutureWarning = $exceptionType("FutureWarning", $Warning);
const $ImportWarning = $exceptionType("ImportWarning", $Warning);
const $PendingDeprecationWarning = $exceptionType("PendingDeprecationWarning", $Warning);
const $ResourceWarning = $exceptionType("ResourceWarning", $Warning);
const $RuntimeWarning = $exceptionType("RuntimeWarning", $Warning);
const $SyntaxWarning = $exceptionType("SyntaxWarning", $Warning);
const $UnicodeWarning = $exceptionType("UnicodeWarning", $Warning);
const $UserWarning = $exceptionType("UserWarning", $Warning);
const $GeneratorExit = $exceptionType("GeneratorExit", $BaseException);
const $KeyboardInterrupt = $exceptionType("KeyboardInterrupt", $BaseException);
const $SystemExit = $exceptionType("SystemExit", $BaseException);

function $BaseException$static$__new__(cls, args, kwargs) {
  return $error(cls, ...args);
}

function $BaseException$__init__(self, args, kwargs) {
  if (kwargs?.$size) $fail($TypeError, `${$typeName(self)}() takes no keyword arguments`);
  self.$args = new $Tuple(args);
  return null;
}

function $BaseException$__str__(self) {
  const args = self.$args.$a;
  return args.length ? $toStr(args.length > 1 ? self.$args : args[0]) : "";
}

function $BaseException$__repr__(self) {
  return `${$typeName(self)}(${self.$args.$a.map((each) => $py$repr(each)).join(", ")})`;
}

function $BaseException$get$args(self) {
  return self.$args;
}

function $BaseException$set$args(self, items) {
  self.$args = $py$tuple(items);
}

function $BaseException$get$__cause__(self) {
  return self.$cause;
}

function $BaseException$set$__cause__(self, cause) {
  self.$cause = cause;
  self.$suppress = true;
}

function $BaseException$get$__context__(self) {
  return self.$context;
}

function $BaseException$set$__context__(self, context) {
  self.$context = context;
}

function $BaseException$get$__suppress_context__(self) {
  return self.$suppress;
}

function $BaseException$set$__suppress_context__(self, flag) {
  self.$suppress = $truth(flag);
}

const $traceback = $builtinType("traceback");

function $BaseException$get$__traceback__(self) {
  return self.$stack === null && !$handling.includes(self)
    ? null
    : (self.$trace ??= new $traceback.$Instance());
}

function $BaseException$set$__traceback__(self, traceback) {
  if (traceback === null) self.$stack = null;
}

function $BaseException$with_traceback(self, traceback) {
  $BaseException$set$__traceback__(self, traceback);
  return self;
}

function $BaseException$add_note(self, note) {
  if (typeof note !== "string") $fail($TypeError, `note must be a str, not '${$typeName(note)}'`);
  (self.$$__notes__ ??= []).push(note);
  return null;
}

function $KeyError$__str__(self) {
  return self.$args.$a.length === 1 ? $py$repr(self.$args.$a[0]) : $BaseException$__str__(self);
}

// An attribute of a builtin exception, which has a computed value until it is assigned.
function $defineField(cls, code, signature) {
  const name = signature.split("(")[0];
  const key = "$_" + name;
  $defineGet(
    cls,
    (self) => (self[key] === undefined ? (code(self) ?? null) : self[key]),
    signature,
  );
  $defineSet(cls, (self, value) => (self[key] = value), signature);
}

function $SystemExit$field$code(self) {
  return self.$args.$a.length > 1 ? self.$args : self.$args.$a[0];
}

function $UnicodeError$__str__(self) {
  const [encoding, text, start, end, reason] = self.$args.$a;
  if (reason === undefined) return $BaseException$__str__(self);
  const isText = typeof text === "string";
  const code = isText ? [...text][start]?.codePointAt(0) : text.$s.charCodeAt(start);
  const one = isText
    ? `character '${$escapeCode(code)}'`
    : `byte 0x${code.toString(16).padStart(2, "0")}`;
  const many = `${isText ? "characters" : "bytes"} in position ${start}-${end - 1}`;
  const what = end === start + 1 ? `${one} in position ${start}` : many;
  return `'${encoding}' codec can't ${isText ? "encode" : "decode"} ${what}: ${reason}`;
}

function $StopIteration$field$value(self) {
  return self.$args.$a[0];
}

function $AttributeError$field$name(self) {
  return self.$name;
}

function $AttributeError$field$obj(self) {
  return self.$obj;
}

function $UnicodeError$field$encoding(self) {
  return self.$args.$a[0];
}

function $UnicodeError$field$object(self) {
  return self.$args.$a[1];
}

function $UnicodeError$field$start(self) {
  return self.$args.$a[2];
}

function $UnicodeError$field$end(self) {
  return self.$args.$a[3];
}

function $UnicodeError$field$reason(self) {
  return self.$args.$a[4];
}
