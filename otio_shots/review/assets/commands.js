// What buttons and keys do. A command returns the words for the status line.

let savedState = stateFromList(data.list, data.colours);
let statusTimer;

function edit(correction, ...details) {
  store.commit(correction(store.state, ...details));
}

function goToShot(index) {
  store.select(clamp(index, 0, store.state.shots.length - 1));
}

/** Move the playhead along the timeline, over any cuts. */
function stepFrames(step) {
  const { shots } = store.state;
  let [index, frame] = [store.selected, store.frame + step];
  video.pause();
  for (; frame < shots[index].start && index > 0; index -= 1) frame += shots[index - 1].end - shots[index].start;
  for (; frame >= shots[index].end && shots[index + 1]; index += 1) frame += shots[index + 1].start - shots[index].end;
  store.select(index, clamp(frame, shots[index].start, shots[index].end - 1));
}

function goToTypedTimecode() {
  const { media } = store.shot;
  const frame = clocks[media].frame(timecodeField.value, store.frame);
  if (frame === null) throw new Refusal(`Type a timecode such as ${clocks[media].label(store.frame)}.`);
  const index = store.indexAt(media, frame);
  if (index < 0) throw new Refusal(`No shot holds ${timecodeField.value.trim()}.`);
  store.select(index, frame);
}

function moveStart(from, to) {
  if (from === to) return;
  edit(withStartMoved, from, to);
  store.select(to);
}

function nudgeThreshold(step) {
  if (!hasDistances) throw new Refusal("This timeline holds no breaking distances.");
  dragThreshold(store.state.threshold + (step * highestDistance) / 50);
  dropThreshold();
}

function focusField(field) {
  video.pause();
  field.focus();
  field.select();
}

const commands = {
  previousShot: () => goToShot(store.selected - 1),
  nextShot: () => goToShot(store.selected + 1),
  firstShot: () => goToShot(0),
  lastShot: () => goToShot(Infinity),
  previousSequence: () => goToShot(store.sequences.findLast(({ first }) => first < store.selected)?.first ?? 0),
  nextSequence: () => goToShot(store.sequence.end),
  nextDoubt: goToNextDoubt,
  frameBack: () => stepFrames(-1),
  frameOn: () => stepFrames(1),
  typeTimecode: () => focusField(timecodeField),
  play: () => (video.paused ? playAt(1) : video.pause()),
  pause: () => video.pause(),
  playFaster: () => playAt(video.paused ? 1 : Math.min(2 * video.playbackRate, 8)),
  secondBack: () => stepFrames(-clocks[store.shot.media].nominal),
  addCut() {
    goToTypedTimecode();
    edit(withCut, store.selected, store.frame);
    return `Added a cut at ${timecodeField.value}.`;
  },
  removeCut() {
    const { media, start } = store.shot;
    edit(withoutCut, store.selected);
    return `Removed the cut at ${clocks[media].label(start)}.`;
  },
  keepCut() {
    edit(withCutKept, store.selected);
    return `Kept the cut at ${clocks[store.shot.media].label(store.shot.start)}.`;
  },
  toggleSequence: () => edit(withSequenceToggled, store.selected),
  startEarlier: () => moveStart(store.sequence.first, store.sequence.first - 1),
  startLater: () => moveStart(store.sequence.first, store.sequence.first + 1),
  rename: () => focusField(find(".name", shown.cardList[store.selected].closest(".sequence"))),
  lowerThreshold: () => nudgeThreshold(-1),
  raiseThreshold: () => nudgeThreshold(1),
  undo: () => store.travel(store.past, store.future),
  redo: () => store.travel(store.future, store.past),
  help: () => find("#help").showModal(),
  save() {
    // A name that is still being typed is taken when its field loses the focus.
    document.activeElement.blur();
    const text = JSON.stringify(listFromState(data.list, store.state), null, 1);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    const download = `${data.list.name}.reviewed.json`;
    Object.assign(document.createElement("a"), { href, download }).click();
    savedState = store.state;
    store.show(savedState);
    return `Saved ${download} to your downloads.`;
  },
};

const KEYS = {
  arrowleft: "previousShot", arrowright: "nextShot", arrowup: "previousSequence", arrowdown: "nextSequence",
  home: "firstShot", end: "lastShot", " ": "play", ",": "frameBack", ".": "frameOn", t: "typeTimecode",
  c: "addCut", delete: "removeCut", backspace: "removeCut", d: "nextDoubt", enter: "keepCut", s: "toggleSequence",
  "[": "startEarlier", "]": "startLater", r: "rename", f2: "rename", "?": "help",
  j: "secondBack", k: "pause", l: "playFaster", "-": "lowerThreshold", "+": "raiseThreshold", "=": "raiseThreshold",
};

function perform(command) {
  const status = find("#status");
  try {
    status.textContent = command() ?? "";
    status.className = "";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    Object.assign(status, { textContent: error.message, className: "refusal" });
  }
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => status.replaceChildren(), 6000);
}

function commandForKey({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key.toLowerCase();
  const typing = target.matches("input:not([type])");
  // AltGr, which some keyboards need for brackets, arrives as Ctrl and Alt together.
  if ((ctrlKey || metaKey) && !altKey) {
    return name === "s" ? "save" : !typing && { z: shiftKey ? "redo" : "undo", y: "redo" }[name];
  }
  if (target === timecodeField && name === "c") return "addCut";
  const ownKeys = target.matches("[type=range]") ? /^(arrow|home|end)/ : target.matches("button, input") && /^( |enter)$/;
  const isForTarget = typing || (ownKeys && ownKeys.test(name)) || (altKey && name.startsWith("arrow"));
  return !isForTarget && !find("#help").open && KEYS[name];
}

document.addEventListener("keydown", (event) => {
  const name = commandForKey(event);
  if (name) {
    event.preventDefault();
    if (name === "addCut") board.focus({ preventScroll: true });
    perform(commands[name]);
  } else if (event.target.matches("input:not([type])") && !event.isComposing) {
    // Showing the state again puts the field's old text back.
    if (event.key === "Escape") store.show(store.state);
    if (event.key === "Enter" && event.target === timecodeField) perform(goToTypedTimecode);
    if (["Escape", "Enter"].includes(event.key)) board.focus({ preventScroll: true });
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  if (!button) return;
  if (button.closest(".sequence")) store.select(firstShotOf(button));
  // After a click with the mouse, Space should play and not press the button again.
  if (event.detail) button.blur();
  perform(commands[button.dataset.do]);
});

board.addEventListener("change", ({ target }) => edit(withTitle, firstShotOf(target), target.value));
timecodeField.addEventListener("focus", () => video.pause());

let draggedStart = null;
const markTarget = (card) => {
  find(".shot.target")?.classList.remove("target");
  card?.classList.add("target");
};
board.addEventListener("dragstart", ({ target, dataTransfer }) => {
  if (!target.matches?.(".grip")) return;
  draggedStart = firstShotOf(target);
  dataTransfer.setData("application/x-sequence", "");
});
board.addEventListener("dragover", (event) => {
  const card = draggedStart === null ? null : event.target.closest(".shot");
  markTarget(card);
  if (card) event.preventDefault();
});
board.addEventListener("drop", (event) => {
  if (draggedStart === null) return;
  const [from, to] = [draggedStart, indexOfCard(event.target.closest(".shot"))];
  event.preventDefault();
  // The grip leaves the page with its sequence, and then gets no "dragend".
  endDrag();
  perform(() => moveStart(from, to));
});
board.addEventListener("dragend", endDrag);

function endDrag() {
  draggedStart = null;
  markTarget(null);
}

addEventListener("beforeunload", (event) => store.state !== savedState && event.preventDefault());

store.onState.push(() => {
  const rate = `${Number(timelineClock.rate.toFixed(3))} fps`;
  const sizes = [counted(store.state.shots.length, "shot"), counted(store.sequences.length, "sequence")];
  find("#summary").textContent = [...sizes, timelineClock.length(store.places.at(-1)), rate].join(" · ");
  find('[data-do="undo"]').disabled = !store.past.length;
  find('[data-do="redo"]').disabled = !store.future.length;
  find("#save").classList.toggle("unsaved", store.state !== savedState);
});
store.onSelection.push(() => {
  const { selected, shot, state } = store;
  find('#actions [data-do="removeCut"]').disabled = !follows(state.shots[selected - 1], shot);
  find('#actions [data-do="toggleSequence"]').disabled = selected === 0;
  find("#actions span").textContent = shot.opens && selected ? "Join sequences" : "Start sequence";
});

store.show(savedState);
