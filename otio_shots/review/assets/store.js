// What the page shows: the present state, its history, and the selection.

const find = (selector, within = document) => within.querySelector(selector);
const fromTemplate = (name) => find(`#${name}-template`).content.firstElementChild.cloneNode(true);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const data = JSON.parse(find("#data").textContent);
const clocks = data.list.media.map((media) => new Clock(media));
const timelineClock = new Clock(data.list);
const SEQUENCE_COLOURS = ["#6f9fd8", "#63b39b", "#c29468", "#a48bd0", "#cf8496", "#9db063"];
const sequenceColour = (number) => SEQUENCE_COLOURS[number % SEQUENCE_COLOURS.length];

const store = {
  state: null,
  sequences: [],
  /** Where each shot starts on the timeline, in its frames, and then where the last one ends. */
  places: [],
  selected: 0,
  /** The playhead, as a frame of the selected shot's source. */
  frame: data.list.shots[0].start,
  past: [],
  future: [],
  onState: [],
  onSelection: [],

  get shot() {
    return this.state.shots[this.selected];
  },

  get sequence() {
    return this.sequences.findLast(({ first }) => first <= this.selected);
  },

  /** The index of the shot that holds a frame of a source, or -1. A source may be used twice. */
  indexAt(media, frame) {
    const holds = (shot) => shot?.media === media && shot.start <= frame && frame < shot.end;
    return holds(this.shot) ? this.selected : this.state.shots.findIndex(holds);
  },

  select(index, frame = this.state.shots[index].start) {
    Object.assign(this, { selected: index, frame });
    for (const listener of this.onSelection) listener();
  },

  /** Show a state with no step in the history, as while the slider is held. */
  show(state) {
    const media = this.state ? this.shot.media : state.shots[0].media;
    let place = 0;
    this.state = state;
    this.sequences = sequencesOf(state);
    this.places = [0];
    for (const shot of state.shots) {
      place += shot.gap + Math.max(Math.round(((shot.end - shot.start) * timelineClock.rate) / clocks[shot.media].rate), 1);
      this.places.push(place);
    }
    this.selected = this.indexAt(media, this.frame);
    for (const listener of [...this.onState, ...this.onSelection]) listener();
  },

  commit(state, before = this.state) {
    this.past.push(before);
    this.future = [];
    this.show(state);
  },

  travel(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.show(from.pop());
  },
};

const damageIn = (shot) => data.list.damage.find(({ start, end }) => start <= shot.end && shot.start < end);

/** Write a boundary's kind and confidence into an element. */
function showOpening(element, boundary) {
  element.textContent = boundary ? describeOpening(boundary) : "";
  element.classList.toggle("doubtful", boundary?.confidence < data.doubtful_below);
}

function describeOpening({ kind, confidence }) {
  // Rounded down, so that only a certain boundary reads 100%.
  return `${kind[0].toUpperCase()}${kind.slice(1)} ${Math.floor(confidence * 100 + 1e-6)}%`;
}
