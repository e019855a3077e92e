// The arguments and attributes of the exceptions that tell of files, imports and syntax.

// `OSError(2, "...")` makes a `FileNotFoundError`. The numbers are Linux's.
function $OSError$static$__new__(cls, args, kwargs) {
  const byNumber = [
    [$PermissionError, 1, 13],
    [$FileNotFoundError, 2],
    [$ProcessLookupError, 3],
    [$InterruptedError, 4],
    [$ChildProcessError, 10],
    [$BlockingIOError, 11, 114, 115],
    [$FileExistsError, 17],
    [$NotADirectoryError, 20],
    [$IsADirectoryError, 21],
    [$BrokenPipeError, 32, 108],
    [$ConnectionAbortedError, 103],
    [$ConnectionResetError, 104],
    [$TimeoutError, 110],
    [$ConnectionRefusedError, 111],
  ];
  const number = cls === $OSError && $hasErrno(args) && $raw(args[0]);
  return $error(byNumber.find((row) => row.includes(number, 1))?.[0] ?? cls, ...args);
}

function $hasErrno(args) {
  return args.length >= 2 && args.length <= 5;
}

function $OSError$__init__(self, args) {
  const [errno, strerror, filename = null, , filename2 = null] = $hasErrno(args) ? args : [];
  self.$args = new $Tuple(filename === null ? args : args.slice(0, 2));
  Object.assign(self, { $_errno: errno, $_strerror: strerror });
  Object.assign(self, { $_filename: filename, $_filename2: filename2 });
  return null;
}

function $OSError$__str__(self) {
  const { $_errno: errno, $_strerror: text, $_filename: file = null, $_filename2: other } = self;
  if (file === null && (errno === undefined || text === undefined))
    return $BaseException$__str__(self);
  const files = [file, other ?? null].filter((each) => each !== null).map((each) => $py$repr(each));
  const place = file === null ? "" : ": " + files.join(" -> ");
  return `[Errno ${$toStr(errno ?? null)}] ${$toStr(text ?? null)}${place}`;
}

function $OSError$field$errno(self) {}

function $OSError$field$strerror(self) {}

function $OSError$field$filename(self) {}

function $OSError$field$filename2(self) {}

function $ImportError$__init__(self, args, name = null, path = null) {
  Object.assign(self, { $args: new $Tuple(args), $_name: name, $_path: path });
  return null;
}

function $ImportError$field$msg(self) {
  return self.$args.$a.length === 1 ? self.$args.$a[0] : null;
}

function $ImportError$field$name(self) {}

function $ImportError$field$path(self) {}

function $SyntaxError$field$msg(self) {
  return self.$args.$a[0];
}

// An item of the second argument: file, line, column, text, and the line and column of the end.
function $syntaxDetail(error, place) {
  const args = error.$args.$a;
  return args.length === 2 ? $items(args[1])[place] : null;
}

function $SyntaxError$field$filename(self) {
  return $syntaxDetail(self, 0);
}

function $SyntaxError$field$lineno(self) {
  return $syntaxDetail(self, 1);
}

function $SyntaxError$field$offset(self) {
  return $syntaxDetail(self, 2);
}

function $SyntaxError$field$text(self) {
  return $syntaxDetail(self, 3);
}

function $SyntaxError$field$end_lineno(self) {
  return $syntaxDetail(self, 4);
}

function $SyntaxError$field$end_offset(self) {
  return $syntaxDetail(self, 5);
}

function $SyntaxError$__str__(self) {
  const [message, file, line] = ["msg", "filename", "lineno"].map((name) => $getattr(self, name));
  const place = [];
  if (typeof file === "string") place.push(file.split("/").pop());
  if ($isInt(line)) place.push(`line ${line}`);
  return $toStr(message) + (place.length ? ` (${place.join(", ")})` : "");
}

function $NameError$field$name(self) {
  return /^name '(.*)' is not defined$/.exec(self.$args.$a[0])?.[1];
}
