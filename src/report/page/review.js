// What the decisions mean for each crack, and the page's review bar and lists.

const decisions = new Decisions(data.review.decisions, new Set(photos.map((photo) => photo.fingerprint)), () => showReview());
const photoByFingerprint = new Map(photos.map((photo) => [photo.fingerprint, photo]));
const nameOf = (crack) => (crack.drawing ? "Drawn crack" : `Crack ${crack.id}`);
const reviewTables = [];
let drawings = []; // Drawn since this report was made, and so not yet measured.
let decidedOn = new Map(); // By crack key.
let cracksOfDecision = new Map();

const decisionsOn = (crack) => decidedOn.get(crack.key) ?? [];

// As `inspect` will find it, for the cracks that it has not yet seen decided.
function verdictOf(crack) {
  const own = decisionsOn(crack);
  const withdrawn = crack.withdrawn && !own.some(({ key, kind }) => decisions.applied.has(key) && kind !== "note" && kind !== "split");
  let verdict = withdrawn ? null : crack.review;
  for (const { kind, key } of own.filter(({ key }) => !decisions.applied.has(key))) {
    if (kind === "reject" || kind === "reject-region") verdict = "rejected";
    else if (kind === "accept" && verdict === "rejected") verdict = own.some((other) => other.kind === "reject-region") ? verdict : "accepted";
    else if (kind !== "note" && kind !== "split") verdict ??= "accepted";
  }
  return verdict;
}

function drawingAsCrack(decision) {
  const photo = photos.find(({ photo, fingerprint }) => fingerprint === decision.mark.fingerprint && photo === decision.mark.photo) ?? photoByFingerprint.get(decision.mark.fingerprint);
  const [x_px, y_px] = decision.mark.lines[0][0];
  const { element, face } = photo;
  return { id: decision.key, key: decision.key, drawing: decision, partly_drawn: true, review: "drawn", photo_index: photos.indexOf(photo), element, face, x_px, y_px, width_max_px: 0 };
}

function sortDecisions() {
  const drawn = decisions.pending.map((entry) => entry.decision).filter(({ kind }) => kind === "draw");
  for (const { id } of drawings) crackById.delete(id);
  drawings = drawn.map((decision) => drawings.find(({ key }) => key === decision.key) ?? drawingAsCrack(decision));
  for (const crack of drawings) crackById.set(crack.id, crack);
  const byKey = new Map([...crackById.values()].map((crack) => [crack.key, Object.assign(crack, { withdrawn: false })]));
  const appliedTo = (decision) => (decision.kind === "number" ? [] : decision.applied_to.map((id) => crackById.get(String(id))));
  for (const decision of decisions.withdrawn) for (const crack of appliedTo(decision)) crack.withdrawn = true;
  decidedOn = new Map();
  cracksOfDecision = new Map();
  for (const decision of decisions.all) {
    const keys = decision.kind === "draw" ? [decision.key] : decisions.entries.get(decision.key)?.about;
    const about = decisions.applied.has(decision.key) ? appliedTo(decision) : keys.map((key) => byKey.get(key)).filter(Boolean);
    cracksOfDecision.set(decision.key, about);
    for (const { key } of about) decidedOn.set(key, [...(decidedOn.get(key) ?? []), decision]);
  }
}

async function courseOf(crack) {
  const course = crack.drawing ? [crack.drawing.mark] : (await loadScript(photoOf(crack))).courses?.[crack.id];
  if (!course) throw new Error(say("This crack's lines are missing from assets/, so nothing was decided."));
  return course;
}

async function decisionOn(crack, fields, other) {
  const decision = { ...fields, crack: await courseOf(crack), about: [crack.key] };
  if (crack.partly_drawn) decision.drawn = true;
  return other ? { ...decision, other: await courseOf(other), about: [crack.key, other.key] } : decision;
}

// A new verdict, reading or state replaces the crack's earlier one.
async function decide(crack, fields, other) {
  const decision = await decisionOn(crack, fields, other);
  const family = [["accept", "reject"], ["gauge"], ["state"]].find((kinds) => kinds.includes(fields.kind)) ?? [];
  decisions.change([decision], decisionsOn(crack).filter(({ kind, key }) => family.includes(kind) && cracksOfDecision.get(key).length === 1));
}

// A drawing takes with it what was decided on it.
function removeDecision(decision) {
  const drawing = drawings.find(({ key }) => key === decision.key);
  decisions.change([], drawing ? decisionsOn(drawing) : [decision]);
}

function takeBack(again) {
  const touched = again ? decisions.redo() : decisions.undo();
  const [{ decision, about } = {}] = touched.slice(-1);
  const crack = touched.length <= 2 && [...crackById.values()].find(({ key }) => key === about?.[0]);
  if (crack && crack !== opened && $("#detail").open) open(crack, openedList.includes(crack) ? openedList : cracks);
  say(decision ? `${again ? "Redone" : "Undone"}: ${describe(decision)}` : `Nothing to ${again ? "redo" : "undo"}.`);
}

function describe({ kind, key, mm, text }) {
  const joined = () => (cracksOfDecision.get(key) ?? []).filter((crack) => !crack.drawing).map(({ id }) => id);
  return {
    accept: () => "Accepted",
    reject: () => "Rejected",
    "reject-region": () => "Region rejected",
    draw: () => "Crack drawn",
    join: () => (joined().length === 2 ? `Joined ${joined().join(" and ")}` : "Joined"),
    split: () => "Split",
    gauge: () => `Gauge reading ${Number((mm / units.width.size).toPrecision(4))} ${units.width.name}`,
    state: () => `State set to ${text}`,
    note: () => `Note: ${text}`,
    scale: () => `Scale from two points ${Number((mm / units.length.size).toPrecision(6))} ${units.length.name} apart`,
  }[kind]();
}

function removeButton(decision) {
  const onclick = (event) => {
    event.stopPropagation();
    removeDecision(decision);
  };
  return h("button", { className: "small", onclick, onkeydown: (event) => event.key === "Enter" && event.stopPropagation() }, "Remove");
}

const photoOfDecision = ({ mark, crack }) => mark ?? crack[0];
const waiting = () => cracks.filter((crack) => !verdictOf(crack));

function showReview() {
  sortDecisions();
  const unapplied = decisions.pending.length + decisions.withdrawn.length;
  $("#progress").textContent = `${cracks.length - waiting().length} of ${counted(cracks.length, "crack")} reviewed`;
  $("#unapplied").hidden = !unapplied;
  $("#unapplied b").textContent = counted(unapplied, "decision");
  for (const warning of document.querySelectorAll(".unsaved")) warning.hidden = !decisions.unsaved;
  $("#start").disabled = !cracks.length;
  $("#accept-rest").disabled = !waiting().length;
  $("#undo").disabled = !decisions.latestStep;
  const reasons = [data.draft, unapplied && `${counted(unapplied, "decision")} made in this browser not yet applied`].filter(Boolean);
  Object.assign($("#draft"), { hidden: !reasons.length, textContent: `DRAFT: ${reasons.join("; ")}` });
  const margin = (place, words, style) => `@${place} { content: "${CSS.escape(words)}"; font: ${style} sans-serif; }`;
  $("#margins").textContent = `@page { ${margin("bottom-left", document.title, "9px")} ${reasons.length ? margin("top-center", "DRAFT", "bold 12px") : ""} }`;
  for (const refresh of reviewTables) refresh();
  showTools();
  viewer.show();
}

function fillDecisions() {
  const where = { title: "Photo", style: "name", cell: (decision) => photoOfDecision(decision).photo };
  const remove = { title: "", style: "screen-only", cell: removeButton };
  const show = (decision) => {
    const item = cracksOfDecision.get(decision.key)[0] ?? photoByFingerprint.get(photoOfDecision(decision).fingerprint);
    if (item) open(item, "id" in item ? [...crackById.values()] : photos);
  };
  const lists = {
    "#lost": [(decision) => decision.failure, [{ title: "Why", cell: (decision) => decision.failure }]],
    "#decisions": [
      (decision) => !decision.failure,
      [
        { title: "Crack", cell: ({ key }) => cracksOfDecision.get(key).map((crack) => (crack.drawing ? "new" : crack.id)).join(", ") },
        { title: "In the figures", cell: ({ key }) => (decisions.applied.has(key) ? "yes" : "not yet") },
      ],
    ],
  };
  for (const [section, [belongs, columns]] of Object.entries(lists)) {
    const table = new Table($(section), [{ title: "Decision", cell: describe }, where, ...columns, remove], [], { open: show });
    reviewTables.push(() => {
      table.replace(decisions.all.filter((decision) => decision.kind !== "number" && belongs(decision)).reverse());
      $(section).hidden = !table.rows.length;
    });
  }
}

function fillReviewBar() {
  const stored = `${Decisions.PREFIX}reviewer`;
  try {
    $("#reviewer").value = localStorage.getItem(stored) || data.review.reviewer;
  } catch {
    $("#reviewer").value = data.review.reviewer;
  }
  $("#reviewer").onchange = () => decisions.unsaved || localStorage.setItem(stored, $("#reviewer").value);
  $("#start").onclick = () => open(waiting()[0] ?? cracks[0], cracks);
  $("#undo").onclick = () => takeBack(false);
  $("#accept-rest").onclick = async () => decisions.change(await Promise.all(waiting().map((crack) => decisionOn(crack, { kind: "accept" }))));
  $("#export").onclick = () => {
    const file = new Blob([decisions.export(data.review, $("#reviewer").value.trim())], { type: "application/json" });
    h("a", { href: URL.createObjectURL(file), download: "review.json" }).click();
  };
  addEventListener("beforeunload", (event) => decisions.unsaved && decisions.pending.length && event.preventDefault());
}
