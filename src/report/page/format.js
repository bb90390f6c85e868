// The page's data, and how its figures are written.

const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const unpack = ({ columns, rows }) => rows.map((values) => Object.fromEntries(columns.map((name, i) => [name, values[i]])));
const photos = unpack(data.photos);
const listed = unpack(data.cracks).sort(
  (a, b) => (b.severity ?? -1) - (a.severity ?? -1) || (b.width_max_mm ?? 0) - (a.width_max_mm ?? 0) || b.width_max_px - a.width_max_px,
);
const cracks = listed.filter((crack) => crack.review !== "rejected");
const rejected = listed.filter((crack) => crack.review === "rejected");
const scaled = listed.some((crack) => crack.length_mm != null);
const { units } = data;
const hasElements = data.elements.length > 1;
const crackById = new Map(listed.map((crack) => [String(crack.id), crack]));
const photoOf = (crack) => photos[crack.photo_index];
const standardsOf = (crack) => data.elements[photoOf(crack).element_index].standards;
const limitOf = (state) => state.below_mm ?? state.up_to_mm;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const PIXELS = { width: { name: "px", size: 1, decimals: 1 }, length: { name: "px", size: 1, decimals: 0 } };
const unitName = (unit) => unit.name.replace("2", "²");
// Millimetres, or square ones, in one of the report's units.
const figure = (mm, unit) => (mm == null ? "–" : (mm / unit.size).toFixed(unit.decimals));
const amount = (mm, unit) => (mm == null ? null : `${figure(mm, unit)} ${unitName(unit)}`);
const precise = (mm) => (mm == null ? null : `${Number((mm / units.width.size).toPrecision(3))} ${units.width.name}`);
const unitOf = (name, metric) => (metric ? units : PIXELS)[name === "length" ? "length" : "width"];

// A size in the report's units where the crack has a scale, and otherwise in pixels. The table's own unit is left out.
function size(crack, name, withUnit) {
  const metric = crack[`${name}_mm`] != null;
  const [value, unit] = [crack[`${name}_${metric ? "mm" : "px"}`], unitOf(name, metric)];
  if (value == null) return "–";
  const suffix = withUnit || metric !== scaled ? ` ${unit.name}` : "";
  if (name !== "width_max") return figure(value, unit) + suffix;
  if (crack.gauged) return `${figure(value, unit)}${suffix}, gauge`;
  if (crack.width_px == null) return `≤ ${figure(value + (crack.width_uncertainty_mm ?? 0), unit)}${suffix}`;
  const doubt = metric ? ` ± ${figure(Math.max(unit.size / 10 ** unit.decimals, crack.width_uncertainty_mm), unit)}` : "";
  return figure(value, unit) + doubt + suffix;
}

function badge(state, severity, uncertain) {
  if (state == null) return "none";
  const className = `state ${severity === 0 ? "good" : severity < 1 ? "fair" : severity === 1 ? "poor" : "severe"}`;
  return h("span", { className, title: uncertain ? "The uncertainty straddles a limit" : "" }, uncertain ? `${state} ?` : state);
}
function colourOf(id) {
  const { severity } = crackById.get(id);
  return severity == null ? "#0b62d6" : severity === 0 ? "#12a150" : severity < 1 ? "#f08c00" : severity === 1 ? "#e01e1e" : "#5b0a0a";
}
const stateBadge = (crack) => badge(crack.state, crack.severity, crack.state_uncertain);
const eachState = (crack) => crack.states.map((state, i) => `${standardsOf(crack)[i].name.replace("aashto-", "").toUpperCase()} ${state}`).join(", ");
