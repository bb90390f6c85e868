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
          h("span", {}, ...counts, ungraded ? `${ungraded} with no state` : null),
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
    number("Length, m", "length_m", 2),
    number("Covered, m²", "covered_m2", 2),
    number("Gaps, m²", "gaps_m2", 2),
    number("Density, m/m²", "density_m_per_m2", 2),
    number("Spacing, mm", "spacing_mm", 0),
  ];
  new Table($("#faces"), columns.filter(Boolean), data.faces, { open });
  const largest = data.faces.filter((face) => face.script).sort((a, b) => b.photos - a.photos);
  for (const face of largest.slice(0, 4)) {
    const canvas = h("canvas", { style: `aspect-ratio: ${Math.max(face.width / face.height, 2.2)}` });
    const name = [`Face ${face.face}`, face.element].filter(Boolean).join(", ");
    const caption = h("figcaption", {}, h("b", {}, name), ". Cracks have the colour of their state; violet is a gap in what could be seen.");
    $("#faces").append(makeOpen(h("figure", {}, canvas, caption), () => open(face, data.faces)));
    loadPhoto(face).then((loaded) => draw(canvas, loaded, fitView(canvas, 0, 0, face.width, face.height), { lines: true, scaleBar: true, density: 2 }));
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
    cracks.some((crack) => crack.spacing_mm != null) && number("Spacing, mm", "spacing_mm", 0),
    cracks.some((crack) => crack.confidence != null) && number("Confidence", "confidence", 2),
    hasElements && text("Element", "element"),
    data.faces.length > 1 && text("Face", "face", "short"),
    text("Photo", "photo", "name"),
    cracks.some((crack) => crack.note) && text("Note", "note", "note"),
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
  const common = [text("Photo", "photo", "name"), hasElements && text("Element", "element"), text("Status", "status", "short")].filter(Boolean);
  new Table($("#retake"), [...common, text("Why", "reason")], photos.filter((photo) => photo.retake), { open, empty: "None." });
  const figures = [number("Cracks", "cracks", 0), number("mm a pixel", "mm_per_px", 3), number("Shows from, mm", "min_width_mm", 2)];
  new Table($("#photos"), [...common, ...figures, text("Remarks", "reason")], photos, { open });
}

function fillStandards() {
  const used = new Map(photos.flatMap((photo) => data.elements[photo.element_index].standards.map((standard) => [standard.name, standard])));
  for (const { name, title, source, states } of used.values()) {
    const band = (state) => (limitOf(state) ? `${state.below_mm ? "under" : "up to"} ${Number(limitOf(state).toFixed(3))} mm` : "above that");
    const spaced = (state) => (state.spaced_under_mm ? ` or spaced under ${state.spaced_under_mm.toFixed(0)} mm` : "");
    const bands = states.map((state) => `state ${state.state} ${band(state)}${spaced(state)}`).join(", ");
    $("#standards").append(h("p", {}, h("b", {}, name), `: ${title}; ${bands}. Source: ${source}.`));
  }
}

$("#summary").hidden = !scaled;
$("#worst").hidden = $("#cracks").hidden = !cracks.length;
$("#faces").hidden = !data.faces.length;
for (const fill of [fillSummary, fillFaces, fillGallery, fillCracks, fillPhotos, fillStandards]) fill();
