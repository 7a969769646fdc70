// The boundaries that the detector was least sure of, each with the frames on both sides.

const doubts = data.doubts.map((doubt) => {
  const row = fromTemplate("doubt");
  find("time", row).textContent = clocks[doubt.media].label(doubt.frame);
  whenInView(row, () => {
    row.querySelectorAll(".picture").forEach((side, number) => side.append(pictureOfFrame(doubt.media, doubt.sides[number])));
  });
  row.addEventListener("click", () => goToDoubt(doubt));
  find("#doubts ol").append(row);
  return Object.assign(doubt, { row, open: true });
});

function goToDoubt({ media, frame }) {
  store.select(store.indexAt(media, frame), frame);
}

const isAtDoubt = ({ media, frame }) => store.shot.media === media && store.frame === frame;

function goToNextDoubt() {
  const after = doubts.findIndex(isAtDoubt) + 1;
  const next = [...doubts.slice(after), ...doubts.slice(0, after)].find((doubt) => doubt.open);
  if (!next) throw new Refusal("No boundary is left in doubt.");
  goToDoubt(next);
  next.row.scrollIntoView({ block: "nearest", inline: "nearest" });
}

store.onState.push(() => {
  const openings = new Map(store.state.shots.map((shot) => [`${shot.media} ${shot.start}`, shot.boundary]));
  for (const doubt of doubts) {
    const boundary = openings.get(`${doubt.media} ${doubt.frame}`);
    const opening = find(".opening", doubt.row);
    doubt.open = boundary?.confidence < 1;
    showOpening(opening, boundary);
    if (!doubt.open) opening.textContent = boundary ? "Kept" : "Removed";
    doubt.row.classList.toggle("settled", !doubt.open);
    find('[data-do="keepCut"]', doubt.row).disabled = !doubt.open;
    find('[data-do="removeCut"]', doubt.row).disabled = !boundary;
  }
  const left = doubts.filter((doubt) => doubt.open).length;
  find("#doubts-left").textContent = left ? `${left} to check` : "nothing to check";
});
store.onSelection.push(() => {
  for (const doubt of doubts) doubt.row.setAttribute("aria-current", isAtDoubt(doubt));
});
