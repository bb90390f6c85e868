// Fills the page's sections.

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
    const title = h("b", {}, ` Crack ${crack.id}`, hasElements && crack.element ? `, ${crack.element}` : null);
    const caption = h("figcaption", {}, crack.state && stateBadge(crack), title, h("div", {}, size(crack, "width_max", true)), h("div", {}, crack.photo));
    $(".gallery").append(makeOpen(h("figure", {}, canvas, caption), () => open(crack, cracks)));
    drawCrop(canvas, crack, 1.3, { ring: true, scaleBar: true });
  }
}

// Tables.

const text = (title, name, style) => ({ title, style, cell: (row) => row[name], key: (row) => row[name] });
const number = (title, name, decimals) => ({ ...text(title, name, "number"), cell: (row) => row[name]?.toFixed(decimals) ?? "–" });
const measured = (title, name, unit) => ({ ...text(`${title}, ${unitName(unit)}`, name, "number"), cell: (row) => figure(row[name], unit) });
const sized = (title, name) => ({
  ...text(`${title}, ${unitOf(name, scaled).name}`, `${name}_${scaled ? "mm" : "px"}`, "number"),
  cell: (crack) => size(crack, name),
  worstFirst: true,
});

const placeColumns = listed.some((crack) => crack.face_x_mm != null) ? [measured("Across", "face_x_mm", units.extent), measured("Down", "face_y_mm", units.extent)] : [];

function fillQuantities() {
  const rows = data.quantities;
  const quantity = (title, name) => ({ title, style: "number", cell: (row) => row[name]?.toFixed(row.unit === "each" ? 0 : 2) ?? "–" });
  const states = Object.keys(rows[0]).filter((name) => name.startsWith("state_"));
  const columns = [
    { title: "Element", cell: (row) => row.element ?? (hasElements ? "Not in an element" : "All photos") },
    { title: "Standard", cell: (row) => row.standard },
    { title: "Unit", style: "short", cell: (row) => unitName({ name: row.unit }) },
    quantity("Total", "total"),
    ...states.map((name) => quantity(`State ${name.slice("state_".length)}`, name)),
    quantity("Not inspected", "not_inspected"),
    rows.some((row) => row.note) && { title: "Note", style: "note", cell: (row) => row.note },
  ];
  new Table($("#quantities"), columns.filter(Boolean), rows, {});
}

function fillSummary() {
  const groups = data.elements.map((element) => ({ element, photos: 0, cracks: [] }));
  for (const photo of photos) groups[photo.element_index].photos += photo.cracks != null;
  for (const crack of cracks) groups[photoOf(crack).element_index].cracks.push(crack);
  const row = (tag, cells) => h("tr", {}, ...cells.filter((cell) => cell !== false).map((cell) => h(tag, {}, cell)));
  $("#summary table").append(row("th", [hasElements && "Element", "Photos", "Standard", "Cracks in each state", "Widest"]));
  for (const group of groups.filter((group) => group.photos)) {
    const graded = group.cracks.filter((crack) => crack.state != null);
    const severe = graded.filter((crack) => crack.severity > 1).length;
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
          h("span", {}, ...counts, ...(severe ? [badge("4", 2), ` × ${severe}\u2003`] : []), ungraded ? `${ungraded} with no state` : null),
          first(widest ? size(widest, "width_max", true) : "–"),
        ]),
      );
    });
  }
}

function fillFaces() {
  const columns = [
    text("Face", "face"),
    hasElements && text("Element", "element"),
    text("Surface", "kind"),
    number("Photos", "photos", 0),
    number("Cracks", "cracks", 0),
    ...Object.keys(faceTotals({})).map((title) => ({ title, style: "number", cell: (face) => faceTotals(face)[title] ?? "–" })),
  ];
  new Table($("#faces"), columns.filter(Boolean), data.faces, { open });
  const largest = data.faces.filter((face) => face.script).sort((a, b) => b.photos - a.photos);
  const most = 12;
  if (largest.length > most) $("#faces").append(h("p", { className: "hint" }, `The ${most} largest faces follow. map.dxf has them all.`));
  for (const face of largest.slice(0, most).sort((a, b) => data.faces.indexOf(a) - data.faces.indexOf(b))) {
    const shape = face.width / face.height;
    const canvas = h("canvas", { style: `aspect-ratio: ${Math.max(shape, 0.4)}; width: ${Math.min(100, Math.max(shape, 0.4) * 50)}%` });
    const name = [`Face ${face.face}`, face.element].filter(Boolean).join(", ");
    const caption = h("figcaption", {}, h("b", {}, name), ". Cracks have the colour of their state; violet is a gap in what could be seen.");
    $("#faces").append(makeOpen(h("figure", {}, canvas, caption), () => open(face, data.faces)));
    loadPhoto(face).then((loaded) => draw(canvas, loaded, fitView(canvas, 0, 0, face.width, face.height), { lines: loaded.cracks, scaleBar: true, density: 2 }));
  }
}

function fillCracks() {
  const columns = [
    { title: "", style: "screen-only", cell: thumbnail },
    number("Crack", "id", 0),
    cracks.some((crack) => crack.state) && { ...text("State", "severity", "short"), cell: stateBadge, worstFirst: true },
    cracks.some((crack) => crack.states.length > 1) && { title: "Reinforced, prestressed", style: "short", cell: (crack) => (crack.states.length > 1 ? eachState(crack) : "") },
    sized("Widest", "width_max"),
    sized("Median", "width"),
    sized("Length", "length"),
    cracks.some((crack) => crack.spacing_mm != null) && measured("Spacing", "spacing_mm", units.length),
    ...placeColumns,
    cracks.some((crack) => crack.confidence != null) && { ...number("Confidence", "confidence", 2), style: "number screen-only" },
    { title: "Review", style: "short", cell: (crack) => (crack.overruled && verdictOf(crack) === "accepted" ? "state set" : (verdictOf(crack) ?? "–")), key: verdictOf },
    hasElements && text("Element", "element"),
    data.faces.length > 1 && text("Face", "face", "short"),
    text("Photo", "photo", "name"),
    cracks.some((crack) => crack.note) && text("Note", "note", "note"),
  ];
  const table = new Table($("#cracks"), columns.filter(Boolean), cracks, { open });
  reviewTables.push(() => $("#detail").open || table.render());
  $("#detail").addEventListener("close", () => table.render());
  for (const name of ["state", "element"]) {
    const values = [...new Set(cracks.map((crack) => crack[name]))].filter(Boolean).sort();
    $(`#${name}-filter`).append(...values.map((value) => h("option", { value }, name === "state" ? `State ${value}` : value)));
    $(`#${name}-filter`).hidden = !values.length;
  }
  $("#width-unit").textContent = unitOf("width", scaled).name;
  $("#width-filter").step = "any";
  $(".filters").oninput = () => {
    const [words, state, element, width] = ["#search", "#state-filter", "#element-filter", "#width-filter"].map((id) => $(id).value);
    table.filter(
      (crack) =>
        (String(crack.id) === words || `${crack.photo} ${crack.note ?? ""}`.toLowerCase().includes(words.toLowerCase())) &&
        (!state || crack.state === state) &&
        (!element || crack.element === element) &&
        (crack[`width_max_${scaled ? "mm" : "px"}`] ?? Infinity) >= Number(width) * unitOf("width", scaled).size,
    );
  };
}

function fillRejected() {
  const columns = [{ title: "", style: "screen-only", cell: thumbnail }, number("Line", "id", 0), sized("Length", "length"), ...placeColumns, text("Photo", "photo", "name"), text("Note", "note", "note")];
  new Table($("#rejected"), columns, rejected, { open });
}

function fillPhotos() {
  const common = [text("Photo", "photo", "name"), hasElements && text("Element", "element"), text("Status", "status", "short")].filter(Boolean);
  new Table($("#retake"), [...common, text("Why", "reason")], photos.filter((photo) => photo.retake), { open });
  const figures = [number("Cracks", "cracks", 0), measured("A pixel", "mm_per_px", { ...units.width, decimals: units.width.decimals + 1 }), measured("Shows from", "min_width_mm", units.width)];
  new Table($("#photos"), [...common, ...figures, text("Remarks", "reason")], photos, { open });
}

function fillStandards() {
  const used = new Map(photos.flatMap((photo) => data.elements[photo.element_index].standards.map((standard) => [standard.name, standard])));
  for (const { name, title, source, states } of used.values()) {
    const band = (state) => (limitOf(state) ? `${state.below_mm ? "under" : "up to"} ${precise(limitOf(state))}` : "above that");
    const spaced = (state) => (state.spaced_under_mm ? ` or spaced under ${amount(state.spaced_under_mm, units.length)}` : "");
    const bands = states.map((state) => `state ${state.state} ${band(state)}${spaced(state)}`).join(", ");
    $("#standards").append(h("p", {}, h("b", {}, name), `: ${title}; ${bands}. Source: ${source}.`));
  }
}

$("#summary").hidden = $("#quantities").hidden = !photos.some((photo) => photo.min_width_mm) && !cracks.some((crack) => crack.state);
$("#worst").hidden = $("#cracks").hidden = !cracks.length;
$("#rejected").hidden = !rejected.length;
$("#faces").hidden = !data.faces.length;
sortDecisions();
for (const fill of [fillQuantities, fillSummary, fillFaces, fillGallery, fillCracks, fillRejected, fillDecisions, fillPhotos, fillStandards, fillReviewBar]) fill();
showReview();
