// The detail view, of a crack, a photo or a face.

const viewer = new Viewer($("#viewer"), $("#overlay"), (id) => open(crackById.get(Number(id)), cracks));
let opened;

function crackFacts(crack) {
  return {
    "Suggested state": stateBadge(crack),
    Because: crack.state_reason,
    "Widest stretch": size(crack, "width_max", true),
    "Median width": size(crack, "width", true),
    Length: size(crack, "length", true),
    Spacing: crack.spacing_mm && `${crack.spacing_mm} mm`,
    Direction: `${crack.orientation_deg}° from horizontal`,
    Element: crack.element,
    Face: crack.face_x_mm == null ? crack.face : `${crack.face}, ${(crack.face_x_mm / 1000).toFixed(2)} m across and ${(crack.face_y_mm / 1000).toFixed(2)} m down`,
    "Seen in": `${crack.views} photo${crack.views === 1 ? "" : "s"}`,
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

function faceFacts(face) {
  const area = (value) => (value == null ? null : `${value.toFixed(2)} m²`);
  return {
    Element: face.element,
    Surface: face.kind,
    Photos: face.photos,
    Cracks: face.cracks,
    Length: face.length_m == null ? null : `${face.length_m.toFixed(2)} m`,
    Covered: area(face.covered_m2),
    "Gaps, in violet": area(face.gaps_m2),
    Density: face.density_m_per_m2 == null ? null : `${face.density_m_per_m2.toFixed(2)} m per m²`,
    "Median spacing": face.spacing_mm && `${face.spacing_mm} mm`,
    Scale: face.scale_source,
  };
}

async function open(item, list) {
  const crack = "id" in item ? item : null;
  const photo = crack ? photoOf(crack) : item;
  opened = item;
  $("#detail h2").textContent = crack ? `Crack ${crack.id} in ${photo.photo}` : (photo.photo ?? `Face ${item.face}`);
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
  if (!photo.script) return;

  const loaded = await loadPhoto(photo);
  if (opened !== item) return;
  Object.assign(viewer, { loaded, crack });
  viewer.show(crack ? viewer.crackView() : viewer.photoView());
  if (crack?.width_px == null || !loaded.profiles?.[crack.id]) return;
  const limits = standardsOf(crack).flatMap((standard) => standard.states.slice(0, -1).map(limitOf));
  $("#profile").append(...widthProfile(crack, loaded.profiles[crack.id], limits));
}

$("#close").onclick = () => $("#detail").close();
$("#show-widest").onclick = () => viewer.show(viewer.widestView());
$("#show-crack").onclick = () => viewer.show(viewer.crackView());
$("#show-photo").onclick = () => viewer.show(viewer.photoView());
document.onkeydown = (event) => {
  const control = { ArrowLeft: "#previous", ArrowRight: "#next", o: "#overlay" }[event.key];
  if (control && $("#detail").open) $(control).click();
};
