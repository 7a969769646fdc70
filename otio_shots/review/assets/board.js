// A card for each shot, under its sequence. Elements are kept between states, so regrouping only moves them.

const board = find("#board");
const SETUP_COLOURS = {
  ORANGE: "#ee8b3a", GREEN: "#5cb85f", PURPLE: "#9a70dc", YELLOW: "#dfc94a",
  CYAN: "#4cc3cf", PINK: "#ee8fb4", BLUE: "#4f86e8", MAGENTA: "#d255c8",
};
const cardWidth = data.aspect < 1 ? 150 : 176;
const shown = { cards: new Map(), cardList: [], sections: new Map(), current: null };
const indexOfCard = (card) => shown.cardList.indexOf(card);

document.documentElement.style.setProperty("--aspect", clamp(data.aspect, 0.75, 2.6));
document.documentElement.style.setProperty("--card", `${cardWidth}px`);

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let place = parent.firstElementChild;
  for (const child of children) {
    if (child === place) place = place.nextElementSibling;
    else parent.insertBefore(child, place);
  }
}

function newCard(shot) {
  const card = fromTemplate("shot");
  const clock = clocks[shot.media];
  find("time", card).textContent = clock.label(shot.start);
  find(".length", card).textContent = `${shot.black ? "black, " : ""}${clock.length(shot.end - shot.start)}`;
  showOpening(find(".opening", card), shot.boundary);
  card.classList.toggle("damaged", Boolean(damageIn(shot)));
  if (shot.colour) card.style.setProperty("--setup", SETUP_COLOURS[shot.colour]);
  whenInView(card, () => find(".picture", card).replaceChildren(pictureOfShot(shot)));
  return card;
}

function updateCards() {
  const cards = new Map();
  shown.cardList = store.state.shots.map((shot, index) => {
    let key = `${shot.media} ${shot.start} ${shot.end} ${shot.boundary?.confidence}`;
    while (cards.has(key)) key += " again";
    const card = shown.cards.get(key) ?? newCard(shot);
    cards.set(key, card);
    setText(find("b", card), shot.name ?? shotName(index));
    return card;
  });
  shown.cards = cards;
}

function updateSections() {
  const sections = new Map();
  const columns = Math.max(Math.floor(board.clientWidth / (cardWidth + 20)), 1);
  store.sequences.forEach(({ first, end, name }, number) => {
    const [opening, card] = [store.state.shots[first], shown.cardList[first]];
    const section = shown.sections.get(card) ?? fromTemplate("sequence");
    const length = timelineClock.length(store.places[end] - store.places[first]);
    sections.set(card, section);
    section.style.setProperty("--colour", sequenceColour(number));
    section.style.setProperty("--height", `${48 + 160 * Math.ceil((end - first) / columns)}px`);
    find(".name", section).value = name;
    find(".by-hand", section).hidden = !opening.pinned;
    find(".tools", section).hidden = first === 0;
    setText(find(".extent", section), `${counted(end - first, "shot")} · ${length}`);
    setChildren(find(".shots", section), shown.cardList.slice(first, end));
  });
  shown.sections = sections;
  setChildren(board, [...sections.values()]);
}

/** The index of the first shot of the sequence that holds an element. */
const firstShotOf = (element) => indexOfCard(find(".shot", element.closest(".sequence")));

// In one column the whole page scrolls, and following each shot would take the plot or the doubts from under the finger.
const boardScrolls = () => getComputedStyle(board).overflowY === "auto";

store.onState.push(updateCards, updateSections);
store.onSelection.push(() => {
  const card = shown.cardList[store.selected];
  if (card === shown.current) return;
  shown.current?.removeAttribute("aria-current");
  card.setAttribute("aria-current", "true");
  if (shown.current && boardScrolls()) card.scrollIntoView({ block: "nearest" });
  shown.current = card;
});

board.addEventListener("click", ({ target }) => {
  const card = target.closest(".shot");
  if (card) store.select(indexOfCard(card));
});
