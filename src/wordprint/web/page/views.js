// Each view posts its inputs once it has them all, and shows the answer. Text is never markup.

import "./sound-input.js";

const MARGIN = 0.15; // seconds that are played around a hit

const element = (tag, text = "", more = {}) =>
  Object.assign(document.createElement(tag), { textContent: text, ...more });
const verdict = (headline, detail) => [element("strong", headline), element("p", detail)];
const clock = (seconds) => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;

const views = {
  predict: {
    show([answer]) {
      showModel();
      const sure = `confidence ${Math.round(100 * answer.confidence)}%`;
      if (answer.status === "error") throw new Error(answer.error);
      return {
        ok: verdict(answer.word, sure),
        unknown: verdict("Not a word it knows", `The closest is “${answer.closest}”, ${sure}.`),
        no_speech: verdict("No speech", "Try again, closer to the microphone."),
        too_long: verdict("Too long for one word", "Search finds words in long recordings."),
      }[answer.status];
    },
  },
  compare: {
    show: ({ same, score }) => verdict(same ? "The same word" : "Different words", `score ${score.toFixed(2)}`),
  },
  practice: {
    fields: () => ({ picture: true }),
    show({ score, differences, picture }) {
      const spans = differences.map((d) => `${d.part} (${d.start.toFixed(2)} to ${d.end.toFixed(2)} s)`);
      const detail = spans.length ? `What differs: ${spans.join(", ")}.` : "No part stands out as different.";
      const image = { src: `data:image/png;base64,${picture}`, alt: "The attempt, aligned with the reference" };
      return [...verdict(`${Math.round(100 * score)}% close`, detail), element("img", "", image)];
    },
  },
  search: {
    fields: () => (document.getElementById("best").checked ? { top: 10 } : {}),
    show(hits, section) {
      const recording = section.querySelector("[name=audio]");
      const buttons = hits.map((hit) =>
        element("button", `▶ ${clock(hit.start)}, score ${hit.score.toFixed(2)}`, {
          onclick: () => recording.play(Math.max(hit.start - MARGIN, 0), hit.end + MARGIN),
        }),
      );
      return [element("strong", `${hits.length || "No"} hit${hits.length === 1 ? "" : "s"}`), ...buttons];
    },
  },
};

async function ask(name, section) {
  const inputs = [...section.querySelectorAll("sound-input")];
  if (!inputs.every((input) => input.files.length)) return;
  const view = views[name];
  const body = (view.latest = new FormData());
  for (const input of inputs) input.files.forEach((file) => body.append(input.getAttribute("name"), file));
  for (const [field, value] of Object.entries(view.fields?.() ?? {})) body.append(field, value);
  const output = section.querySelector("output");
  output.replaceChildren(element("p", "Listening…"));
  let shown;
  try {
    const response = await fetch(name, { method: "POST", body });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.detail);
    shown = view.show(answer, section);
  } catch (error) {
    shown = [element("p", error.message, { className: "error" })];
  }
  if (view.latest === body) output.replaceChildren(...shown);
}

async function showModel() {
  const { model, words, synthetic } = await (await fetch("model")).json();
  const caution = synthetic ? " It was trained on synthetic speech alone." : "";
  document.getElementById("model").textContent = model
    ? `${model} knows: ${words.join(", ")}.${caution}`
    : "No model is served. Start with “wordprint serve --model NAME”, or use the other views.";
}

function showView() {
  const chosen = Object.keys(views).find((name) => location.hash === `#${name}`) ?? "predict";
  for (const name of Object.keys(views)) {
    document.getElementById(`${name}-view`).hidden = name !== chosen;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === chosen ? "page" : null;
  }
}

for (const name of Object.keys(views)) {
  const section = document.getElementById(`${name}-view`);
  section.addEventListener("sound", () => ask(name, section));
}
document.getElementById("best").onchange = (event) => ask("search", event.target.closest("section"));
addEventListener("hashchange", showView);
showView();
showModel();
