// Making decisions in the detail view: by a key alone, by typing a value, or by clicking points.

let tool = null; // What is being asked for: its `kind`, the `points` clicked so far, and what to do with them.

const say = (words) => ($("#status").textContent = words);
const markOf = (photo, points) => ({ photo: photo.photo, fingerprint: photo.fingerprint, lines: [points] });

function startTool(next) {
  tool = next && { points: [], ...next };
  viewer.onPoint = tool?.click;
  $("#viewer").classList.toggle("aiming", Boolean(tool?.click));
  $("#entry").hidden = !tool?.enter;
  say(tool?.hint ?? "");
  if (tool?.enter) {
    $("#entry label span").textContent = tool.label;
    $("#entry input").value = "";
    $("#entry input").focus();
  } else if ($("#detail").open) {
    $("#viewer").focus();
  }
  viewer.show();
}

// Lengths as people type them. A comma is a decimal mark, unless it could be grouping thousands.
function parseLength(typed, defaultUnit) {
  const sizes = { mm: 1, cm: 10, m: 1000, in: 25.4, '"': 25.4, ft: 304.8, "'": 304.8 };
  const [, figure, unit] = /^\s*(\d+[.,]?\d*|[.,]\d+)\s*(\S*)\s*$/.exec(typed.toLowerCase()) ?? [];
  const size = Object.hasOwn(sizes, unit || defaultUnit) && sizes[unit || defaultUnit];
  return size && !/^[1-9]\d*,\d{3}$/.test(figure) ? Number((Number(figure.replace(",", ".")) * size).toPrecision(9)) : NaN;
}

function addPoint(point) {
  const { width, height } = viewer.loaded.photo;
  tool.points.push([Math.min(Math.max(point[0], -1), width), Math.min(Math.max(point[1], -1), height)].map((value) => Math.round(value * 10) / 10));
  viewer.show();
}

const span = (points) => points.slice(1).reduce((sum, [x, y], i) => sum + Math.hypot(x - points[i][0], y - points[i][1]), 0);

function nearestOn(lines, [x, y]) {
  let best = { distance: Infinity };
  for (const points of lines) {
    points.slice(1).forEach(([toX, toY], i) => {
      const [fromX, fromY] = points[i];
      const [dx, dy] = [toX - fromX, toY - fromY];
      const share = Math.min(1, Math.max(0, ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy || 1)));
      const point = [fromX + share * dx, fromY + share * dy];
      const distance = Math.hypot(point[0] - x, point[1] - y);
      if (distance < best.distance) best = { distance, point };
    });
  }
  return best;
}

async function judge(crack, kind) {
  const list = openedList;
  if (kind === "reject" && crack.drawing) {
    removeDecision(crack.drawing);
    return open(photoOf(crack), photos);
  }
  const deciding = decide(crack, { kind });
  const at = list.indexOf(crack);
  const next = [...list.slice(at + 1), ...list.slice(0, Math.max(at, 0))].find((other) => !verdictOf(other));
  if (next) open(next, list);
  await deciding;
  say(`${nameOf(crack)} ${kind}ed.${next ? "" : " No other in this list awaits review."}`);
}

function joinWith(crack, other) {
  if (!other || other === crack) return say("Click another crack, or type its number.");
  if (crack.photo_index !== other.photo_index && (!crack.face || crack.face !== other.face)) {
    return say("Only cracks on one face or in one photo can be joined. To drop a repeat, reject it.");
  }
  startTool(null);
  decide(crack, { kind: "join" }, other);
  say(`Joined to ${nameOf(other).toLowerCase()}.`);
}

// The cracks that this photo shows wholly inside a region. The rest of their fate is for `inspect` to work out.
function cracksInside(corners) {
  const context = document.createElement("canvas").getContext("2d");
  const region = new Path2D(`M${corners.join("L")}Z`);
  const inside = ([id, lines]) => crackById.get(id)?.views === 1 && lines.flat().every(([x, y]) => context.isPointInPath(region, x, y, "evenodd"));
  return Object.entries(viewer.loaded.cracks).filter(inside).map(([id]) => crackById.get(id).key);
}

const CRACK_ACTIONS = {
  accept: (crack) => judge(crack, "accept"),
  reject: (crack) => judge(crack, "reject"),
  note: (crack) =>
    startTool({
      label: "Note",
      enter(typed) {
        if (typed.trim()) decide(crack, { kind: "note", text: typed.trim() });
        startTool(null);
      },
    }),
  gauge: (crack) =>
    startTool({
      label: `Gauge reading, ${units.width.name}`,
      hint: "The reading replaces the widest width, and is graded.",
      enter(typed) {
        const mm = parseLength(typed, units.width.name);
        if (!(mm >= 0.001 && mm <= 1000)) return say("Type a width such as 0.3, 0.3mm or 0.012in.");
        startTool(null);
        decide(crack, { kind: "gauge", mm, mark: markOf(photoOf(crack), [[crack.x_px, crack.y_px]]) });
      },
    }),
  join: (crack) =>
    startTool({
      label: "Join to crack",
      hint: "Click the other crack, or type its number.",
      enter: (typed) => joinWith(crack, crackById.get(typed.trim())),
      click: (point) => joinWith(crack, crackById.get(viewer.crackAt(point))),
    }),
  split: (crack) =>
    startTool({
      hint: "Click where this crack should be cut in two.",
      click(clicked) {
        const { distance, point } = nearestOn(viewer.lines()[crack.id] ?? [], clicked);
        if (distance * viewer.view.zoom > 20) return say("Click on the red crack.");
        addPoint(point);
        decide(crack, { kind: "split", mark: markOf(photoOf(crack), tool.points) });
        startTool(null);
      },
    }),
};

const PHOTO_ACTIONS = {
  draw: (photo) =>
    startTool({
      hint: "Click along the crack, at its ends and larger bends. Enter finishes; Backspace takes a point back.",
      click: addPoint,
      finish(points) {
        if (span(points) < 12) return say("Click at least two points, further apart.");
        decisions.change([{ kind: "draw", mark: markOf(photo, points) }]);
        open(drawings.at(-1), [...drawings, ...cracks]);
      },
    }),
  region: (photo) =>
    startTool({
      hint: "Click two corners of a box, or the corners of any outline. Enter rejects every crack inside.",
      closed: true,
      click: addPoint,
      finish(points) {
        if (points.length < 2) return say("Click at least two corners.");
        const corners = cornersOf(points);
        decisions.change([{ kind: "reject-region", mark: markOf(photo, corners), about: cracksInside(corners) }]);
        startTool(null);
      },
    }),
  scale: (photo) =>
    startTool({
      hint: "Click two points whose distance you know.",
      click(point) {
        addPoint(point);
        const { points } = tool;
        if (points.length < 2) return;
        if (span(points) < 21) return points.pop(), say("Click a second point further from the first.");
        startTool({
          points,
          label: "Their distance",
          hint: "Type it with its unit, such as 500mm or 2ft.",
          enter(typed) {
            const mm = parseLength(typed);
            if (!(mm >= 0.1 && mm <= 1e7)) return say("Type a length with its unit and no thousands mark, such as 1200mm, 1.2m or 4ft.");
            const earlier = decisions.all.filter(({ kind, mark }) => kind === "scale" && mark.fingerprint === photo.fingerprint);
            decisions.change([{ kind: "scale", mm, mark: markOf(photo, points) }], earlier);
            startTool(null);
          },
        });
      },
    }),
};

function cornersOf(points) {
  if (points.length !== 2) return points;
  const [[left, top], [right, bottom]] = points;
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
}

// What the review has marked on a photo, and the points being clicked.
function drawMarks(context, { photo }, zoom) {
  const marks = decisions.all
    .filter(({ kind, key, mark }) => mark && mark.fingerprint === photo.fingerprint && kind !== "gauge" && !(kind === "draw" && decisions.applied.has(key)))
    .map(({ kind, mark }) => ({ closed: kind === "reject-region", points: mark.lines[0] }));
  Object.assign(context, { strokeStyle: "#ffd60a", lineWidth: 1.5 / zoom });
  for (const { closed, points } of tool?.points.length ? [...marks, tool] : marks) {
    const path = new Path2D(`M${(closed ? cornersOf(points) : points).map(([x, y]) => [x + 0.5, y + 0.5]).join("L")}${closed ? "Z" : ""}`);
    context.setLineDash([6 / zoom, 4 / zoom]);
    context.stroke(path);
    context.setLineDash([]);
    context.fillStyle = "#0005";
    if (closed) context.fill(path, "evenodd");
    for (const [x, y] of points) context.strokeRect(x + 0.5 - 4 / zoom, y + 0.5 - 4 / zoom, 8 / zoom, 8 / zoom);
  }
}

// The buttons and the list of decisions beside the picture.
function showTools() {
  const crack = opened && "id" in opened ? opened : null;
  const photo = crack ? photoOf(crack) : opened;
  $("#crack-tools").hidden = !crack;
  $("#photo-tools").hidden = !photo?.fingerprint || photo.cracks == null;
  $("#verdict").textContent = crack ? (verdictOf(crack) ?? "not reviewed") : "";
  $("#verdict").className = crack ? (verdictOf(crack) ?? "") : "";
  const states = crack ? [...new Set([...standardsOf(crack)[0].states.map(({ state }) => state), "4"])] : [];
  const keyOf = (state, i) => (/^\d$/.test(state) ? state : states.includes(String(i + 1)) ? "" : String(i + 1));
  $("#state-tools").replaceChildren(
    ...states.map((state, i) => {
      const button = h("button", { onclick: () => decide(crack, { kind: "state", text: state }) }, "State ", keyOf(state, i) === state ? null : `${state} `, h("kbd", {}, keyOf(state, i)));
      button.dataset.key = keyOf(state, i);
      return button;
    }),
  );
  const here = crack ? decisionsOn(crack) : decisions.all.filter(({ mark }) => mark && mark.fingerprint === photo?.fingerprint);
  $("#decided").replaceChildren(...here.map((decision) => h("li", {}, describe(decision), " ", removeButton(decision))));
}

viewer.decorate = drawMarks;
for (const button of document.querySelectorAll("#detail [data-action]")) {
  const { action } = button.dataset;
  button.onclick = () => {
    if (action in CRACK_ACTIONS) CRACK_ACTIONS[action](opened);
    else PHOTO_ACTIONS[action]("id" in opened ? photoOf(opened) : opened);
  };
}
$("#entry").onsubmit = (event) => {
  event.preventDefault();
  tool.enter($("#entry input").value);
};
$("#detail").onclose = () => startTool(null);

document.onkeydown = (event) => {
  const typing = event.target.matches?.("input:not([type=checkbox]), select");
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (tool && key === "Escape") {
    startTool(null);
  } else if (typing || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) {
    return;
  } else if (tool?.finish && key === "Enter") {
    tool.finish(tool.points);
  } else if (tool?.click && (key === "Backspace" || key === "z")) {
    tool.points.pop();
    viewer.show();
  } else if (key === "z") {
    takeBack(event.shiftKey);
  } else {
    const controls = [...$($("#detail").open ? "#detail" : "#review-bar").querySelectorAll("[data-key]")];
    const control = controls.find((control) => control.dataset.key === key && control.offsetParent);
    // A key that is held down must not decide on cracks that nobody has seen.
    if (!control || (event.repeat && !key.startsWith("Arrow"))) return;
    control.click();
  }
  event.preventDefault();
};
