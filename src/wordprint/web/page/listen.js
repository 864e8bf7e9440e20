// Listen: stream the microphone to the server, and show the level and each word that it hears.

import { $, element, failure } from "./dom.js";
import { release, toggle } from "./microphone.js";
import { passing, unreachable } from "./server.js";

const SHOWN = 50; // words
const BEHIND = 2 ** 20; // bytes that wait to be sent: about ten seconds

const output = $("#listen-view output");
const start = () => toggle($("#listen"), stream).catch((error) => output.replaceChildren(failure(error)));

function stream(microphone) {
  const context = new AudioContext();
  const socket = new WebSocket(new URL(`listen?rate=${context.sampleRate}`, location.href.replace(/^http/, "ws")));
  let running = true;
  const fail = (error) => {
    if (!running) return;
    release();
    output.replaceChildren(failure(error, start));
  };
  const send = ({ data }) => {
    const power = data.reduce((sum, sample) => sum + (sample / 32768) ** 2, 1e-9) / data.length;
    if (!running) return;
    $("#level").value = 10 * Math.log10(power);
    if (socket.bufferedAmount > BEHIND) fail(passing("The server cannot keep up with the microphone."));
    else socket.send(data);
  };
  socket.onopen = async () => {
    await context.audioWorklet.addModule("page/capture.js").catch(() => {});
    if (!running) return socket.close();
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
    const capture = new AudioWorkletNode(context, "capture", mono);
    capture.port.onmessage = send;
    context.createMediaStreamSource(microphone).connect(capture);
  };
  socket.onmessage = ({ data }) => {
    const { error, word, score } = JSON.parse(data);
    if (error) return fail(new Error(error));
    output.replaceChildren(element("strong", {}, word));
    const when = `${new Date().toLocaleTimeString()}, score ${score.toFixed(2)}`;
    $("#heard").prepend(element("li", {}, element("span", {}, word), element("small", {}, when)));
    $("#heard").children[SHOWN]?.remove();
  };
  socket.onclose = () => fail(unreachable());
  output.replaceChildren(element("p", {}, "Listening…"));
  return () => {
    running = false;
    context.close();
    $("#level").value = $("#level").min;
    output.replaceChildren();
    if (socket.readyState === WebSocket.OPEN) socket.send(new ArrayBuffer(0)); // a last word may follow
  };
}

$("#listen").onclick = start;
