// <sound-input>: audio from the microphone, a chosen file or a dropped one. Fires "sound".

class SoundInput extends HTMLElement {
  files = [];
  #recorder = null;
  #stopAt = Infinity;

  connectedCallback() {
    this.append(document.getElementById("sound-input").content.cloneNode(true));
    const picker = this.querySelector("input");
    const player = this.querySelector("audio");
    picker.multiple = this.hasAttribute("multiple");
    this.querySelector("h2").textContent = this.getAttribute("label");
    this.querySelector(".record").onclick = () => this.#toggleRecording();
    this.querySelector(".choose").onclick = () => picker.click();
    picker.onchange = () => {
      this.#take([...picker.files]);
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
      this.#take([...event.dataTransfer.files].slice(0, picker.multiple ? undefined : 1));
    };
    // "timeupdate" comes four times a second, which is too seldom to stop after one word.
    const watch = () => {
      if (player.currentTime >= this.#stopAt) player.pause();
      else if (!player.paused) setTimeout(watch, 15);
    };
    player.onplay = watch;
    player.onpause = () => (this.#stopAt = Infinity);
  }

  play(start, end) {
    const player = this.querySelector("audio");
    player.currentTime = start;
    this.#stopAt = end;
    player.play().catch(() => this.#say("This browser cannot play that file."));
  }

  #take(files) {
    if (!files.length) return;
    const player = this.querySelector("audio");
    this.files = files;
    URL.revokeObjectURL(player.src);
    player.src = URL.createObjectURL(files[0]);
    player.hidden = false;
    this.#say(files.map((file) => file.name).join(", "));
    this.dispatchEvent(new Event("sound", { bubbles: true }));
  }

  async #toggleRecording() {
    if (this.#recorder) return this.#recorder.stop();
    const button = this.querySelector(".record");
    let stream;
    button.disabled = true;
    try {
      // A browser's noise suppression eats the faint sounds that tell words apart.
      const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
      stream = await navigator.mediaDevices.getUserMedia({ audio });
    } catch {
      return this.#say("The microphone is not available; allow it, or choose a file.");
    } finally {
      button.disabled = false;
    }
    const parts = [];
    const recorder = (this.#recorder = new MediaRecorder(stream));
    recorder.ondataavailable = (event) => parts.push(event.data);
    recorder.onstop = () => {
      stream.getTracks().forEach((track) => track.stop());
      this.#recorder = null;
      button.textContent = "Record";
      button.classList.remove("recording");
      this.#take([new File(parts, "recording", { type: parts[0]?.type })]);
    };
    recorder.start();
    button.textContent = "Stop";
    button.classList.add("recording");
  }

  #say(text) {
    this.querySelector(".chosen").textContent = text;
  }
}

customElements.define("sound-input", SoundInput);
