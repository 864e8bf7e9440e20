// The microphone has one user at a time, whose button stays in sight and reads "Stop".

// A browser's noise suppression eats the faint sounds that tell words apart.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

let user = null;

export function release() {
  user?.stop();
}

// Start using the microphone, or stop if this button started it. `use` takes the stream and
// returns what to do when it stops.
export async function toggle(button, use) {
  const own = user?.button === button;
  release();
  if (own) return;
  const label = button.textContent;
  let stream, finish;
  const mine = (user = { button });
  mine.stop = () => {
    user = null;
    finish?.();
    stream?.getTracks().forEach((track) => track.stop());
    button.textContent = label;
    button.classList.remove("recording");
  };
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: RAW });
  } catch {
    if (user === mine) release();
    throw new Error("The microphone is not available. Allow it, and use localhost or HTTPS.");
  }
  if (user !== mine) return stream.getTracks().forEach((track) => track.stop());
  stream.getTracks()[0].onended = release; // unplugged
  finish = use(stream);
  button.textContent = "Stop";
  button.classList.add("recording");
}
