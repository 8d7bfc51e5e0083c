// The explorer's state, which lives in the URL, and the seeds and senses that it starts from.

import { byId, element, fill, listOf, onSubmit, post, take } from "./page.js";
import { PANEL_FIELDS, askPanels, showPanels, watchPanels } from "./panels.js";
import { showPicture, watchPicture } from "./picture.js";

let shown = stateOfUrl();
let seeds = [];
let queue = Promise.resolve();
let queued = 0;

// With no `words` the network is the served one. `facts` are [atom, value] pairs, the oldest first.
function stateOfUrl() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    words: fields.getAll("seed"),
    environment: fields.get("environment") ?? "",
    facts: fields.getAll("given").map((text) => [text.replace(/^!/, ""), !text.startsWith("!")]),
    ...Object.fromEntries(PANEL_FIELDS.map((name) => [name, fields.get(name) ?? ""])),
  };
}

function hashOf(state) {
  const fields = [
    ...state.words.map((word) => ["seed", word]),
    ...state.facts.map(([atom, value]) => ["given", value ? atom : `!${atom}`]),
    ...["environment", ...PANEL_FIELDS].map((name) => [name, state[name]]),
  ];
  return `#${new URLSearchParams(fields.filter(([, text]) => text))}`;
}

// Changes run in the order given, each from the state that the last one left, so none undoes
// another. `changed` maps that state to the fields to replace.
function change(changed, { isNewEntry = true } = {}) {
  if (queued++ === 0) byId("error").hidden = true;
  document.body.ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      await show({ ...shown, ...changed(shown) });
      const hash = hashOf(shown);
      if (hash !== hashOf(stateOfUrl())) history[isNewEntry ? "pushState" : "replaceState"](null, "", hash);
    } catch (error) {
      report(error);
    }
    byId("waiting").hidden = true;
    if (--queued > 0) return;
    // Only now, or a choice that still waits its turn would seem to snap back.
    showSenses();
    showPanels(shown);
    document.body.ariaBusy = "false";
  });
}

function report(error) {
  if (error.status === 409) {
    [shown, seeds] = [stateOfUrl(), []];
    byId("picture").hidden = byId("side").hidden = true;
    byId("source").textContent = "Name a few things to begin.";
    fill("words", "");
    byId("words").focus();
    return;
  }
  if (error.status === 401) byId("token").focus();
  if (error.status === 401 && !sessionStorage.getItem("token")) return;
  byId("error-text").textContent = error.message;
  byId("error").hidden = false;
}

// All is asked afresh, so the page catches up with whatever robots have told the served network.
async function show({ corrected, ...wanted }) {
  const network = wanted.words.length ? { words: wanted.words, environment: wanted.environment || null } : null;
  const built = await post("explorer/seeds", { network });
  // What was said of a seed goes with it to its new sense, which may have another name.
  const newAtom = corrected && built.seeds.find((seed) => seed.word === corrected.word)?.atom;
  const facts = wanted.facts.map(([atom, value]) => [newAtom && atom === corrected.atom ? newAtom : atom, value]);
  const [picture] = await Promise.all([
    post("explorer/picture", { network, facts: Object.fromEntries(facts) }),
    askPanels(wanted, network, built),
  ]);
  [shown, seeds] = [{ ...wanted, facts: picture.facts }, built.seeds];
  fill("words", seeds.map((seed) => seed.word).join(", "));
  fill("environment", built.environment ?? "");
  byId("source").textContent = network
    ? "This is a trial network. It is not saved, and robots do not see it."
    : "This is the served network. Nothing that you do here changes it.";
  byId("back").hidden = !(network && built.is_serving);
  byId("names").replaceChildren(...seeds.map((seed) => new Option(seed.name)));
  byId("picture").hidden = byId("side").hidden = false;
  showPicture(picture, facts);
}

function correctSense(at, pin) {
  change(() => {
    const offers = (seed) => seed?.senses.some((sense) => sense.pin === pin);
    const seed = offers(seeds[at]) ? seeds[at] : seeds.find(offers);
    if (!seed) return {};
    const words = byId("words");
    if (words.value !== words.dataset.filled) {
      words.value = listOf(words.value).map((word) => (word === seed.word ? pin : word)).join(", ");
    }
    return {
      words: seeds.map((other) => (other === seed ? pin : other.word)),
      environment: byId("environment").dataset.filled,
      corrected: { atom: seed.atom, word: pin },
    };
  });
}

function showSenses() {
  const rows = seeds.map((seed, at) => {
    const chosen = seed.senses.find((sense) => sense.synset === seed.synset);
    const options = seed.senses.map((sense) => (
      new Option(`${sense.meaning} · ${sense.synset} · ${sense.keywords}`, sense.pin, false, sense === chosen)));
    if (!chosen) options.unshift(new Option(`${seed.name} · ${seed.synset}`, "", false, true));
    const select = element("select", {
      id: `sense-${at}`,
      disabled: options.length < 2,
      onchange: () => correctSense(at, select.value),
    }, ...options);
    const inFull = element("small", {}, select.selectedOptions[0].text);
    return element("label", {}, element("b", {}, seed.word), select, inFull);
  });
  const focused = byId("senses").contains(document.activeElement) && document.activeElement.id;
  byId("senses").replaceChildren(...rows);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

function followUrl() {
  const state = stateOfUrl();
  // The fields are filled first, so that a link which fails can be mended.
  take("words");
  take("environment");
  PANEL_FIELDS.forEach(take);
  fill("words", state.words.join(", "));
  change(() => state, { isNewEntry: false });
}

onSubmit("build", () => {
  const [words, environment] = [listOf(byId("words").value), byId("environment").value.trim()];
  if (!words.length) return report(new Error("Name at least one thing, such as: mug, sock."));
  change(({ facts }) => {
    const dropped = seeds.filter((seed) => !words.includes(seed.word)).map((seed) => seed.atom);
    return { words, environment, facts: facts.filter(([atom]) => !dropped.includes(atom)) };
  });
});
onSubmit("unlock", () => {
  sessionStorage.setItem("token", byId("token").value.trim());
  followUrl();
});
byId("back").addEventListener("click", () => {
  take("words");
  take("environment");
  change(() => ({ words: [], environment: "", facts: [] }));
});
byId("dismiss").addEventListener("click", () => { byId("error").hidden = true; });
addEventListener("popstate", followUrl);
watchPicture(change);
watchPanels(change);
followUrl();
