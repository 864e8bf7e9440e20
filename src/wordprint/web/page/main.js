// Which view is shown, and the lines about the server, which are kept up to date.

import { showTakes, showUnreviewed } from "./collect.js";
import { $, element, failure } from "./dom.js";
import "./listen.js";
import { release } from "./microphone.js";
import "./questions.js";
import { json } from "./server.js";
import "./sound-input.js";

const REFRESH = 2000; // ms
const MAX_WORDS = 30;

let known = "";

function showView() {
  const links = [...document.querySelectorAll("nav a")];
  const chosen = links.find((link) => link.hash === location.hash && !link.hidden) ?? links[0];
  for (const link of links) {
    $(`${link.hash}-view`).hidden = link !== chosen;
    link.ariaCurrent = link === chosen ? "page" : null;
  }
}

function showServed({ model, words, synthetic, collecting, train }) {
  const listed = words.slice(0, MAX_WORDS).join(", ") + (words.length > MAX_WORDS ? " and more" : "");
  const caution = synthetic ? " It was trained on synthetic speech alone." : "";
  $("#model").textContent = model
    ? `${model} knows: ${listed}.${caution}`
    : "No model is served. Recognise and Listen need “wordprint serve --model NAME”.";
  $("#words").replaceChildren(...words.map((value) => element("option", { value })));
  $("#train").textContent = train;
  document.querySelectorAll(".collecting").forEach((each) => (each.hidden = !collecting));
  showView();
}

async function refresh() {
  try {
    const served = await json("model");
    if (known !== (known = JSON.stringify(served))) showServed(served);
    if (!$("#review-view").hidden) await showUnreviewed();
  } catch (error) {
    if (known !== (known = error.message)) $("#model").replaceChildren(failure(error));
  }
}

async function enterView() {
  release();
  showView();
  await refresh();
  if (!$("#teach-view").hidden) await showTakes().catch(() => {}); // the model's line says why
}

addEventListener("hashchange", enterView);
setInterval(() => document.hidden || refresh(), REFRESH);
enterView();
