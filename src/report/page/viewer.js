// Draws photos with their cracks. A view is the photo pixel at the canvas's centre and the zoom.

function loadFile(tag, address) {
  return new Promise((resolve) => {
    const element = document.createElement(tag);
    element.onload = () => resolve(element);
    element.onerror = () => resolve(null);
    element.src = address;
    if (tag === "script") document.head.append(element);
  });
}

const loadAsset = (tag, file) => loadFile(tag, `assets/${file}`);

async function loadScript(photo) {
  photo.loading ??= loadAsset("script", photo.script);
  return (await photo.loading)?.data ?? { tiles: [], cracks: {} };
}

async function loadPhoto(photo) {
  const [data, preview] = await Promise.all([loadScript(photo), loadAsset("img", photo.picture)]);
  const detail = data.tiles.length ? await loadAsset("img", photo.picture.replace(".", "-detail.")) : null;
  return { photo, preview, detail, ...data };
}

// The photo itself, where it still lies at its path. A page cannot check more of it than its size.
async function loadOriginal(photo) {
  const image = await loadFile("img", `file://${photo.path.split("/").map(encodeURIComponent).join("/")}`);
  return image?.naturalWidth === photo.width && image.naturalHeight === photo.height ? image : null;
}

function fitView(canvas, left, top, right, bottom) {
  const zoom = Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));
  return { x: (left + right) / 2, y: (top + bottom) / 2, zoom };
}

function widestView(canvas, crack, photo, zoom) {
  zoom = Math.min(zoom, canvas.clientHeight / (5 * (crack.width_max_px ?? 1)));
  const inside = (at, half, size) => (2 * half > size ? size / 2 : Math.min(Math.max(at, half), size - half));
  return {
    x: inside(crack.x_px, canvas.clientWidth / zoom / 2, photo.width),
    y: inside(crack.y_px, canvas.clientHeight / zoom / 2, photo.height),
    zoom,
  };
}

function drawPixels(context, { photo, preview, detail, original, tiles, tile }, zoom) {
  if (original) return context.drawImage(original, 0, 0);
  if (preview) context.drawImage(preview, 0, 0, photo.width, photo.height);
  if (!detail || zoom * photo.width < preview?.width) return;
  const columns = detail.width / tile;
  tiles.forEach(([column, row], i) => {
    const [x, y] = [column * tile, row * tile];
    const [width, height] = [Math.min(tile, photo.width - x), Math.min(tile, photo.height - y)];
    // The outer half pixel is left to the preview. It would blend with another square, and look like a hairline.
    const [left, top] = [(i % columns) * tile + 0.5, Math.floor(i / columns) * tile + 0.5];
    context.drawImage(detail, left, top, width - 1, height - 1, x + 0.5, y + 0.5, width - 1, height - 1);
  });
}

// With a chosen crack, it is red and the others blue. Otherwise each has the colour of its state. Rejected ones are grey.
function drawCracks(context, cracks, zoom, chosen) {
  context.lineJoin = context.lineCap = "round";
  context.font = `bold ${12 / zoom}px system-ui, sans-serif`;
  for (const [id, lines] of Object.entries(cracks)) {
    const crack = crackById.get(id);
    context.strokeStyle = crack === chosen ? "#ff2d55c0" : verdictOf(crack) === "rejected" ? "#444a" : chosen ? "#00a3ffb0" : colourOf(id);
    context.lineWidth = 2 / zoom;
    context.beginPath();
    for (const points of lines) points.forEach(([x, y], i) => context[i ? "lineTo" : "moveTo"](x + 0.5, y + 0.5));
    context.stroke();
    const [x, y] = lines[0][0];
    const large = lines.some((points) => points.some(([farX, farY]) => Math.hypot(farX - x, farY - y) * zoom > 30));
    if (crack === chosen || crack.drawing || !large) continue;
    Object.assign(context, { strokeStyle: "#fff", fillStyle: "#1c2530", lineWidth: 3 / zoom });
    for (const write of ["strokeText", "fillText"]) context[write](id, x + 8 / zoom, y + 4 / zoom);
  }
}

function drawScaleBar(context, canvas, unitsPerPixel, unit) {
  const most = (canvas.clientWidth / 4) * unitsPerPixel;
  const power = 10 ** Math.floor(Math.log10(most));
  const length = power * [5, 2, 1].find((factor) => factor * power <= most * 1.001);
  const label = `${Number(length.toPrecision(1))} ${unit}`;
  const [bar, bottom] = [length / unitsPerPixel, canvas.clientHeight - 6];
  context.font = "11px system-ui, sans-serif";
  context.fillStyle = "#000a";
  context.fillRect(6, bottom - 18, bar + context.measureText(label).width + 18, 18);
  context.fillStyle = "#fff";
  context.fillRect(12, bottom - 10, bar, 3);
  context.fillText(label, bar + 18, bottom - 5);
}

function draw(canvas, loaded, view, { crack, lines, ring, scaleBar, decorate, density = devicePixelRatio }) {
  canvas.width = canvas.clientWidth * density;
  canvas.height = canvas.clientHeight * density;
  const context = canvas.getContext("2d");
  context.fillStyle = "#22272d"; // As the mosaics have around their photos.
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(density, density);
  context.save();
  context.translate(canvas.clientWidth / 2, canvas.clientHeight / 2);
  context.scale(view.zoom, view.zoom);
  context.translate(-view.x, -view.y);
  drawPixels(context, loaded, view.zoom * density);
  if (lines) drawCracks(context, lines, view.zoom, crack);
  decorate?.(context, loaded, view.zoom);
  if (ring && crack && !crack.drawing) {
    context.strokeStyle = "#ffd60a";
    context.lineWidth = 2 / view.zoom;
    context.beginPath();
    context.arc(crack.x_px + 0.5, crack.y_px + 0.5, crack.width_max_px + 20 / view.zoom, 0, 2 * Math.PI);
    context.stroke();
  }
  context.restore();
  const mm = loaded.photo.mm_per_px;
  const unit = !mm ? PIXELS.width : (mm / view.zoom) * canvas.clientWidth > 4.01 * units.extent.size ? units.extent : units.width;
  if (scaleBar && (mm || !loaded.photo.kind)) drawScaleBar(context, canvas, (mm ?? 1) / unit.size / view.zoom, unit.name);
  if (!loaded.preview) {
    context.fillStyle = "#fff";
    context.fillText("Picture missing from assets/", 8, 16);
  }
}

// A canvas that zooms with the wheel and moves by dragging. A click goes to `onPoint` where that is set, and otherwise to `pick`.
class Viewer {
  constructor(canvas, overlaySwitch, pick) {
    Object.assign(this, { canvas, overlaySwitch });
    overlaySwitch.onchange = () => this.show();
    new ResizeObserver(() => this.show()).observe(canvas);
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.travelled = 0;
    };
    canvas.onclick = (event) => {
      if (!this.loaded || this.travelled > 4) return;
      const { x, y, zoom } = this.view;
      const box = canvas.getBoundingClientRect();
      const [right, down] = [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
      (this.onPoint ?? pick)([x + right / zoom - 0.5, y + down / zoom - 0.5]);
    };
    canvas.onpointermove = (event) => {
      if (!event.buttons || !this.loaded || !(event.movementX || event.movementY)) return;
      this.travelled += Math.hypot(event.movementX, event.movementY);
      const { x, y, zoom } = this.view;
      this.show({ x: x - event.movementX / zoom, y: y - event.movementY / zoom, zoom });
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      if (!this.loaded) return;
      const { x, y, zoom } = this.view;
      const next = Math.min(24, Math.max(this.photoView().zoom / 2, zoom * Math.exp(-event.deltaY / 400)));
      const shift = 1 / zoom - 1 / next; // Keeps the point under the pointer still.
      this.show({
        x: x + (event.offsetX - canvas.clientWidth / 2) * shift,
        y: y + (event.offsetY - canvas.clientHeight / 2) * shift,
        zoom: next,
      });
    };
  }

  // Each crack's lines in the picture, by id, with those that were only just drawn.
  lines() {
    const drawn = drawings.filter((crack) => photoOf(crack) === this.loaded.photo);
    return { ...this.loaded.cracks, ...Object.fromEntries(drawn.map(({ id, drawing }) => [id, drawing.mark.lines])) };
  }

  // The id of the nearest crack that passes within a few screen pixels of a point, if any.
  crackAt(point) {
    const near = Object.entries(this.lines()).map(([id, lines]) => ({ id, ...nearestOn(lines, point) }));
    return near.filter(({ distance }) => distance * this.view.zoom < 10).sort((a, b) => a.distance - b.distance)[0]?.id;
  }

  photoView() {
    return fitView(this.canvas, 0, 0, this.loaded.photo.width, this.loaded.photo.height);
  }

  crackView() {
    const points = (this.lines()[this.crack.id] ?? []).flat();
    const edge = (pick, axis) => points.reduce((best, point) => pick(best, point[axis]), [this.crack.x_px, this.crack.y_px][axis]);
    return fitView(this.canvas, edge(Math.min, 0) - 80, edge(Math.min, 1) - 80, edge(Math.max, 0) + 80, edge(Math.max, 1) + 80);
  }

  widestView() {
    return widestView(this.canvas, this.crack, this.loaded.photo, 3);
  }

  show(view = this.view) {
    this.view = view;
    const on = this.overlaySwitch.checked;
    if (!this.loaded || !this.canvas.clientWidth) return;
    const decorate = on || this.onPoint ? this.decorate : null;
    draw(this.canvas, this.loaded, view, { crack: this.crack, lines: on && this.lines(), ring: on, scaleBar: true, decorate });
  }
}
