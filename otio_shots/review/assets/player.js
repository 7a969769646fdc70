// The viewer: the video at the playhead, or the shot's picture where the browser cannot play it.

const video = find("#video");
const scrubber = find("#scrubber");
const timecodeField = find("#timecode");
const player = { media: null, urls: [], frame: null, pictured: null };
const canPlay = () => !video.hidden;

function tryNextUrl() {
  const url = player.urls.shift();
  video.hidden = true;
  find("#no-video").hidden = Boolean(url);
  find('[data-do="play"]').disabled = true;
  if (url) video.src = url;
}

function playAt(speed) {
  if (!canPlay()) return;
  video.playbackRate = speed;
  // A pause before playing has begun rejects the promise, and is no fault.
  video.play().catch(() => {});
}

function seekVideo() {
  if (!canPlay() || player.frame === store.frame) return;
  player.frame = store.frame;
  video.currentTime = secondsOf(player.media, store.frame);
}

/** Move the playhead with the video, and go on to the next shot of the list at the end of each. */
function followVideo() {
  if (video.seeking || !canPlay()) return;
  const seconds = video.currentTime - originOf(player.media);
  const frame = Math.max(Math.floor(seconds * clocks[player.media].rate + 0.01), store.shot.start);
  const shots = store.state.shots;
  let index = store.selected;
  while (frame >= shots[index].end && shots[index + 1] && follows(shots[index], shots[index + 1])) index += 1;
  if (frame < shots[index].end) {
    player.frame = frame;
    if (frame !== store.frame) store.select(index, frame);
  } else if (shots[index + 1]) {
    store.select(index + 1);
  } else {
    video.pause();
    store.select(index, shots[index].end - 1);
  }
}

video.addEventListener("error", tryNextUrl);
video.addEventListener("loadeddata", () => {
  // A browser that knows only the sound's codec loads the file without complaint.
  if (!video.videoWidth) return tryNextUrl();
  playableUrls[player.media] = video.src;
  video.hidden = find('[data-do="play"]').disabled = false;
  player.frame = null;
  seekVideo();
});
video.addEventListener("play", function eachFrame() {
  find('[data-do="play"] use').setAttribute("href", video.paused ? "#i-play" : "#i-pause");
  if (video.paused) return;
  followVideo();
  requestAnimationFrame(eachFrame);
});
video.addEventListener("pause", () => {
  // The picture at a pause may be a frame off the clock, and a cut is added by what is seen.
  player.frame = null;
  seekVideo();
});

find("#video-file").addEventListener("change", ({ target }) => {
  const [source, [file]] = [data.sources[player.media], target.files];
  if (!file) return;
  source.isCopy = data.list.media[player.media].path.split(/[\\/]/).at(-1) !== file.name;
  source.urls = [URL.createObjectURL(file)];
  player.urls = [...source.urls];
  tryNextUrl();
});
scrubber.addEventListener("input", () => store.select(store.selected, scrubber.valueAsNumber));

store.onSelection.push(() => {
  const { shot, frame } = store;
  const clock = clocks[shot.media];
  if (player.media !== shot.media) {
    Object.assign(player, { media: shot.media, urls: [...data.sources[shot.media].urls] });
    tryNextUrl();
  }
  seekVideo();
  const still = frame in data.sources[shot.media].pictures ? `${shot.media} ${frame}` : shot;
  if (!canPlay() && player.pictured !== still) {
    player.pictured = still;
    find("#still").replaceChildren(still === shot ? pictureOfShot(shot) : pictureOfFrame(shot.media, frame));
  }
  Object.assign(scrubber, { min: shot.start, max: shot.end - 1, value: frame });
  timecodeField.value = clock.label(frame);
  find("#facts strong").textContent = shot.name ?? shotName(store.selected);
  find("#facts span").textContent = [
    counted(shot.end - shot.start, "frame"),
    shot.boundary && describeOpening(shot.boundary),
    shot.black ? "black" : shot.setup !== null && `set-up ${shot.setup}`,
    damageIn(shot)?.reason,
  ].filter(Boolean).join(" · ");
});
