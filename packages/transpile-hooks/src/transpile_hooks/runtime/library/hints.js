// For each annotation that is text or holds some: by module, the function that evaluates it.

const $deferredHints = new Map();

function $deferHint(module, annotation, evaluate) {
  if (!$deferredHints.has(annotation)) $deferredHints.set(annotation, new Map());
  $deferredHints.get(annotation).set(module, evaluate);
  return annotation;
}

// A TypedDict also holds the annotations of its bases, which may come from other modules.
function $hintEvaluator(module, annotation) {
  const known = $deferredHints.get(annotation);
  return known && (known.get(module) ?? [...known.values()].at(-1));
}
