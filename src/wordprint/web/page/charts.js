// Pictures made of the page's own elements, so that they follow its width, type and colours.

import { element } from "./dom.js";

const percent = (share) => `${100 * Math.min(Math.max(share, 0), 1)}%`;

function placed(className, style, ...children) {
  const made = element("span", { className }, ...children);
  Object.assign(made.style, style);
  return made;
}

const ends = (left, right) =>
  element("div", { className: "ends" }, element("span", {}, left), element("span", {}, right));

// Where a score lies from 0 to 1, beside the threshold.
export function drawScale(score, threshold) {
  const same = placed("same", { left: percent(threshold) });
  const scale = element("div", { className: "scale" }, same, placed("mark", { left: percent(score) }));
  return element("figure", {}, scale, ends("0, different", "the same, 1"));
}

// Both words' spectrograms on the attempt's clock, over their likeness at each moment.
export function drawChart({ start, end, reference, attempt, likeness }, differences) {
  const bars = likeness.map((value, step) => {
    const time = start + ((end - start) * (step + 0.5)) / likeness.length;
    const differs = differences.some((span) => span.start < time && time < span.end);
    return placed(differs ? "differs" : "", { height: percent(Math.max(value, 0.03)) });
  });
  const title = (text) => element("p", {}, text);
  return element(
    "figure",
    {},
    title("The reference, stretched to fit"),
    spectrogram(reference),
    title("Your attempt"),
    spectrogram(attempt),
    title("How alike they are; red differs"),
    element("div", { className: "bars" }, ...bars),
    ends(`${start.toFixed(2)} s`, `${end.toFixed(2)} s`),
  );
}

// One colour whose opacity is the level, which reads on a light page and a dark one.
function spectrogram(frames) {
  const [width, height] = [frames.length, frames[0].length];
  const image = new ImageData(width, height);
  frames.forEach((bands, x) =>
    bands.forEach((level, band) => image.data.set([50, 140, 230, level ** 2 / 255], 4 * ((height - 1 - band) * width + x))),
  );
  const canvas = element("canvas", { width, height, role: "img", ariaLabel: "A spectrogram" });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}
