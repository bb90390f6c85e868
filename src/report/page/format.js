// The page's data, and how its figures are written.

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
const crackById = new Map(cracks.map((crack) => [crack.id, crack]));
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
  if (state == null) return "none";
  const className = `state ${severity === 0 ? "good" : severity === 1 ? "poor" : "fair"}`;
  return h("span", { className, title: uncertain ? "The uncertainty straddles a limit" : "" }, uncertain ? `${state} ?` : state);
}
function colourOf(id) {
  const { severity } = crackById.get(Number(id));
  return severity == null ? "#0b62d6" : severity === 0 ? "#12a150" : severity === 1 ? "#e01e1e" : "#f08c00";
}
const stateBadge = (crack) => badge(crack.state, crack.severity, crack.state_uncertain);
const eachState = (crack) => crack.states.map((state, i) => `${standardsOf(crack)[i].name.replace("aashto-", "").toUpperCase()} ${state}`).join(", ");
