// What the parts of the explorer share. Users' words reach the page as text nodes, or inside the
// SVG that the service has escaped.

const SLOW_MILLISECONDS = 4_000;
const HUNG_MILLISECONDS = 30_000;

export const byId = (id) => document.getElementById(id);
export const listOf = (text) => text.split(",").map((word) => word.trim()).filter(Boolean);
export const percent = (probability) => `${Math.round(100 * probability)}%`;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function onSubmit(formId, handle) {
  byId(formId).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

// What the user has typed since the field was last filled stays, unless it was just sent.
export function fill(id, text) {
  const input = byId(id);
  if (input.value === (input.dataset.filled ?? "")) input.value = text;
  input.dataset.filled = text;
}

export function take(id) {
  byId(id).dataset.filled = byId(id).value;
  return byId(id).value.trim();
}

export async function post(path, body) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const hung = new AbortController();
  const timers = [
    setTimeout(() => { byId("waiting").hidden = false; }, SLOW_MILLISECONDS),
    setTimeout(() => hung.abort(), HUNG_MILLISECONDS),
  ];
  let response, text;
  try {
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal: hung.signal });
    text = await response.text();
  } catch {
    throw new Error(hung.signal.aborted
      ? `The service gave no answer in ${HUNG_MILLISECONDS / 1000} seconds. Try again, or restart it.`
      : "The service does not answer. Is it still running?");
  } finally {
    timers.forEach(clearTimeout);
  }
  byId("unlock").hidden = response.status !== 401;
  if (response.ok) return JSON.parse(text);
  const isRefusal = response.headers.get("Content-Type") === "application/json";
  const message = isRefusal ? JSON.parse(text).error : "The service failed: see its log.";
  throw Object.assign(new Error(message), { status: response.status });
}
