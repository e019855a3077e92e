// Where `logging` was called from. It is kept beside a record, so that `vars` does not show it.

const $stackBehind = new WeakMap();

function $keepStack(record, level) {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 50;
  $stackBehind.set(record, Object.assign(new Error(), { level }));
  Error.stackTraceLimit = limit;
}
