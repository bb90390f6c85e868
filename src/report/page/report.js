// Fills the page from its data.

const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const unpack = ({ columns, rows }) => rows.map((values) => Object.fromEntries(columns.map((name, i) => [name, values[i]])));
const photos = unpack(data.photos);
const cracks = unpack(data.cracks).sort(
  (a, b) => (b.severity ?? -1) - (a.severity ?? -1) || (b.width_max_mm ?? 0) - (a.width_max_mm ?? 0) || b.width_max_px - a.width_max_px,
);
const scaled = cracks.some((crack) => crack.length_mm != null);
const unit = scaled ? "mm" : "px";
const hasElements = data.elements.length > 1;
const photoOf = (crack) => photos[crack.photo_index];
const standardsOf = (crack) => data.elements[photoOf(crack).element_index].standards;
const limitOf = (state) => state.below_mm ?? state.up_to_mm;

// A size in millimetres where the crack has a scale, and otherwise in pixels. The table's own unit is left out.
function size(crack, name, withUnit) {
  const own = crack.length_mm == null ? "px" : "mm";
  const value = crack[`${name}_${own}`];
  if (value == null) return "–";
  let text = value.toFixed(name === "length" ? 0 : own === "mm" ? 2 : 1);
  if (name === "width_max" && crack.width_px == null) {
    text = `≤ ${own === "mm" ? (value + crack.width_uncertainty_mm).toFixed(2) : text}`;
  } else if (name === "width_max" && own === "mm") {
    text += ` ± ${Math.max(0.01, crack.width_uncertainty_mm).toFixed(2)}`;
  }
  return withUnit || own !== unit ? `${text} ${own}` : text;
}

function badge(state, severity, uncertain) {
  if (state == null) return "no scale";
  const className = `state ${severity === 0 ? "good" : severity === 1 ? "poor" : "fair"}`;
  return h("span", { className, title: uncertain ? "The uncertainty straddles a limit" : "" }, uncertain ? `${state} ?` : state);
}
const stateBadge = (crack) => badge(crack.state, crack.severity, crack.state_uncertain);
const eachState = (crack) => crack.states.map((state, i) => `${standardsOf(crack)[i].name.replace("aashto-", "").toUpperCase()} ${state}`).join(", ");

// The detail view, of a crack or of a photo.

const viewer = new Viewer($("#viewer"), $("#overlay"));
let opened;

function crackFacts(crack) {
  return {
    "Suggested state": stateBadge(crack),
    Because: crack.state_reason,
    "Widest stretch": size(crack, "width_max", true),
    "Median width": size(crack, "width", true),
    Length: size(crack, "length", true),
    Direction: `${crack.orientation_deg}° from horizontal`,
    Element: crack.element,
    Position: crack.latitude == null ? null : `${crack.latitude}, ${crack.longitude}`,
    Scale: crack.scale_source && `${photoOf(crack).mm_per_px?.toPrecision(3)} mm a pixel, from ${crack.scale_source}`,
    Confidence: crack.confidence?.toFixed(2),
    Note: crack.note,
    Photo: photoOf(crack).reason,
  };
}

function photoFacts(photo) {
  return {
    Status: photo.status,
    Because: photo.reason,
    Cracks: photo.cracks,
    Element: photo.element,
    Scale: photo.mm_per_px && `${photo.mm_per_px.toPrecision(3)} mm a pixel`,
    "Shows cracks from": photo.min_width_mm && `${photo.min_width_mm.toFixed(2)} mm`,
  };
}

async function open(item, list) {
  const crack = "id" in item ? item : null;
  const photo = crack ? photoOf(crack) : item;
  opened = item;
  $("#detail h2").textContent = crack ? `Crack ${crack.id} in ${photo.photo}` : photo.photo;
  const facts = Object.entries(crack ? crackFacts(crack) : photoFacts(photo)).filter(([, value]) => value != null);
  $("#detail dl").replaceChildren(...facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
  for (const [id, step] of [["#previous", -1], ["#next", 1]]) {
    const neighbour = list[list.indexOf(item) + step];
    Object.assign($(id), { disabled: !neighbour, onclick: () => open(neighbour, list) });
  }
  $("#show-widest").hidden = $("#show-crack").hidden = !crack;
  $(".picture").hidden = !photo.script;
  $("#profile").replaceChildren();
  if (!$("#detail").open) $("#detail").showModal();
  if (!photo.script) return;

  const loaded = await loadPhoto(photo);
  if (opened !== item) return;
  Object.assign(viewer, { loaded, crack });
  viewer.show(crack ? viewer.crackView() : viewer.photoView());
  if (crack?.width_px == null || !loaded.cracks[crack.id]) return;
  const limits = standardsOf(crack).flatMap((standard) => standard.states.slice(0, -1).map(limitOf));
  $("#profile").append(...widthProfile(crack, loaded.cracks[crack.id], limits));
}

$("#close").onclick = () => $("#detail").close();
$("#show-widest").onclick = () => viewer.show(viewer.widestView());
$("#show-crack").onclick = () => viewer.show(viewer.crackView());
$("#show-photo").onclick = () => viewer.show(viewer.photoView());
document.onkeydown = (event) => {
  const control = { ArrowLeft: "#previous", ArrowRight: "#next", o: "#overlay" }[event.key];
  if (control && $("#detail").open) $(control).click();
};

// Crops.

async function drawCrop(canvas, crack, zoom, options) {
  const loaded = await loadPhoto(photoOf(crack));
  if (canvas.clientWidth) draw(canvas, loaded, widestView(canvas, crack, photoOf(crack), zoom), { crack, density: 2, ...options });
}

const whenSeen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    whenSeen.unobserve(target);
    drawCrop(target, target.crack, 0.7);
  }
});

function thumbnail(crack) {
  const canvas = h("canvas", { crack });
  whenSeen.observe(canvas);
  return canvas;
}

function fillGallery() {
  for (const crack of cracks.slice(0, 8)) {
    const canvas = h("canvas");
    const title = h("b", {}, ` Crack ${crack.id}: ${size(crack, "width_max", true)}`);
    const caption = h("figcaption", {}, crack.state && stateBadge(crack), title, h("div", {}, crack.photo));
    $(".gallery").append(makeOpen(h("figure", {}, canvas, caption), () => open(crack, cracks)));
    drawCrop(canvas, crack, 1.3, { ring: true, scaleBar: true });
  }
}

// Tables.

const text = (title, name, style) => ({ title, style, cell: (row) => row[name], key: (row) => row[name] });
const number = (title, name, decimals) => ({ ...text(title, name, "number"), cell: (row) => row[name]?.toFixed(decimals) ?? "–" });
const sized = (title, name) => ({ ...text(`${title}, ${unit}`, `${name}_${unit}`, "number"), cell: (crack) => size(crack, name), worstFirst: true });

function fillSummary() {
  const groups = data.elements.map((element) => ({ element, photos: 0, cracks: [] }));
  for (const photo of photos) groups[photo.element_index].photos += photo.cracks != null;
  for (const crack of cracks) groups[photoOf(crack).element_index].cracks.push(crack);
  const row = (tag, cells) => h("tr", {}, ...cells.filter((cell) => cell !== false).map((cell) => h(tag, {}, cell)));
  $("#summary table").append(row("th", [hasElements && "Element", "Photos", "Standard", "Cracks in each suggested state", "Widest"]));
  for (const group of groups.filter((group) => group.photos)) {
    const graded = group.cracks.filter((crack) => crack.state != null);
    const widest = graded.reduce((a, b) => (b.width_max_mm > a.width_max_mm ? b : a), graded[0]);
    group.element.standards.forEach(({ title, states }, i) => {
      const counts = states.flatMap(({ state }, band) => [
        badge(state, band / (states.length - 1)),
        ` × ${graded.filter((crack) => crack.states[i] === state).length}\u2003`,
      ]);
      const ungraded = group.cracks.length - graded.length;
      const first = (value) => (i ? "" : value);
      $("#summary table").append(
        row("td", [
          hasElements && first(group.element.name || "Not in an element"),
          first(group.photos),
          title,
          h("span", {}, ...counts, ungraded ? `${ungraded} with no scale` : null),
          first(widest ? size(widest, "width_max", true) : "–"),
        ]),
      );
    });
  }
}

function fillCracks() {
  const columns = [
    { title: "", style: "screen-only", cell: thumbnail },
    number("Crack", "id", 0),
    scaled && { ...text("State", "severity", "short"), cell: stateBadge, worstFirst: true },
    cracks.some((crack) => crack.states.length > 1) && { title: "Reinforced, prestressed", style: "short", cell: (crack) => (crack.states.length > 1 ? eachState(crack) : "") },
    sized("Widest", "width_max"),
    sized("Median", "width"),
    sized("Length", "length"),
    cracks.some((crack) => crack.confidence != null) && number("Confidence", "confidence", 2),
    hasElements && text("Element", "element"),
    text("Photo", "photo"),
    cracks.some((crack) => crack.note) && text("Note", "note"),
  ];
  const table = new Table($("#cracks"), columns.filter(Boolean), cracks, { open });
  for (const name of ["state", "element"]) {
    const values = [...new Set(cracks.map((crack) => crack[name]))].filter(Boolean).sort();
    $(`#${name}-filter`).append(...values.map((value) => h("option", { value }, name === "state" ? `State ${value}` : value)));
    $(`#${name}-filter`).hidden = !values.length;
  }
  $("#width-unit").textContent = unit;
  $(".filters").oninput = () => {
    const [words, state, element, width] = ["#search", "#state-filter", "#element-filter", "#width-filter"].map((id) => $(id).value);
    table.filter(
      (crack) =>
        (String(crack.id) === words || `${crack.photo} ${crack.note ?? ""}`.toLowerCase().includes(words.toLowerCase())) &&
        (!state || crack.state === state) &&
        (!element || crack.element === element) &&
        (crack[`width_max_${unit}`] ?? Infinity) >= Number(width),
    );
  };
}

function fillPhotos() {
  const common = [text("Photo", "photo"), hasElements && text("Element", "element"), text("Status", "status", "short")].filter(Boolean);
  new Table($("#retake"), [...common, text("Why", "reason")], photos.filter((photo) => photo.retake), { open, empty: "None." });
  const figures = [number("Cracks", "cracks", 0), number("mm a pixel", "mm_per_px", 3), number("Shows from, mm", "min_width_mm", 2)];
  new Table($("#photos"), [...common, ...figures, text("Remarks", "reason")], photos, { open });
}

function fillStandards() {
  const used = new Map(photos.flatMap((photo) => data.elements[photo.element_index].standards.map((standard) => [standard.name, standard])));
  for (const { name, title, source, states } of used.values()) {
    const band = (state) => (limitOf(state) ? `${state.below_mm ? "under" : "up to"} ${Number(limitOf(state).toFixed(3))} mm` : "above that");
    const bands = states.map((state) => `state ${state.state} ${band(state)}`).join(", ");
    $("#standards").append(h("p", {}, h("b", {}, name), `: ${title}; ${bands}. Source: ${source}.`));
  }
}

$("#summary").hidden = !scaled;
$("#worst").hidden = $("#cracks").hidden = !cracks.length;
for (const fill of [fillSummary, fillGallery, fillCracks, fillPhotos, fillStandards]) fill();
