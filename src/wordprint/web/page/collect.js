// Teach and Review, which put clips into the server's folder.

import { $, button, element, failure, play } from "./dom.js";
import { form, json, request } from "./server.js";

const names = $("#teach-view form");
const input = $("#teach-view sound-input");
const sending = new Set();
const same = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();
const playing = (id) => button("▶", () => play(`clips/${id}`), { ariaLabel: "Play" });
const discard = (id) => request(`clips/${id}`, { method: "DELETE" });

// Do something, and show in the view if it fails.
async function attempt(view, action) {
  const output = $(`#${view}-view output`);
  output.replaceChildren();
  await action().catch((error) => output.replaceChildren(failure(error, () => attempt(view, action))));
}

async function teach() {
  if (!input.files.length || !names.reportValidity()) return;
  for (const audio of input.files.filter((file) => !sending.has(file))) {
    sending.add(audio);
    try {
      await request("teach", form({ word: names.word.value, speaker: names.speaker.value, audio }));
      input.drop(audio);
    } catch (error) {
      if (error.message.startsWith(audio.name)) input.drop(audio); // the recording itself is no use
      throw error;
    } finally {
      sending.delete(audio);
      await showTakes().catch(() => {});
    }
  }
}

export async function showTakes() {
  const takes = await json("takes");
  const counts = new Map();
  takes.forEach(({ word }) => counts.set(word, (counts.get(word) ?? 0) + 1));
  const listed = [...counts].map(([word, count]) => `${word === "_unknown_" ? "no word" : word} (${count})`);
  $("#taught").textContent = takes.length ? `In the folder: ${listed.join(", ")}.` : "";
  const rows = takes
    .filter((take) => same(take.word, names.word.value))
    .map(({ id, word, speaker }) =>
      element(
        "li",
        {},
        playing(id),
        element("span", {}, speaker ? `${word}, by ${speaker}` : `${word}, from Review`),
        button("Discard", () => attempt("teach", () => discard(id).then(showTakes))),
      ),
    );
  $("#takes").replaceChildren(...rows);
}

// Rows that are there stay as they are, so that nothing moves under the pointer.
export async function showUnreviewed() {
  const list = $("#unreviewed");
  const clips = (await json("review")).reverse();
  [...list.children].filter((row) => !clips.some(({ id }) => id === row.id)).forEach((row) => row.remove());
  list.append(...clips.filter(({ id }) => !document.getElementById(id)).map(reviewRow));
}

function reviewRow({ id, word, accepted, score, source }) {
  const settle = (action) =>
    attempt("review", async () => {
      await action();
      (row.nextElementSibling ?? row.previousElementSibling)?.querySelector("button").focus();
      row.remove();
    });
  const mark = (fields) => settle(() => request(`clips/${id}`, { method: "POST", body: new URLSearchParams(fields) }));
  const typed = element("input", { value: word, required: true, ariaLabel: "The word that was said" });
  typed.setAttribute("list", "words");
  const onsubmit = (event) => (event.preventDefault(), mark({ word: typed.value }));
  const choices = element(
    "form",
    { className: "row", onsubmit },
    typed,
    element("button", {}, "This word"),
    button("No word", () => mark({})),
    button("Discard", () => settle(() => discard(id))),
  );
  const what = element("span", {}, `${accepted ? "Detected" : "Nearly detected"} “${word}” `);
  what.append(element("small", {}, `${source}, score ${score.toFixed(2)}`));
  const row = element("li", { id }, playing(id), what, choices);
  return row;
}

input.addEventListener("sound", () => attempt("teach", teach));
names.onchange = () => attempt("teach", () => teach().then(showTakes));
