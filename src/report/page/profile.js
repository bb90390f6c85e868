// A chart of a crack's width along its branches, laid end to end, with the limits that grade it.
function widthProfile(crack, { lines, widest }, limits) {
  const metric = crack.length_mm != null;
  const [across, along] = [unitOf("width", metric), unitOf("length", metric)];
  const [width, height, left, bottom, top] = [360, 170, 42, 34, 10];
  const svg = (tag, attributes, text) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text ?? "";
    return element;
  };

  const length = metric ? crack.length_mm : crack.length_px;
  const peak = metric ? crack.width_max_mm : crack.width_max_px;
  const highest = 1.6 * Math.max(peak, crack.width_mm ?? 0) + (crack.width_uncertainty_mm ?? 0);
  const toX = (position) => left + ((width - left - 12) * position) / length;
  const toY = (value) => height - bottom - (height - bottom - top) * Math.min(value / highest, 1);
  const label = (x, y, anchor, text, fill = "#5a6673") => svg("text", { x, y, "text-anchor": anchor, fill }, text);
  const ticks = (most) => {
    const power = 10 ** Math.floor(Math.log10(most / 5));
    const step = power * [1, 2, 5, 10].find((factor) => most / (factor * power) <= 5.5);
    return Array.from({ length: Math.floor(most / step) + 1 }, (_, i) => Number((i * step).toPrecision(6)));
  };

  const chart = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Width along the crack" });
  for (const tick of ticks(highest / across.size)) {
    const y = toY(tick * across.size);
    chart.append(svg("path", { d: `M${left} ${y}H${width - 12}`, stroke: "#e6e9ed" }), label(left - 5, y + 4, "end", tick));
  }
  for (const tick of ticks(length / along.size)) chart.append(label(toX(tick * along.size), height - bottom + 14, "middle", tick));
  chart.append(label((width + left) / 2, height - 4, "middle", `Along the crack, ${along.name}`));
  for (const line of lines) {
    const d = line.map(([position, value], i) => (value == null ? "" : `${line[i - 1]?.[1] == null ? "M" : "L"}${toX(position)} ${toY(value)}h0`));
    chart.append(svg("path", { d: d.join(""), fill: "none", stroke: "#1461b0", "stroke-linecap": "round" }));
  }
  const shown = metric ? limits.filter((limit) => limit < highest) : [];
  for (const limit of shown) chart.append(svg("path", { d: `M${left} ${toY(limit)}H${width - 12}`, stroke: "#c62828", "stroke-dasharray": "4 3" }));
  chart.append(svg("circle", { cx: toX(widest), cy: toY(peak), r: 5, fill: "#ffd60a", stroke: "#1c2530" }));
  const caption = `Width in ${across.name}. The dot is the ${crack.gauged && metric ? "gauge reading" : "widest sustained stretch"}${shown.length ? "; dashed lines are the limits" : ""}.`;
  return [chart, h("figcaption", {}, caption)];
}
