// The review's decisions: those that this report was made with, and those made since, which the browser keeps.
// Each is stored under its photo's fingerprint, so any report of that photo finds it, wherever its folder is.
class Decisions {
  static PREFIX = "hairline/";

  constructor(applied, fingerprints, changed) {
    Object.assign(this, { fingerprints, changed, applied: new Map(applied.map((decision) => [decision.key, decision])) });
    Object.assign(this, { entries: new Map(), undone: [], unsaved: false, lastStep: 0 });
    this.appliedUntil = applied.reduce((latest, { made }) => Math.max(latest, Date.parse(made) || 0), 0);
    for (const { mark, crack } of applied) fingerprints.add((mark ?? crack[0]).fingerprint);
    this.load();
    addEventListener("storage", () => {
      this.load();
      changed();
    });
  }

  // An entry holds a decision, the keys of the cracks that it is `about`, the step that `added` it and any that `removed` it.
  load() {
    try {
      const names = Object.keys(localStorage).filter((name) => name.startsWith(Decisions.PREFIX));
      if (!this.unsaved) this.entries.clear();
      for (const name of names.filter((name) => this.fingerprints.has(name.split("/")[1]))) {
        const entry = JSON.parse(localStorage.getItem(name));
        this.entries.set(entry.decision.key, entry);
        this.lastStep = Math.max(this.lastStep, entry.added ?? 0, entry.removed ?? 0);
      }
    } catch {
      this.unsaved = true;
    }
  }

  static nameOf({ key, mark, crack }) {
    const { fingerprint } = mark ?? crack[0];
    return `${Decisions.PREFIX}${fingerprint}/${key}`;
  }

  store(decision, entry) {
    entry ? this.entries.set(decision.key, entry) : this.entries.delete(decision.key);
    const write = () =>
      entry ? localStorage.setItem(Decisions.nameOf(decision), JSON.stringify(entry)) : localStorage.removeItem(Decisions.nameOf(decision));
    try {
      write();
    } catch {
      try {
        // The store is full. What this report already holds is safe without it.
        for (const applied of this.applied.values()) if (!this.isRemoved(applied)) localStorage.removeItem(Decisions.nameOf(applied));
        write();
      } catch {
        this.unsaved = true;
      }
    }
  }

  isRemoved({ key }) {
    return Boolean(this.entries.get(key)?.removed);
  }

  // The entries that `inspect` has not seen, in the order made.
  get pending() {
    const fresh = [...this.entries.values()].filter(({ decision, removed }) => !removed && !this.applied.has(decision.key));
    return fresh.sort((a, b) => a.added - b.added || a.decision.key.localeCompare(b.decision.key));
  }

  get withdrawn() {
    return [...this.applied.values()].filter((decision) => this.isRemoved(decision));
  }

  get all() {
    return [...[...this.applied.values()].filter((decision) => !this.isRemoved(decision)), ...this.pending.map((entry) => entry.decision)];
  }

  // One step, which one undo takes back. `added` holds decisions with their `about`.
  change(added, removed = []) {
    const step = (this.lastStep = Math.max(Date.now(), this.lastStep + 1, this.appliedUntil + 1));
    for (const { applied_to, failure, ...decision } of removed) this.store(decision, { decision, ...this.entries.get(decision.key), removed: step });
    added.forEach(({ about = [], ...fields }, i) => {
      const key = `${step.toString(36)}-${i.toString(36)}-${Math.random().toString(36).slice(2, 6)}`;
      const decision = { kind: fields.kind, key, made: new Date(step).toISOString(), ...fields };
      this.store(decision, { decision, about, added: step });
    });
    this.undone = [];
    this.changed();
  }

  get latestStep() {
    const stepOf = ({ decision, added, removed }) => {
      const applied = this.applied.has(decision.key);
      if (removed) return applied || removed > this.appliedUntil ? removed : 0;
      return applied ? 0 : added;
    };
    return [...this.entries.values()].reduce((latest, entry) => Math.max(latest, stepOf(entry)), 0);
  }

  // Returns the entries that it changed.
  undo() {
    const step = this.latestStep;
    const touched = [...this.entries.values()].filter(({ added, removed }) => step && (removed ?? added) === step);
    for (const { removed, ...entry } of touched) this.store(entry.decision, removed && entry.added ? entry : null);
    if (touched.length) this.undone.push(touched);
    this.changed();
    return touched;
  }

  redo() {
    const touched = this.undone.pop() ?? [];
    for (const entry of touched) this.store(entry.decision, entry);
    this.changed();
    return touched;
  }

  // The text of review.json, with a line for each decision.
  export({ format_version, last_id }, reviewer) {
    const lines = this.all.map(({ applied_to, failure, ...decision }) => JSON.stringify(decision));
    return `${JSON.stringify({ format_version, reviewer, last_id }).slice(0, -1)},"decisions":[\n${lines.join(",\n")}\n]}\n`;
  }
}
