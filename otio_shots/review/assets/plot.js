// The breaking distance of each boundary along the timeline, the threshold, and the sequences that result.

const plot = find("#plot");
const slider = find("#threshold");
const PLOT = { left: 34, top: 12, band: 16, axis: 18, gap: 5 };
const hasDistances = data.list.sequence_threshold !== null;
const highestDistance =
  1.05 * data.list.shots.reduce((most, shot) => Math.max(most, shot.breaking_distance), data.list.sequence_threshold) || 1;
const shortNumber = (value) => String(Number(value.toPrecision(3)));

function plotScales() {
  const { clientWidth: width, clientHeight: height } = plot;
  const floor = height - PLOT.axis - PLOT.band - PLOT.gap;
  const perFrame = (width - PLOT.left) / store.places.at(-1);
  const perDistance = (floor - PLOT.top) / highestDistance;
  return {
    width, height, floor, perFrame, perDistance,
    x: (place) => PLOT.left + place * perFrame,
    y: (distance) => floor - Math.min(distance, highestDistance) * perDistance,
  };
}

function drawAxes(pen, { width, height, floor, perFrame, x, y }) {
  pen.textAlign = "right";
  const power = 10 ** Math.floor(Math.log10(highestDistance));
  const tick = [0.5, 1, 2, 5].map((share) => share * power).find((size) => highestDistance < 4 * size);
  for (let distance = 0; hasDistances && distance <= highestDistance; distance += tick) {
    pen.fillStyle = "#2a2a2d";
    pen.fillRect(PLOT.left, Math.round(y(distance)), width, 1);
    pen.fillStyle = "#8b8b92";
    pen.fillText(shortNumber(distance), PLOT.left - 6, y(distance));
  }
  pen.textAlign = "left";
  pen.fillStyle = "#8b8b92";
  if (!hasDistances) pen.fillText("This timeline holds no breaking distances.", PLOT.left, floor / 2);
  const fits = (seconds) => seconds * timelineClock.nominal * perFrame >= 100;
  const step = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200].find(fits) * timelineClock.nominal;
  for (let place = 0; x(place) < width - 66; place += step) {
    pen.fillRect(Math.round(x(place)), height - PLOT.axis + 3, 1, 12);
    pen.fillText(timelineClock.label(place), x(place) + 5, height - PLOT.axis / 2 + 1);
  }
}

function drawBoundaries(pen, { width, floor, x, y }) {
  const { shots } = store.state;
  const thickness = clamp(width / shots.length / 3, 1, 3);
  for (const opens of [false, true]) {
    shots.forEach((shot, index) => {
      if (index === 0 || shot.opens !== opens) return;
      const [left, top] = [x(store.places[index]), y(shot.breaking_distance ?? Infinity)];
      pen.fillStyle = shot.pinned || shot.joined_by_hand ? "#6cb2ff" : opens ? "#f3b552" : "#66666e";
      pen.fillRect(left - thickness / 2, top, thickness, Math.max(floor - top, 1));
      if (!opens) return;
      // A dot for a sequence's start, and an arrow if its distance is infinite.
      const tip = shot.breaking_distance === null ? "m-4 2 4-7 4 7z" : "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0";
      pen.fill(new Path2D(`M${left} ${top}${tip}`));
    });
  }
}

function drawSequences(pen, { floor, x }) {
  store.sequences.forEach(({ first, end, name }, number) => {
    const left = x(store.places[first]);
    const width = x(store.places[end]) - left;
    pen.fillStyle = sequenceColour(number);
    pen.fillRect(left, floor + PLOT.gap, width > 4 ? width - 1 : width, PLOT.band);
    pen.fillStyle = "#101012";
    if (pen.measureText(name).width < width - 10) pen.fillText(name, left + 5, floor + PLOT.gap + PLOT.band / 2 + 1);
  });
}

let plotIsDue = false;

function drawPlot() {
  plotIsDue = false;
  const scales = plotScales();
  const { width, height, floor, x, y } = scales;
  Object.assign(plot, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = plot.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: `10.5px ${getComputedStyle(plot).fontFamily}`, textBaseline: "middle" });
  const [start, end] = store.places.slice(store.selected, store.selected + 2);
  pen.fillStyle = "#ffffff0d";
  pen.fillRect(x(start), PLOT.top, x(end) - x(start), floor - PLOT.top);
  drawAxes(pen, scales);
  drawSequences(pen, scales);
  if (hasDistances) {
    drawBoundaries(pen, scales);
    pen.fillStyle = "#f3b552";
    for (let left = PLOT.left; left < width; left += 8) pen.fillRect(left, Math.round(y(store.state.threshold)), 5, 1);
  }
  const share = (store.frame - store.shot.start) / (store.shot.end - store.shot.start);
  pen.fillStyle = "#fff";
  pen.fillRect(Math.round(x(start + share * (end - start))), 4, 1, floor + PLOT.gap + PLOT.band - 4);
}

function requestPlot() {
  if (!plotIsDue) requestAnimationFrame(drawPlot);
  plotIsDue = true;
}

/** One drag, of the slider or of the line, is one step of undo. */
let beforeDrag = null;

function dragThreshold(threshold) {
  beforeDrag ??= store.state;
  store.show(regrouped(store.state, Number(clamp(threshold, 0, highestDistance).toPrecision(4))));
}

function dropThreshold() {
  if (beforeDrag) store.commit(store.state, beforeDrag);
  beforeDrag = null;
}

const isOnThreshold = (event) => hasDistances && Math.abs(event.offsetY - plotScales().y(store.state.threshold)) < 6;

function selectAlongPlot(event) {
  const place = clamp((event.offsetX - PLOT.left) / plotScales().perFrame, 0, store.places.at(-1) - 1);
  store.select(store.places.findLastIndex((start) => start <= place));
}

let draggingLine = false;
plot.addEventListener("pointerdown", (event) => {
  plot.setPointerCapture(event.pointerId);
  draggingLine = isOnThreshold(event);
  if (!draggingLine) selectAlongPlot(event);
});
plot.addEventListener("pointermove", (event) => {
  const { floor, perDistance } = plotScales();
  if (!plot.hasPointerCapture(event.pointerId)) plot.style.cursor = isOnThreshold(event) ? "ns-resize" : "";
  else if (draggingLine) dragThreshold((floor - event.offsetY) / perDistance);
  else selectAlongPlot(event);
});
plot.addEventListener("lostpointercapture", dropThreshold);
slider.addEventListener("input", () => dragThreshold(slider.valueAsNumber));
slider.addEventListener("change", dropThreshold);
new ResizeObserver(requestPlot).observe(plot);

Object.assign(slider, { max: highestDistance, disabled: !hasDistances });
store.onSelection.push(requestPlot);
store.onState.push(() => {
  slider.value = store.state.threshold ?? 0;
  find("#threshold-value").value = hasDistances ? shortNumber(store.state.threshold) : "";
});
