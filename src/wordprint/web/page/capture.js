// An audio worklet that hands the microphone's samples to the page as 16-bit chunks.

const CHUNK = 2048; // samples: about 40 ms, and a whole number of the 128 that each call brings

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    chunk = new Int16Array(CHUNK);
    filled = 0;

    process([[samples = []]]) {
      for (const sample of samples) this.chunk[this.filled++] = 32767 * Math.min(Math.max(sample, -1), 1);
      if (this.filled >= CHUNK) {
        this.port.postMessage(this.chunk);
        this.filled = 0;
      }
      return true;
    }
  },
);
