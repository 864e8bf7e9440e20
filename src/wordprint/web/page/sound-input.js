// <sound-input>: clips from the microphone, chosen files or dropped ones. Fires "sound" on a change.
// With `multiple` they add up. The server decodes each so that it can be heard, unless they are
// `long`; with `checked`, one in which it finds no word says so and is not used.

import { button, element, failure, play } from "./dom.js";
import { toggle } from "./microphone.js";
import { form, request } from "./server.js";

class SoundInput extends HTMLElement {
  #clips = [];
  #recorded = 0;

  get files() {
    return this.#clips.filter((clip) => clip.usable).map((clip) => clip.file);
  }

  connectedCallback() {
    this.append(document.getElementById("sound-input").content.cloneNode(true));
    const picker = this.querySelector("input");
    picker.multiple = this.hasAttribute("multiple");
    this.querySelector("h2").textContent = this.getAttribute("label");
    this.querySelector(".record").onclick = ({ target }) =>
      toggle(target, (stream) => this.#record(stream)).catch((error) =>
        this.querySelector(".hint").replaceChildren(failure(error)),
      );
    this.querySelector(".choose").onclick = () => picker.click();
    picker.onchange = () => {
      this.#add([...picker.files]);
      picker.value = "";
    };
    this.ondragover = (event) => {
      event.preventDefault();
      this.classList.add("dragging");
    };
    this.ondragleave = () => this.classList.remove("dragging");
    this.ondrop = (event) => {
      event.preventDefault();
      this.classList.remove("dragging");
      this.#add([...event.dataTransfer.files]);
    };
  }

  drop(file) {
    this.#clips.filter((clip) => clip.file === file).forEach((clip) => clip.row.remove());
    this.#clips = this.#clips.filter((clip) => clip.file !== file);
  }

  #record(stream) {
    const recorder = new MediaRecorder(stream);
    recorder.ondataavailable = ({ data }) => this.#add([new File([data], `recording ${++this.#recorded}`)]);
    recorder.start();
    return () => recorder.stop();
  }

  async #add(files) {
    if (!files.length) return;
    if (!this.hasAttribute("multiple")) this.#clips.forEach((clip) => this.drop(clip.file));
    const taken = this.hasAttribute("multiple") ? files : files.slice(0, 1);
    const clips = taken.map((file) => ({ file, row: element("li"), usable: !this.hasAttribute("checked") }));
    this.#clips.push(...clips);
    this.querySelector("ul").append(...clips.map((clip) => clip.row));
    await Promise.all(clips.map((clip) => this.#show(clip)));
    this.#changed();
  }

  async #show(clip) {
    const { file, row } = clip;
    const name = element("span", {}, file.name);
    const remove = button("Remove", () => (this.drop(file), this.#changed()), { ariaLabel: `Remove ${file.name}` });
    row.replaceChildren(name, remove);
    if (this.hasAttribute("long")) return;
    try {
      const sound = await (await request("sound", form({ audio: file }))).blob();
      name.before(button("▶", () => play(sound), { ariaLabel: `Play ${file.name}` }));
      clip.usable = true;
    } catch (error) {
      if (clip.usable) return; // the view's own answer will say what is wrong
      const shown = failure(error, () => this.#show(clip).then(() => this.#changed()));
      shown.prepend(error.passing ? `${file.name} is not used yet. ` : "Not used: ");
      name.replaceWith(shown);
    }
  }

  #changed() {
    this.dispatchEvent(new Event("sound", { bubbles: true }));
  }
}

customElements.define("sound-input", SoundInput);
