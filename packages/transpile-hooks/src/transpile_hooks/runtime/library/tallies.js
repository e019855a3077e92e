// The hot paths of `Counter` and `defaultdict`, which often hold a whole text's words.

// Takes the place of a large dict's Map. With the hashes in the table, a search visits no string
// but the one that it finds, and so misses the cache half as often. A Map keeps the long strs,
// whose hashes V8 remembers.
class $WordIndex {
  constructor(d) {
    this.keys = d.$keys;
    this.long = new Map();
    this.slots = new Int32Array(1 << 14);
    this.filled = 0;
    this.hash = 0;
    for (const [word, place] of d.$names) this.set(word, place);
  }
  // A slot is a hash and a place plus one: 0 if free, and -1 if deleted.
  seek(word) {
    let hash = 0;
    for (let i = 0; i < word.length; i++) hash = Math.imul(hash + word.charCodeAt(i), 0x9e3779b1);
    this.hash = hash ^= hash >> 15;
    const { slots, keys } = this;
    for (let at = hash << 1; ; at += 2) {
      at &= slots.length - 1;
      const place = slots[at + 1] - 1;
      if (place === -1) return at;
      if (slots[at] !== hash || place < 0) continue;
      if (keys[place] === word || keys[place].$v === word) return at;
    }
  }
  get(word) {
    return word.length > 20 ? this.long.get(word) : this.slots[this.seek(word) + 1] - 1;
  }
  set(word, place) {
    if (word.length > 20) return void this.long.set(word, place);
    if (++this.filled * 4 > this.slots.length) this.grow();
    const at = this.seek(word);
    this.slots[at] = this.hash;
    this.slots[at + 1] = place + 1;
  }
  delete(word) {
    if (word.length > 20) this.long.delete(word);
    else this.slots[this.seek(word) + 1] = -1;
  }
  grow() {
    const old = this.slots;
    const isCrowded = this.keys.length * 8 > old.length;
    const slots = (this.slots = new Int32Array(old.length * (isCrowded ? 4 : 1)));
    this.filled = 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] <= 0) continue;
      let at = (old[from] << 1) & (slots.length - 1);
      while (slots[at + 1] !== 0) at = (at + 2) & (slots.length - 1);
      slots[at] = old[from];
      slots[at + 1] = old[from + 1];
      this.filled++;
    }
  }
  *[Symbol.iterator]() {
    yield* this.long;
    for (let at = 1; at < this.slots.length; at += 2) {
      const place = this.slots[at] - 1;
      if (place >= 0) yield [$raw(this.keys[place]), place];
    }
  }
}

function $expectWords(d) {
  if (d.$size === 2048 && d.$names?.size > 1024) d.$names = new $WordIndex(d);
}

function $countItems(counts, iterable) {
  const source = $iter(iterable);
  for (let key; (key = source.$next()) !== undefined;) {
    const place = $find(counts, key);
    if (place >= 0) counts.$values[place] = $opAdd(counts.$values[place], 1);
    else {
      $dictAdd(counts, key, 1);
      $expectWords(counts);
    }
  }
}
