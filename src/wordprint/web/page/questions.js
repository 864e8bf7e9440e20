// Recognise, Compare, Practise and Search: each posts its clips once it has them, and shows the answer.

import { drawChart, drawScale } from "./charts.js";
import { $, button, clock, element, failure, play, verdict } from "./dom.js";
import { form, json, lines } from "./server.js";

const NEAR = 0.05; // a score this close to the threshold decides nothing

const questions = {
  async predict(clips, signal) {
    const [answer] = await json("predict", form(clips, { signal }));
    const sure = `confidence ${Math.round(100 * answer.confidence)}%`;
    if (answer.status === "error") throw new Error(answer.error);
    return {
      ok: verdict(answer.word, sure),
      unknown: verdict("Not a word it knows", `The closest is “${answer.closest}”, ${sure}.`),
      no_speech: verdict("No speech", "Try again, closer to the microphone."),
      too_long: verdict("Too long for one word", "Search finds words in long recordings."),
    }[answer.status];
  },

  async compare(clips, signal) {
    const { same, score, threshold } = await json("compare", form(clips, { signal }));
    const near = Math.abs(score - threshold) < NEAR;
    const headline = near ? "Too close to call" : same ? "The same word" : "Different words";
    const detail = `Score ${score.toFixed(2)}. The same word mostly scores above ${threshold.toFixed(2)}, and 1 is identical.`;
    return [...verdict(headline, detail), drawScale(score, threshold)];
  },

  async practice(clips, signal) {
    const { score, differences, chart } = await json("practice", form({ ...clips, chart: true }, { signal }));
    const spans = differences.map((d) => `${d.part} (${d.start.toFixed(2)} to ${d.end.toFixed(2)} s)`);
    const detail = spans.length ? `What differs: ${spans.join(", ")}.` : "No part stands out as different.";
    return [...verdict(`${Math.round(100 * score)}% close`, detail), drawChart(chart, differences)];
  },

  async search(clips, signal, status) {
    const fields = { ...clips, sound: true, ...($("#best").checked && { top: 10 }) };
    for await (const { seconds, hits, detail } of lines("search", form(fields, { signal }))) {
      if (detail) throw new Error(detail);
      if (hits) return showHits(hits);
      status.textContent = `Searching: ${Math.floor(seconds / 60)} min of the recording done…`;
    }
  },
};

function showHits(hits) {
  const count = hits.filter((hit) => !hit.weak).length;
  const buttons = hits.map((hit) => {
    const sound = new Blob([Uint8Array.from(atob(hit.sound), (c) => c.charCodeAt())], { type: "audio/wav" });
    const text = `▶ ${clock(hit.start)}, score ${hit.score.toFixed(2)}${hit.weak ? ", weak" : ""}`;
    return button(text, () => play(sound), { className: "hit" });
  });
  const weak = count < hits.length ? "A weak place is only the nearest, and may well be another word." : "";
  return [...verdict(`${count || "No"} hit${count === 1 ? "" : "s"}`, weak), ...buttons];
}

for (const [name, question] of Object.entries(questions)) {
  const section = $(`#${name}-view`);
  const output = section.querySelector("output");
  let pending;

  async function ask() {
    pending?.abort();
    const inputs = [...section.querySelectorAll("sound-input")];
    if (!inputs.every((input) => input.files.length)) return output.replaceChildren();
    const clips = Object.fromEntries(inputs.map((input) => [input.getAttribute("name"), input.files]));
    const { signal } = (pending = new AbortController());
    const status = element("span", {}, "Working…");
    const cancel = () => {
      pending.abort();
      output.replaceChildren(element("p", {}, "Cancelled. ", button("Try again", ask)));
    };
    output.replaceChildren(element("p", {}, status, " ", button("Cancel", cancel)));
    const shown = await question(clips, signal, status).catch((error) => [failure(error, ask)]);
    if (!signal.aborted) output.replaceChildren(...shown);
  }

  section.addEventListener("sound", ask);
  section.querySelector("#best")?.addEventListener("change", ask);
}
