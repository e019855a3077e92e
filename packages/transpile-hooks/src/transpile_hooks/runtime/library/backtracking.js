// An engine for the patterns that JavaScript's would match differently. The tree of `re._parser`
// becomes steps that each return the next, or null to backtrack. The choices are on a stack of
// our own, so a long subject cannot overflow JavaScript's.

class $BacktrackingEngine {
  constructor(flags, tree, count) {
    this.flags = flags + "y";
    this.count = count;
    // Where each group starts and ends, the last group closed, and then the loops' counters.
    this.cells = Array(2 * count + 3).fill(-1);
    // Pairs: a step and the place to resume it at, or a cell and the value to restore.
    this.trail = [];
    this.text = "";
    this.at = 0;
    this.isAcceptable = null;
    this.first = this.step(tree, () => this.isAcceptable() || null);
  }
  set(cell, value) {
    this.trail.push(cell, this.cells[cell]);
    this.cells[cell] = value;
  }
  choose(first, second) {
    this.trail.push(second, this.at);
    return first;
  }
  // Whether the steps lead to true. The choices left over are dropped.
  run(step) {
    const { trail } = this;
    const base = trail.length;
    while (step !== true) {
      if (step !== null) step = step();
      else if (trail.length === base) return false;
      else {
        const [value, key] = [trail.pop(), trail.pop()];
        if (typeof key === "number") this.cells[key] = value;
        else [step, this.at] = [key, value];
      }
    }
    const rest = trail.splice(base);
    for (let i = 0; i < rest.length; i += 2)
      if (typeof rest[i] === "number") trail.push(rest[i], rest[i + 1]);
    return true;
  }
  newCell() {
    return this.cells.push(-1) - 1;
  }
  step(node, next) {
    const [kind, a, b, c, d] = node.$a;
    const { cells } = this;
    switch (kind) {
      case "set":
      case "assert": {
        const regExp = new RegExp(a, this.flags);
        return () => (
          (regExp.lastIndex = this.at),
          regExp.test(this.text) ? ((this.at = regExp.lastIndex), next) : null
        );
      }
      case "sequence":
        return a.reduceRight((after, part) => this.step(part, after), next);
      case "either":
        return a
          .map((part) => this.step(part, next))
          .reduceRight((others, first) => () => this.choose(first, others));
      case "group": {
        const opened = this.newCell();
        const inner = this.step(b, () => {
          this.set(2 * a, cells[opened]);
          this.set(2 * a + 1, this.at);
          this.set(2 * this.count + 2, a);
          return next;
        });
        return () => (this.set(opened, this.at), inner);
      }
      case "repeat":
        return this.loop(a, b, c < 0 ? Infinity : c, d, next);
      case "atomic": {
        const inner = this.step(a, () => true);
        return () => (this.run(inner) ? next : null);
      }
      case "look":
        return this.look(a, b, c, next);
      case "again":
        return () => {
          const wanted = this.text.slice(cells[2 * a], cells[2 * a + 1]);
          const seen = this.text.slice(this.at, (this.at += wanted.length));
          return cells[2 * a] >= 0 &&
            (b ? seen.toLowerCase() === wanted.toLowerCase() : seen === wanted)
            ? next
            : null;
        };
    }
    const [yes, no] = [this.step(b, next), this.step(c, next)];
    return () => (cells[2 * a] >= 0 ? yes : no);
  }
  loop(body, least, most, isGreedy, next) {
    const { cells } = this;
    const [turns, start] = [this.newCell(), this.newCell()];
    const decide = () => {
      if (cells[turns] < least) return (this.set(turns, cells[turns] + 1), inner);
      if (cells[turns] >= most || cells[start] === this.at) return next;
      return isGreedy ? this.choose(turn, next) : this.choose(next, turn);
    };
    const inner = this.step(body, decide);
    const turn = () => (this.set(turns, cells[turns] + 1), this.set(start, this.at), inner);
    return () => (this.set(turns, 0), this.set(start, -1), decide);
  }
  look(body, behind, isWanted, next) {
    const inner = this.step(body, () => true);
    return () => {
      const here = this.at;
      for (let i = 0; i < behind; i++)
        this.at -= this.text.codePointAt(this.at - 2) > 0xffff ? 2 : 1;
      const isFound = this.at >= 0 && this.run(inner);
      this.at = here;
      return isFound === isWanted ? next : null;
    };
  }
  $exec(text, at, mode, wasEmpty = false) {
    const { cells } = this;
    this.text = text;
    this.isAcceptable = () =>
      (mode !== 2 || this.at === text.length) && !(wasEmpty && this.at === at);
    cells.fill(-1);
    this.trail.length = 0;
    for (let index = at; index <= (mode ? at : text.length); index = $nextPoint(text, index)) {
      this.at = index;
      if (!this.run(this.first)) continue;
      cells.splice(0, 2, index, this.at);
      const indices = Array.from({ length: this.count + 1 }, (_, i) =>
        cells[2 * i] < 0 ? undefined : cells.slice(2 * i, 2 * i + 2),
      );
      const last = cells[2 * this.count + 2];
      return Object.assign(
        indices.map((span) => span && text.slice(...span)),
        { index, indices, last },
      );
    }
    return null;
  }
  $places(found) {
    return found.indices;
  }
  $lastGroup(found) {
    return found.last < 0 ? null : found.last;
  }
}
