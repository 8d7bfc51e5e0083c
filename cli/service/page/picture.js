// The picture. The service draws it, and this only sends it what the user supposes.

import { byId, element, onSubmit, percent } from "./page.js";

const MOVES_LISTED = 4;
const SEED_MARGIN = 12;
const NEXT_VALUE = new Map([[undefined, true], [true, false], [false, undefined]]);
const KEY_VALUE = new Map([["t", true], ["f", false], ["Backspace", undefined], ["Delete", undefined]]);
const STEP_OF_KEY = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let change;
let nodes = [];
let activeAtom = null; // The one node that Tab stops at.
let tracedAtom = null; // The node whose edges stay forward when nothing is pointed at.
let lastClick = null; // Its atom, and the facts before it and after it.

const shapeOf = (at) => byId("graph").querySelector(`[data-node="${at}"]`);
const shapeOfAtom = (atom) => shapeOf(nodes.findIndex((node) => node.atom === atom));
const nodeOf = (shape) => nodes[shape.dataset.node];
const literal = ([atom, value]) => (value ? atom : `!${atom}`);
const seedsAmong = (some) => some.filter((node) => node.column === 0);

// `valueAfter` maps the atom's value, as it is when its turn comes, to the new one.
function suppose(atom, valueAfter) {
  change(({ facts }) => {
    const value = valueAfter(new Map(facts).get(atom));
    // On its way to false a node passes through true, so what that withdrew comes back.
    const isSameNode = lastClick?.atom === atom && lastClick.after === facts;
    const before = isSameNode ? lastClick.before : facts.filter(([other]) => other !== atom);
    lastClick = { atom, before };
    return { facts: value === undefined ? before : [...before, [atom, value]] };
  });
}

export function showPicture(picture, factsAsked) {
  const graph = byId("graph");
  const before = new Map(nodes.map((node, at) => [node.atom, {
    probability: node.probability,
    width: shapeOf(at).querySelector(".bar").getAttribute("width"),
  }]));
  const hadFocus = graph.contains(document.activeElement) || byId("facts").contains(document.activeElement);
  const { scrollLeft } = graph;
  const svg = new DOMParser().parseFromString(picture.svg, "image/svg+xml").documentElement;
  svg.setAttribute("role", "group");
  svg.style.setProperty("--width", `${svg.getAttribute("width")}px`);
  graph.replaceChildren(svg);
  nodes = picture.nodes;
  if (lastClick) lastClick.after ??= picture.facts;
  if (!nodes.some((node) => node.atom === activeAtom)) activeAtom = nodes[0].atom;
  showFacts(picture.facts);
  showMoves(before, picture.facts, factsAsked);
  byId("nodes").replaceChildren(...[...new Set([...seedsAmong(nodes), ...nodes].map((node) => node.label))]
    .map((label) => new Option(label)));
  nodes.forEach((node, at) => {
    const shape = shapeOf(at);
    shape.setAttribute("role", "button");
    shape.setAttribute("aria-label", `${node.atom}: ${node.given ?? percent(node.probability)}`);
    shape.classList.toggle("unlikely", node.given === null && node.probability < node.prior / 2);
    shape.tabIndex = node.atom === activeAtom ? 0 : -1;
    if (hadFocus && node.atom === activeAtom) shape.focus({ preventScroll: true });
    if (before.has(node.atom) && !matchMedia("(prefers-reduced-motion)").matches) {
      const from = { width: `${before.get(node.atom).width}px`, offset: 0 };
      shape.querySelector(".bar").animate([from], { duration: 500, easing: "ease-out" });
    }
  });
  graph.scrollLeft = scrollLeft;
  if (seedsAmong(nodes).some((node) => !before.has(node.atom))) bringIntoView(shapeOf(0));
  trace(null);
}

// Where the picture is too wide, it opens on the seeds, with their uses and places beside them.
function bringIntoView(seed) {
  const left = (part) => part.getBoundingClientRect().left;
  byId("graph").scrollLeft += left(seed) - left(byId("graph")) - SEED_MARGIN;
}

function showFacts(facts) {
  const chips = facts.map((fact) => element("button", {
    className: "chip",
    title: "Withdraw this fact",
    onclick: () => suppose(fact[0], () => undefined),
  }, `${literal(fact)} ×`));
  const clear = element("button", { className: "link", onclick: () => change(() => ({ facts: [] })) }, "Clear");
  byId("facts").replaceChildren(...(facts.length
    ? [element("b", {}, "Given"), ...chips, clear]
    : [element("b", {}, "Think of one object."), "Click a fact to make it true, again for false."]));
}

function showMoves(before, facts, factsAsked) {
  const withdrawn = factsAsked.filter(([atom]) => !new Map(facts).has(atom)).map(literal);
  const moves = nodes
    .filter((node) => node.given === null && before.has(node.atom))
    .map((node) => ({ ...node, was: before.get(node.atom).probability }))
    .filter((node) => Math.abs(node.probability - node.was) >= 0.02)
    .sort((a, b) => Math.abs(b.probability - b.was) - Math.abs(a.probability - a.was))
    .slice(0, MOVES_LISTED)
    .map((node) => `${node.label} ${percent(node.was)} → ${percent(node.probability)}`);
  byId("moves").textContent = withdrawn.length ? `Cannot hold now, so withdrawn: ${withdrawn.join(", ")}`
    : moves.length ? `Moved most: ${moves.join(" · ")}`
      : "Point at a fact, or tap it, to bring its edges forward.";
}

// Bring one node's edges forward, since a large picture has many that cross.
function trace(shape) {
  const at = (shape ?? shapeOfAtom(tracedAtom))?.dataset.node;
  byId("graph").classList.toggle("tracing", at !== undefined);
  for (const edge of byId("graph").querySelectorAll(".edge")) {
    edge.classList.toggle("traced", edge.dataset.parent === at || edge.dataset.child === at);
  }
}

function find() {
  const text = byId("wanted").value.trim().toLowerCase();
  const inOrder = [...seedsAmong(nodes), ...nodes];
  const node = inOrder.find(({ label }) => label.toLowerCase() === text)
    ?? inOrder.find(({ label, note }) => `${label} ${note}`.toLowerCase().includes(text));
  if (!node) {
    byId("moves").textContent = `Nothing in the picture is called “${text}”.`;
    return;
  }
  tracedAtom = node.atom;
  shapeOfAtom(node.atom).focus({ preventScroll: true });
  shapeOfAtom(node.atom).scrollIntoView({ block: "center", inline: "center" });
  trace(null);
}

function neighbour(shape, key) {
  const [across, down] = STEP_OF_KEY[key];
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

export function watchPicture(changeState) {
  change = changeState;
  const cycle = (shape) => suppose(nodeOf(shape).atom, (value) => NEXT_VALUE.get(value));
  onSubmit("find", find);
  byId("graph").addEventListener("pointerdown", (event) => {
    // A finger cannot hover, so what it touched stays traced.
    const shape = event.target.closest(".node");
    tracedAtom = shape && event.pointerType !== "mouse" ? nodeOf(shape).atom : null;
    trace(shape);
  });
  onNode("click", cycle);
  onNode("contextmenu", (shape, event) => {
    event.preventDefault();
    suppose(nodeOf(shape).atom, () => false);
  });
  onNode("pointerover", trace);
  onNode("pointerout", () => trace(null));
  onNode("focusout", () => trace(null));
  onNode("focusin", (shape) => {
    for (const other of byId("graph").querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
    shape.tabIndex = 0;
    activeAtom = nodeOf(shape).atom;
    if (shape.matches(":focus-visible")) trace(shape);
  });
  onNode("keydown", (shape, event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Enter" || key === " ") cycle(shape);
    else if (KEY_VALUE.has(key)) suppose(nodeOf(shape).atom, () => KEY_VALUE.get(key));
    else if (key in STEP_OF_KEY) neighbour(shape, key)?.focus();
    else return;
    event.preventDefault();
  });
}
