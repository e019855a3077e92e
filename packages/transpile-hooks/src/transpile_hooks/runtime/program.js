// Starting a program, its standard streams, and the report of an uncaught exception.

// `stdout` is set by the `sys` module, to a function that gives the object that stands in for the
// real stream, or null. `isBuffered` holds only while no JavaScript of others' can be writing.
const $io = { pending: "", isBuffered: false, stdout: null, stdin: null };

const $fs = globalThis.process?.getBuiltinModule?.("fs");

function $write(text) {
  const file = $io.stdout?.();
  if (file) file(text);
  else $writeOut(text);
  return null;
}

function $writeOut(text) {
  $io.pending += text;
  if (!$io.isBuffered || $io.pending.length > 32768) $flush();
}

function $flush() {
  const text = $io.pending;
  // A console takes whole lines.
  const end = $fs ? text.length : text.lastIndexOf("\n") + 1;
  $io.pending = text.slice(end);
  if (end) $send(1, text.slice(0, end));
}

function $send(descriptor, text) {
  if (!$fs) return console[descriptor === 1 ? "log" : "error"](text.replace(/\n$/, ""));
  for (let data = Buffer.from(text); data.length;) {
    try {
      data = data.subarray($fs.writeSync(descriptor, data));
    } catch (error) {
      if (error.code === "EPIPE") process.exit(141);
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

function $writeError(text) {
  $flush();
  $send(2, text);
}

// The first test spares most programs the loading of `tty`.
function $isTerminal() {
  return $fs.fstatSync(1).isCharacterDevice() && process.getBuiltinModule("tty").isatty(1);
}

// Runs the modules in order, and gives what the last one returns.
function $run(modules, mayBuffer) {
  $io.isAlone = mayBuffer;
  $io.isBuffered = mayBuffer && $fs !== undefined && !$isTerminal();
  try {
    return modules.map((body) => ((body.$hasRun = true), body())).pop();
  } finally {
    $io.isBuffered = false;
    if (!$fs && $io.pending) $io.pending += "\n";
    $flush();
  }
}

function $start(url, modules, mayBuffer) {
  $program.url = url;
  const isMain = $fs !== undefined && $isMain(url);
  if (isMain) $tuneEngine();
  if (isMain && !mayBuffer) {
    const isUnhandled = (error) => error?.$python && !process.listenerCount("uncaughtException");
    process.on(
      "uncaughtExceptionMonitor",
      (error) => isUnhandled(error) && $exitFor(error.$python),
    );
  }
  try {
    return $run(modules, mayBuffer);
  } catch (thrown) {
    if (!isMain) throw $toJsError($asException(thrown));
    $exitFor($asException(thrown));
  }
}

// Only for a process that is ours. Compiled code calls many small helpers, which soon use up V8's
// usual allowance for inlining. Spent on large functions, a greater one only delays their code.
function $tuneEngine() {
  Error.stackTraceLimit = 200;
  if (!/^1[1-4]\./.test(process.versions.v8) || process.versions.bun || process.versions.deno)
    return;
  for (const limit of ["=220", "-cumulative=2500", "-absolute=9000"])
    process.getBuiltinModule("v8").setFlagsFromString("--max-inlined-bytecode-size" + limit);
}

// For a program that raises Python's recursion limit: only a new thread can have a larger stack.
// Gives an empty table of exports if the program has moved there, and otherwise undefined.
function $moveToLargeStack(url) {
  const threads = $fs && url && process.getBuiltinModule("worker_threads");
  if (!threads?.isMainThread || !$isMain(url)) return undefined;
  const options = { argv: process.argv.slice(2), resourceLimits: { stackSizeMb: 512 } };
  new threads.Worker($pathOf(url), options).on("exit", (status) => (process.exitCode = status));
  return {};
}

const $program = { url: "" };

function $pathOf(url) {
  return url.startsWith("file:") ? process.getBuiltinModule("url").fileURLToPath(url) : url;
}

// A module that another imports is not `__main__`. In a page, one that a script tag names is.
function $isMain(url) {
  if (!url) return true;
  if (!$fs) return [...(globalThis.document?.scripts ?? [{ src: url }])].some((s) => s.src === url);
  const script = process.argv[1];
  return (
    !!script &&
    $fs.existsSync(script) &&
    $fs.realpathSync(script) === $fs.realpathSync($pathOf(url))
  );
}

function $entryName(url, name) /* str */ {
  return $isMain(url) ? "__main__" : name;
}

// Ends the process as CPython would for an uncaught exception.
function $exitFor(error) {
  let status = 1;
  if ($isA(error, $SystemExit)) {
    const code = $getattr(error, "code") ?? 0;
    if (typeof code === "number" || typeof code === "boolean") status = Number(code) & 255;
    else $writeError($toStr(code) + "\n");
  } else $writeError($formatException(error, new Set()));
  $flush();
  process.exit(status);
}

function $formatException(error, seen) {
  seen.add(error);
  const earlier = error.$cause ?? (error.$suppress ? null : error.$context);
  let text = "";
  if (earlier !== null && !seen.has(earlier)) {
    const link = error.$cause
      ? "The above exception was the direct cause of the following exception:"
      : "During handling of the above exception, another exception occurred:";
    text = `${$formatException(earlier, seen)}\n${link}\n\n`;
  }
  const frames = $pythonFrames(error.$stack);
  if (frames.length) text += "Traceback (most recent call last):\n" + frames.join("");
  const members = (error.$members ?? []).map((each) =>
    $formatException(each, seen).replace(/^(?=.)/gm, "  | "),
  );
  return [
    text,
    ...[$summary(error), ...(error.$$__notes__ ?? [])].map((line) => line + "\n"),
    ...members,
  ].join("");
}

function $summary(error) {
  const message = $toStr(error);
  return $fullName(error.$cls).replace("__main__.", "") + (message && ": " + message);
}

// The frames of a JavaScript stack that the source map leads back to the user's Python.
function $pythonFrames(stack) {
  const path = $fs && $program.url && $pathOf($program.url);
  if (!stack || !path || !$fs.existsSync(path + ".map")) return [];
  const data = JSON.parse($fs.readFileSync(path + ".map", "utf8"));
  const map = new (process.getBuiltinModule("module").SourceMap)(data);
  const base = process.getBuiltinModule("url").pathToFileURL(path);
  const frames = [];
  for (const [, file, row, column] of String(stack.stack).matchAll(
    /(?:at |\()([^(\n]*):(\d+):(\d+)\)?$/gm,
  )) {
    const entry = map.findEntry(row - 1, column - 1);
    const source = data.sources.indexOf(entry.originalSource);
    if (!$pathOf(file).endsWith(path.split("(").pop()) || entry.generatedLine !== row - 1) continue;
    if (entry.originalSource.startsWith("transpile-hooks:")) continue;
    const line = entry.originalLine + 1;
    const around = data.x_python_functions?.[source].findLast(
      ([first, last]) => first <= line && line <= last,
    );
    const where = `"${$pathOf(new URL(entry.originalSource, base).href)}", line ${line}`;
    const code = data.sourcesContent[source].split("\n")[line - 1].trim();
    const frame = `  File ${where}, in ${around?.[2] ?? "<module>"}\n    ${code}\n`;
    if (frames[2] !== frame || frames[0] !== frame) frames.unshift(frame);
  }
  return frames;
}

function $py$print(args, sep = null, end = null, file = null, flush = false) {
  for (const [name, value] of sep === null && end === null
    ? $noNames
    : Object.entries({ sep, end })) {
    if (value !== null && typeof $raw(value) !== "string") {
      $fail($TypeError, `${name} must be None or a string, not ${$typeName(value)}`);
    }
  }
  const write = file === null ? $write : $getattr(file, "write");
  for (let i = 0; i < args.length; i++) {
    if (i) write($raw(sep) ?? " ");
    write($toStr(args[i]));
  }
  write($raw(end) ?? "\n");
  if ($truth(flush)) file === null ? $flush() : $getattr(file, "flush")();
  return null;
}

const $input = { text: "", at: 0, decoder: null, isDone: false };

// The next line of standard input with its ending, or "" at the end.
function $readLine() {
  let end;
  while ((end = $input.text.indexOf("\n", $input.at)) < 0 && !$input.isDone) {
    $flush();
    $input.text = $input.text.slice($input.at) + $readChunk();
    $input.at = 0;
  }
  const line = $input.text.slice($input.at, end < 0 ? undefined : end + 1);
  $input.at += line.length;
  return line;
}

function $readChunk() {
  const data = new Uint8Array(65536);
  let size = 0;
  try {
    size = $fs?.readSync(0, data) ?? 0;
  } catch (error) {
    if (error.code === "EAGAIN") return "";
  }
  $input.isDone = size === 0;
  $input.decoder ??= new TextDecoder("utf-8", { ignoreBOM: true });
  return $admitText($input.decoder.decode(data.subarray(0, size), { stream: size > 0 }));
}

function $py$input(prompt = "") /* str */ {
  $write($toStr(prompt));
  const line = ($io.stdin?.() ?? $readLine)();
  return line ? line.replace(/\n$/, "") : $fail($EOFError, "EOF when reading a line");
}

function $py$exit(code = null) {
  throw $raise($error($SystemExit, code));
}

function $py$quit(code = null) {
  $py$exit(code);
}
