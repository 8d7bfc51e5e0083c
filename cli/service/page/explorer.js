// The explorer. The service draws the picture, and this only sends it what the user supposes.
// Users' words reach the page as text nodes, or inside the SVG that the service has escaped.

const MOVES_LISTED = 4;
const NEXT_VALUE = new Map([[undefined, true], [true, false], [false, undefined]]);
const KEY_VALUE = new Map([["t", true], ["f", false], ["Backspace", undefined], ["Delete", undefined]]);

const byId = (id) => document.getElementById(id);
const listOf = (text) => text.split(",").map((word) => word.trim()).filter(Boolean);

let token = null;
let isServing = false;
let network = null; // The seeds of a trial network, or null for the served one.
let facts = new Map(); // From an atom to true or false.
let nodes = [];
let priors = new Map(); // From an atom to its probability with no facts given.
let activeAtom = null; // The one node that Tab stops at.
let pending = Promise.resolve();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The service does not answer. Is it still running?")));
  byId("unlock").hidden = response.status !== 401;
  const answer = await response.json().catch(() => ({ error: "The service failed: see its log." }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

// Actions run in the order given, so a slow answer can never overwrite a later one.
function act(errorId, action) {
  pending = pending.then(async () => {
    for (const error of document.querySelectorAll(".error")) error.textContent = "";
    document.body.ariaBusy = "true";
    await action().catch((error) => { byId(errorId).textContent = error.message; });
    document.body.ariaBusy = "false";
  });
}

function onSubmit(formId, errorId, action) {
  byId(formId).addEventListener("submit", (event) => {
    event.preventDefault();
    act(errorId, action);
  });
}

// Seeds and senses

async function open(wanted) {
  const { seeds, environment } = await post("explorer/seeds", { network: wanted });
  const picture = await post("explorer/picture", { network: wanted });
  [network, facts, nodes] = [wanted, new Map(), []];
  isServing ||= !wanted;
  byId("words").value = seeds.map((seed) => seed.word).join(", ");
  byId("environment").value = environment ?? "";
  byId("source").textContent = wanted
    ? "This is a trial network. It is not saved, and robots do not see it."
    : "This is the served network. Nothing that you do here changes it.";
  byId("back").hidden = !(wanted && isServing);
  byId("names").replaceChildren(...seeds.map((seed) => new Option(seed.name)));
  byId("missing").placeholder = seeds[0].name;
  byId("substitutes").replaceChildren();
  byId("picture").hidden = byId("side").hidden = false;
  showSenses(seeds, environment);
  showPicture(picture);
}

async function start() {
  try {
    await open(null);
  } catch (error) {
    if (error.status === 409) byId("source").textContent = "Name a few things to begin.";
    else if (error.status !== 401 || token) throw error;
    byId(error.status === 401 ? "token" : "words").focus();
  }
}

function showSenses(seeds, environment) {
  const rebuild = () => {
    const words = selects.map((select) => select.value);
    act("seeds-error", () => open({ words, environment }));
  };
  const selects = seeds.map((seed, at) => {
    const options = seed.senses.map(({ synset, pin, meaning, keywords }) => {
      const isChosen = synset === seed.synset;
      return new Option(`${meaning} · ${synset} · ${keywords}`, isChosen ? seed.word : pin, false, isChosen);
    });
    if (!seed.senses.some((sense) => sense.synset === seed.synset)) {
      options.unshift(new Option(seed.synset, seed.word, false, true));
    }
    const select = element("select", { id: `sense-${at}`, onchange: rebuild }, ...options);
    return Object.assign(select, { disabled: options.length < 2, title: select.selectedOptions[0].text });
  });
  const rows = seeds.map((seed, at) => element("label", {}, element("b", {}, seed.word), selects[at]));
  const focused = byId("senses").contains(document.activeElement) && document.activeElement.id;
  byId("senses").replaceChildren(...rows);
  if (focused) byId(focused)?.focus();
}

// The picture

const shapeOf = (at) => byId("graph").querySelector(`[data-node="${at}"]`);
const nodeOf = (shape) => nodes[shape.dataset.node];
const percent = (probability) => `${Math.round(100 * probability)}%`;

async function showGiven(entries) {
  const wanted = new Map(entries.filter(([, value]) => value !== undefined));
  const picture = await post("explorer/picture", { network, facts: Object.fromEntries(wanted) });
  facts = wanted;
  showPicture(picture);
}

// `valueAfter` maps the atom's value, as it is when its turn comes, to the new one.
function suppose(atom, valueAfter) {
  act("picture-error", async () => {
    const fact = [atom, valueAfter(facts.get(atom))];
    const others = [...facts].filter(([other]) => other !== atom);
    await showGiven([...others, fact]).catch(async (error) => {
      // An object is one kind. If two claims about its kind conflict, the newer one stands.
      const kept = others.filter(([other]) => !other.startsWith("IsA("));
      if (error.status !== 400 || kept.length === others.length) throw error;
      await showGiven([...kept, fact]);
      byId("moves").textContent = `The earlier kinds were withdrawn: ${error.message}.`;
    });
  });
}

function showPicture(picture) {
  const before = new Map(nodes.map((node, at) => [node.atom, {
    probability: node.probability,
    width: shapeOf(at).querySelector(".bar").getAttribute("width"),
  }]));
  const hadFocus = byId("picture").contains(document.activeElement);
  const svg = new DOMParser().parseFromString(picture.svg, "image/svg+xml").documentElement;
  svg.setAttribute("role", "group");
  // It may shrink to fit, but not until it cannot be read. Past that, it scrolls.
  svg.style.minWidth = `${0.7 * svg.getAttribute("width")}px`;
  byId("graph").replaceChildren(svg);
  nodes = picture.nodes;
  if (!facts.size) priors = new Map(nodes.map((node) => [node.atom, node.probability]));
  if (!nodes.some((node) => node.atom === activeAtom)) activeAtom = nodes[0].atom;
  showFacts();
  showMoves(before);
  nodes.forEach((node, at) => {
    const shape = shapeOf(at);
    shape.setAttribute("role", "button");
    shape.setAttribute("aria-label", `${node.atom}: ${node.given ?? percent(node.probability)}`);
    shape.classList.toggle("unlikely", node.given === null && node.probability < priors.get(node.atom) / 2);
    shape.tabIndex = node.atom === activeAtom ? 0 : -1;
    if (hadFocus && node.atom === activeAtom) shape.focus({ preventScroll: true });
    if (before.has(node.atom) && !matchMedia("(prefers-reduced-motion)").matches) {
      const from = { width: `${before.get(node.atom).width}px`, offset: 0 };
      shape.querySelector(".bar").animate([from], { duration: 500, easing: "ease-out" });
    }
  });
}

function showFacts() {
  const chips = [...facts].map(([atom, value]) => element("button", {
    className: "chip",
    title: "Withdraw this fact",
    onclick: () => suppose(atom, () => undefined),
  }, `${value ? "" : "!"}${atom} ×`));
  const clear = element("button", {
    className: "link",
    onclick: () => act("picture-error", () => showGiven([])),
  }, "Clear");
  byId("facts").replaceChildren(...(facts.size
    ? [element("b", {}, "Given"), ...chips, clear]
    : [element("b", {}, "Think of one object."), "Click a fact to make it true, again for false."]));
}

function showMoves(before) {
  const moves = nodes
    .filter((node) => node.given === null && before.has(node.atom))
    .map((node) => ({ ...node, was: before.get(node.atom).probability }))
    .filter((node) => Math.abs(node.probability - node.was) >= 0.02)
    .sort((a, b) => Math.abs(b.probability - b.was) - Math.abs(a.probability - a.was))
    .slice(0, MOVES_LISTED)
    .map((node) => `${node.label} ${percent(node.was)} → ${percent(node.probability)}`);
  byId("moves").textContent = facts.size
    ? `Moved most: ${moves.join(" · ") || "nothing"}`
    : "By keyboard: arrows move between facts, T is true, F is false, and Delete withdraws.";
}

// Bring one node's edges forward, since a large picture has many that cross.
function trace(shape) {
  const at = shape?.dataset.node;
  byId("graph").classList.toggle("tracing", Boolean(shape));
  for (const edge of byId("graph").querySelectorAll(".edge")) {
    edge.classList.toggle("traced", edge.dataset.parent === at || edge.dataset.child === at);
  }
}

function neighbour(shape, key) {
  const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  const middle = (other) => other.transform.baseVal[0].matrix.f;
  const offset = (other) => middle(other) - middle(shape);
  return [...byId("graph").querySelectorAll(".node")]
    .filter((other) => nodeOf(other).column === nodeOf(shape).column + across)
    .filter((other) => !down || offset(other) * down > 0)
    .sort((a, b) => Math.abs(offset(a)) - Math.abs(offset(b)))[0];
}

function onNode(type, handle) {
  byId("graph").addEventListener(type, (event) => {
    const shape = event.target.closest(".node");
    if (shape) handle(shape, event);
  });
}

const cycle = (shape) => suppose(nodeOf(shape).atom, (value) => NEXT_VALUE.get(value));

onNode("click", cycle);
onNode("pointerover", trace);
onNode("pointerout", () => trace(null));
onNode("focusout", () => trace(null));
onNode("focusin", (shape) => {
  byId("graph").querySelector('[tabindex="0"]').tabIndex = -1;
  shape.tabIndex = 0;
  activeAtom = nodeOf(shape).atom;
  if (shape.matches(":focus-visible")) trace(shape);
});
onNode("keydown", (shape, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "Enter" || key === " ") cycle(shape);
  else if (KEY_VALUE.has(key)) suppose(nodeOf(shape).atom, () => KEY_VALUE.get(key));
  else if (key.startsWith("Arrow")) neighbour(shape, key)?.focus();
  else return;
  event.preventDefault();
});

// Substitutes

async function findSubstitutes() {
  byId("substitutes").replaceChildren();
  const among = listOf(byId("among").value);
  const found = await post("substitute", {
    network,
    missing: byId("missing").value,
    purpose: byId("purpose").value.trim() || null,
    among: among.length ? among : null,
  });
  const cards = found.map(({ name, probability, reasons, place }) => element("article", {},
    element("h3", {}, name, element("span", {}, percent(probability))),
    element("progress", { value: probability, ariaHidden: "true" }),
    element("ul", {}, ...[...reasons, ...(place ? [`look first: ${place}`] : [])]
      .map((reason) => element("li", {}, reason)))));
  byId("substitutes").append(...(found.length ? cards : [element("p", {}, "Nothing suitable is at hand.")]));
}

onSubmit("substitute", "substitute-error", findSubstitutes);
onSubmit("build", "seeds-error", async () => {
  const words = listOf(byId("words").value);
  await open({ words, environment: byId("environment").value.trim() || null });
});
onSubmit("unlock", "seeds-error", () => {
  token = byId("token").value.trim();
  return start();
});
byId("back").addEventListener("click", () => act("seeds-error", () => open(null)));
act("seeds-error", start);
