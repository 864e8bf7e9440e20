// Small builders. Text is always a text node, never markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick, more = {}) =>
  element("button", { type: "button", onclick, ...more }, text);

export const verdict = (headline, detail) => [element("strong", {}, headline), element("p", {}, detail)];

export const clock = (seconds) => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;

// An error's message and, where the server and not the input was at fault, a way to try again.
export function failure(error, again) {
  const shown = element("p", { className: "error" }, error.message);
  if (error.passing && again) shown.append(" ", button("Try again", again));
  return shown;
}

const player = document.body.appendChild(element("audio", { id: "player" }));

// One sound at a time, from an address or a Blob. It is always a WAV that the server made.
export function play(sound) {
  URL.revokeObjectURL(player.src);
  player.src = sound instanceof Blob ? URL.createObjectURL(sound) : sound;
  player.play().catch(() => {}); // refused only when the next sound interrupts it
}
