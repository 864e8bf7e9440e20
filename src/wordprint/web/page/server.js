// Requests, and failures that say what happened. A `passing` one may go away by itself.

export const passing = (message) => Object.assign(new Error(message), { passing: true });

export const unreachable = () => passing("The server does not answer. Is “wordprint serve” still running?");

export async function request(route, options = {}) {
  const response = await fetch(route, options).catch(() => Promise.reject(unreachable()));
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  if (!detail) throw passing(`The server, or a proxy before it, answered with error ${response.status}.`);
  throw response.status < 500 ? new Error(detail) : passing(detail);
}

const garbled = () => passing("The answer broke off, or came from something other than wordprint.");

export const json = async (route, options) =>
  (await request(route, options)).json().catch(() => Promise.reject(garbled()));

// The options that post some fields. A field's value may be a list.
export function form(fields, more = {}) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) for (const value of [values].flat()) body.append(name, value);
  return { method: "POST", body, ...more };
}

// Each line of an answer in JSON Lines, as it arrives.
export async function* lines(route, options) {
  const response = await request(route, { ...options, headers: { Accept: "application/x-ndjson" } });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let held = "", part; !(part = await reader.read()).done; ) {
      const whole = (held + part.value).split("\n");
      held = whole.pop();
      yield* whole.map((line) => JSON.parse(line));
    }
  } catch {
    // The same as an answer that ends early.
  }
  throw garbled();
}
