// The panels beside the picture: what a material or a state changes, and substitutes.

import { byId, element, fill, listOf, onSubmit, percent, post, take } from "./page.js";

const OBJECT_FIELDS = ["thing", "material", "state"];
const JOB_FIELDS = ["missing", "purpose", "among"];
const HEADINGS = { UsedFor: "Used for", HasProperty: "Properties", BelongsAt: "Belongs at" };
const NOTABLE_MOVE = 0.05;

export const PANEL_FIELDS = [...OBJECT_FIELDS, ...JOB_FIELDS];

export function watchPanels(change) {
  const send = (names) => () => {
    const fields = Object.fromEntries(names.map((name) => [name, take(name)]));
    change(() => fields);
  };
  onSubmit("substitute", send(JOB_FIELDS));
  onSubmit("object", send(OBJECT_FIELDS));
  byId("object").addEventListener("change", send(OBJECT_FIELDS));
}

export function showPanels(state) {
  for (const name of PANEL_FIELDS) fill(name, state[name]);
}

// A panel's refusal stays in the panel, so that the rest of the page goes on working.
export function askPanels(state, network, { seeds, materials, states }) {
  offer("material", materials);
  offer("state", states);
  byId("thing").placeholder = byId("missing").placeholder = seeds[0].name;
  const into = async (id, asked) => byId(id).replaceChildren(...await asked.catch((error) => (
    [element("p", { className: "error", role: "alert" }, error.message)])));
  return Promise.all([
    into("effects", effects(state, network, seeds[0].name)),
    into("substitutes", substitutes(state, network)),
  ]);
}

function offer(id, names) {
  if (byId(id).length === 1) byId(id).append(...names.map((name) => new Option(name)));
}

async function effects({ thing, material, state }, network, firstSeed) {
  const traits = [material, state].filter(Boolean);
  if (!thing && !traits.length) return [];
  const rows = await post("explorer/effects", { network, name: thing || firstSeed, traits });
  const line = ({ name, before, after }) => {
    const move = Math.abs(after - before) < NOTABLE_MOVE ? "" : after > before ? "rose" : "fell";
    const figure = move ? `${percent(before)} → ${percent(after)}` : percent(after);
    return element("li", { className: move }, element("span", {}, name), element("span", {}, figure));
  };
  return Object.entries(HEADINGS).flatMap(([relation, heading]) => {
    const lines = rows.filter((row) => row.relation === relation).map(line);
    return lines.length ? [element("h3", {}, heading), element("ul", {}, ...lines)] : [];
  });
}

async function substitutes({ missing, purpose, among }, network) {
  if (!missing) return [];
  const found = await post("substitute", {
    network,
    missing,
    purpose: purpose || null,
    among: listOf(among).length ? listOf(among) : null,
    turned_down: true,
  });
  const item = (text, className = "") => element("li", { className }, text);
  const offers = found.substitutes.map(({ name, probability, reasons, confirm, place }) => (
    element("article", { className: "offer" },
      element("h3", {}, name, element("span", {}, percent(probability))),
      element("progress", { value: probability, ariaHidden: "true" }),
      element("ul", {},
        ...reasons.map((reason) => item(reason)),
        ...confirm.map((doubt) => item(`check first: ${doubt}`, "confirm")),
        ...(place ? [item(`look first: ${place}`)] : [])))));
  const rejections = found.turned_down.map(({ name, reasons }) => (
    element("article", { className: "rejection" },
      element("h3", {}, name, element("span", {}, "turned down")),
      element("ul", {}, ...reasons.map((reason) => item(reason))))));
  return [...(offers.length ? offers : [element("p", {}, "Nothing suitable is at hand.")]), ...rejections];
}
