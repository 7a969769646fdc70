// The corrections. Each takes a state, `{shots, threshold}`, and returns a new one, so undo keeps the old.
// A shot is an entry of the cut list, and also says whether it `opens` a sequence, whether that start is
// `pinned` by hand, and the `title` that the sequence was given.

/** A correction that cannot be made; the message says why. */
class Refusal extends Error {}

const shotName = (index) => `Shot ${String(index + 1).padStart(3, "0")}`;
const certainCut = (frame) => ({ frame, kind: "cut", first: frame, last: frame, confidence: 1 });
const follows = (earlier, shot) => earlier?.media === shot.media && earlier.end === shot.start && !shot.gap;
const JOINED = { opens: false, pinned: false, joined_by_hand: true, title: null };
const STARTED = { opens: true, pinned: true, joined_by_hand: false };

function stateFromList(list, colours) {
  const starts = new Map(list.sequences.map((sequence) => [sequence.start, sequence]));
  let current;
  const shots = list.shots.map(({ sequence: number, ...shot }, index) => {
    const held = current && shot.start < current.end ? current : undefined;
    const sequence = number === undefined ? (starts.get(shot.start) ?? held) : list.sequences[number];
    const opens = index === 0 || sequence !== current;
    current = sequence;
    return {
      ...shot,
      name: shot.name === shotName(index) ? null : shot.name,
      colour: colours[index],
      opens,
      pinned: opens && Boolean(sequence?.boundary_by_hand),
      title: opens && sequence?.name_by_hand ? sequence.name : null,
    };
  });
  return { shots, threshold: list.sequence_threshold };
}

/** Each sequence as its name and the shots `first` up to `end`. */
function sequencesOf({ shots }) {
  const firsts = shots.flatMap((shot, index) => (shot.opens ? [index] : []));
  return firsts.map((first, number) => ({
    first,
    end: firsts[number + 1] ?? shots.length,
    name: shots[first].title ?? `Sequence ${number + 1}`,
  }));
}

function listFromState(list, state) {
  const inOrder = !("sequence" in list.shots[0]);
  let sequence = -1;
  return {
    ...list,
    sequence_threshold: state.threshold,
    sequences: sequencesOf(state).map(({ first, end, name }) => ({
      start: state.shots[first].start,
      end: state.shots[end - 1].end,
      name,
      boundary_by_hand: state.shots[first].pinned,
      name_by_hand: state.shots[first].title !== null,
    })),
    shots: state.shots.map(({ opens, pinned, title, colour, ...shot }, index) => {
      sequence += opens;
      return { ...shot, name: shot.name ?? shotName(index), ...(inOrder ? {} : { sequence }) };
    }),
  };
}

function changed(state, index, fields) {
  return { ...state, shots: state.shots.with(index, { ...state.shots[index], ...fields }) };
}

/** The rule of timeline/regroup.py. */
function regrouped(state, threshold) {
  const shots = state.shots.map((shot, index) => {
    const above = !shot.black && (shot.breaking_distance ?? Infinity) > threshold;
    const opens = index === 0 || shot.pinned || shot.title !== null || (above && !shot.joined_by_hand);
    return opens === shot.opens ? shot : { ...shot, opens };
  });
  return { shots, threshold };
}

function withCut(state, index, frame) {
  const shot = state.shots[index];
  if (frame === shot.start) throw new Refusal("A shot already starts here.");
  const boundary = shot.boundary && { ...shot.boundary, last: Math.min(shot.boundary.last, frame - 1) };
  const added = { ...shot, ...JOINED, joined_by_hand: false, name: null, gap: 0, setup: null, colour: null };
  Object.assign(added, { start: frame, boundary: certainCut(frame), breaking_distance: 0 });
  const shots = state.shots.toSpliced(index, 1, { ...shot, end: frame, boundary }, added);
  const next = shots[index + 2];
  if (next?.boundary && follows(added, next) && next.boundary.first < frame) {
    shots[index + 2] = { ...next, boundary: { ...next.boundary, first: frame } };
  }
  return { ...state, shots };
}

function withoutCut(state, index) {
  const [earlier, shot, next] = [-1, 0, 1].map((step) => state.shots[index + step]);
  if (!follows(earlier, shot)) throw new Refusal("This shot does not run on from the one before.");
  const longer = shot.end - shot.start > earlier.end - earlier.start ? shot : earlier;
  const joined = { ...earlier, end: shot.end, black: earlier.black && shot.black, setup: longer.setup, colour: longer.colour };
  const result = { ...state, shots: state.shots.toSpliced(index - 1, 2, joined) };
  // A sequence outlives its first cut: it starts at the nearer end of the joined shot, if that end is free.
  const ends = [!earlier.opens && index - 1, next && !next.opens && index].filter(Boolean);
  if (!shot.opens || !ends.length || (longer === earlier && ends.at(-1) !== index)) return result;
  const { pinned, title, breaking_distance } = shot;
  const start = { opens: true, joined_by_hand: false, pinned, title, breaking_distance };
  return changed(result, longer === shot ? ends[0] : index, start);
}

function withCutKept(state, index) {
  const { boundary } = state.shots[index];
  if (!boundary || boundary.confidence === 1) throw new Refusal("This boundary is not in doubt.");
  return changed(state, index, { boundary: { ...boundary, confidence: 1 } });
}

function withSequenceToggled(state, index) {
  if (index === 0) throw new Refusal("The first shot always starts a sequence.");
  return changed(state, index, state.shots[index].opens ? JOINED : STARTED);
}

function withStartMoved(state, from, to) {
  if (from === 0) throw new Refusal("The first sequence starts with the first shot.");
  const passed = to < from ? state.shots.slice(to, from) : state.shots.slice(from + 1, to + 1);
  if (!state.shots[to] || passed.some((shot) => shot.opens)) {
    throw new Refusal("That would leave a sequence with no shots. Join the two instead.");
  }
  return changed(changed(state, from, JOINED), to, { ...STARTED, title: state.shots[from].title });
}

/** A name belongs to its start, so naming pins it. An empty name goes back to the numbered one. */
function withTitle(state, index, text) {
  const title = text.trim();
  const numbered = /^(Sequence \d+)?$/.test(title);
  return changed(state, index, numbered ? { title: null } : { title, pinned: index > 0 });
}
