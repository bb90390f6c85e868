// The detail view, of a crack, a photo or a face.

const viewer = new Viewer($("#viewer"), $("#overlay"), pick);
let opened;
let openedList = [];

// A click opens the crack under it or, on a map, the photo that is nearest.
function pick(point) {
  const crack = crackById.get(viewer.crackAt(point));
  if (crack) return open(crack, openedList.includes(crack) ? openedList : [...crackById.values()]);
  const distance = ([, x, y]) => Math.hypot(x - point[0], y - point[1]);
  const nearest = viewer.loaded.middles?.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  if (nearest) open(photos[nearest[0]], photos);
}

function crackFacts(crack) {
  if (crack.drawing) return { Size: "Measured when the review is applied", Element: crack.element, Face: crack.face };
  return {
    [crack.overruled ? "State" : "Suggested state"]: stateBadge(crack),
    Because: crack.state_reason,
    "Widest stretch": size(crack, "width_max", true),
    "Median width": size(crack, "width", true),
    Length: size(crack, "length", true),
    Spacing: amount(crack.spacing_mm, units.length),
    Direction: `${crack.orientation_deg}° from horizontal`,
    Element: crack.element,
    Face: crack.face_x_mm == null ? crack.face : `${crack.face}, ${amount(crack.face_x_mm, units.extent)} across and ${amount(crack.face_y_mm, units.extent)} down`,
    "Seen in": counted(crack.views, "photo"),
    Position: crack.latitude == null ? null : `${crack.latitude}, ${crack.longitude}`,
    Scale: crack.scale_source && `${precise(photoOf(crack).mm_per_px)} a pixel, from ${crack.scale_source}`,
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
    Scale: photo.mm_per_px && `${precise(photo.mm_per_px)} a pixel`,
    "Shows cracks from": amount(photo.min_width_mm, units.width),
  };
}

// A face's totals, which are filed in metres, in the report's units.
function faceTotals(face) {
  const total = (value, mm, unit) => (value == null ? null : ((value * mm) / unit.size).toFixed(2));
  return {
    [`Length, ${units.extent.name}`]: total(face.length_m, 1e3, units.extent),
    [`Covered, ${unitName(units.area)}`]: total(face.covered_m2, 1e6, units.area),
    [`Gaps, ${unitName(units.area)}`]: total(face.gaps_m2, 1e6, units.area),
    [`Density, ${units.extent.name}/${unitName(units.area)}`]: total(face.density_m_per_m2, 1e-3, { size: units.extent.size / units.area.size }),
    [`Spacing, ${units.length.name}`]: face.spacing_mm == null ? null : figure(face.spacing_mm, units.length),
  };
}

function faceFacts(face) {
  return { Element: face.element, Surface: face.kind, Photos: face.photos, Cracks: face.cracks, ...faceTotals(face), Scale: face.scale_source };
}

async function showOriginal() {
  const { loaded } = viewer;
  const wanted = $("#original").checked && loaded?.photo.path;
  if (!loaded) return;
  loaded.original = wanted ? await loadOriginal(loaded.photo) : null;
  if (wanted && !loaded.original) say(`The browser cannot open ${loaded.photo.path}.`);
  viewer.show();
}

async function open(item, list) {
  const crack = "id" in item ? item : null;
  const photo = crack ? photoOf(crack) : item;
  [opened, openedList, viewer.loaded] = [item, list, null];
  $("#detail h2").textContent = crack ? `${nameOf(crack)} in ${photo.photo}` : (photo.photo ?? `Face ${item.face}`);
  const facts = Object.entries((crack ? crackFacts : item.kind ? faceFacts : photoFacts)(item)).filter(([, value]) => value != null);
  $("#detail dl").replaceChildren(...facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
  for (const [id, step] of [["#previous", -1], ["#next", 1]]) {
    const neighbour = list[list.indexOf(item) + step];
    Object.assign($(id), { disabled: !neighbour, onclick: () => open(neighbour, list) });
  }
  $("#show-widest").hidden = $("#show-crack").hidden = !crack;
  $(".picture").hidden = !photo.script;
  $("#profile").replaceChildren();
  if (!$("#detail").open) $("#detail").showModal();
  startTool(null);
  showTools();
  if (!photo.script) return;

  const loaded = await loadPhoto(photo);
  if (opened !== item) return;
  Object.assign(viewer, { loaded, crack });
  viewer.show(crack ? viewer.crackView() : viewer.photoView());
  if ($("#original").checked) showOriginal();
  if (crack?.width_px == null || !loaded.profiles?.[crack.id]) return;
  const limits = standardsOf(crack).flatMap((standard) => standard.states.slice(0, -1).map(limitOf));
  $("#profile").append(...widthProfile(crack, loaded.profiles[crack.id], limits));
}

$("#close").onclick = () => $("#detail").close();
$("#show-widest").onclick = () => viewer.loaded && viewer.show(viewer.widestView());
$("#show-crack").onclick = () => viewer.loaded && viewer.show(viewer.crackView());
$("#show-photo").onclick = () => viewer.loaded && viewer.show(viewer.photoView());
$("#original").onchange = showOriginal;
