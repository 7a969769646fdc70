/** SMPTE timecode for the frames of one source, or of the timeline. It mirrors timecode.py. */
class Clock {
  constructor({ rate, start_timecode, drop_frame }) {
    const [numerator, denominator = 1] = rate.split("/").map(Number);
    this.rate = numerator / denominator;
    this.start = start_timecode;
    this.nominal = Math.max(Math.round(this.rate), 1);
    this.dropped = drop_frame && denominator === 1001 && numerator % 30000 === 0 ? this.nominal / 15 : 0;
  }

  label(frame) {
    const { nominal, dropped } = this;
    let count = this.start + frame;
    const tenMinutes = 600 * nominal - 9 * dropped;
    const minutesOn = Math.floor(Math.max((count % tenMinutes) - dropped, 0) / (60 * nominal - dropped));
    count += dropped * (9 * Math.floor(count / tenMinutes) + minutesOn);
    const seconds = Math.floor(count / nominal);
    const parts = [Math.floor(seconds / 3600) % 24, Math.floor(seconds / 60) % 60, seconds % 60, count % nominal];
    const [h, m, s, f] = parts.map((part) => String(part).padStart(2, "0"));
    return `${h}:${m}:${s}${dropped ? ";" : ":"}${f}`;
  }

  /** The frame of `01:00:04:12` or `01000412`, or null. Leading fields left out are those of frame `near`. */
  frame(text, near) {
    const typed = text.trim();
    if (!/^\d+([:;.]\d+){0,3}$/.test(typed)) return null;
    const fields = /\D/.test(typed) ? typed.split(/\D/) : typed.match(/\d\d?(?=(\d\d)*$)/g);
    if (fields.length > 4) return null;
    const [h, m, s, f] = [...this.label(near).split(/\D/).slice(0, 4 - fields.length), ...fields].map(Number);
    const skipped = s === 0 && m % 10 !== 0 && f < this.dropped;
    if (h > 23 || m > 59 || s > 59 || f >= this.nominal || skipped) return null;
    const atMinute = (minutes) => minutes * 60 * this.nominal - this.dropped * (minutes - Math.floor(minutes / 10));
    const day = atMinute(24 * 60);
    return (atMinute(60 * h + m) + s * this.nominal + f - (this.start % day) + day) % day;
  }

  length(frames) {
    const seconds = frames / this.rate;
    if (seconds < 1) return `${frames} f`;
    if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
    const whole = Math.round(seconds);
    return `${Math.floor(whole / 60)} min ${String(whole % 60).padStart(2, "0")} s`;
  }
}
