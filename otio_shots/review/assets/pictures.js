// Pictures of frames and shots. Those in the page are decoded only when they scroll into view.

const pictureFrames = data.sources.map((source) => Object.keys(source.pictures).map(Number));
/** For each source, the URL that the browser proved able to play. */
const playableUrls = [];
// A copy made for playing starts at zero, whatever the source's clock said.
const originOf = (media) => (data.sources[media].isCopy ? 0 : data.sources[media].origin);
// The middle of a frame is safe from rounding on either side.
const secondsOf = (media, frame) => originOf(media) + (frame + 0.499) / clocks[media].rate;

function pictureOfFrame(media, frame) {
  const src = `data:image/webp;base64,${data.sources[media].pictures[frame]}`;
  return Object.assign(new Image(), { src, alt: "", draggable: false });
}

/** The page's picture nearest the middle of the shot. A shot made by a new cut may hold none. */
function pictureOfShot({ media, start, end }) {
  const middle = Math.floor((start + end) / 2);
  const inside = pictureFrames[media].filter((frame) => start <= frame && frame < end);
  inside.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  if (inside.length) return pictureOfFrame(media, inside[0]);
  if (playableUrls[media]) return pictureFromVideo(media, middle);
  return Object.assign(document.createElement("span"), { className: "missing", textContent: "No picture" });
}

function pictureFromVideo(media, frame) {
  const canvas = document.createElement("canvas");
  const video = Object.assign(document.createElement("video"), { muted: true, src: playableUrls[media] });
  video.onloadeddata = () => (video.currentTime = secondsOf(media, frame));
  video.onseeked = () => {
    Object.assign(canvas, { width: 480, height: (480 * video.videoHeight) / video.videoWidth });
    canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
    video.removeAttribute("src");
    video.load();
  };
  return canvas;
}

const fillers = new WeakMap();
const nearScreen = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    nearScreen.unobserve(target);
    fillers.get(target)();
  }
});

function whenInView(element, fill) {
  fillers.set(element, fill);
  nearScreen.observe(element);
}
