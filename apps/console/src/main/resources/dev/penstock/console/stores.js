// Browses the state that pipes keep, whichever node holds it.

import { get, repeat } from "./api.js";
import { h, replace, route } from "./dom.js";
import { empty, heading, searchField, showFailure, sideLink } from "./parts.js";
import { pagedTable } from "./table.js";

const PREVIEW_CHARS = 160;

export function storesPage([wanted], signal) {
  const page = h("div", {}, heading("Stores"));
  const state = page.appendChild(h("div", {}));
  let loaded = false;
  repeat(signal, 3_000, async () => {
    try {
      if (!loaded) {
        const all = await get("api/stores", { limit: 1_000 });
        const items = all.items.filter((store) => store.kind !== "dead-letters");
        loaded = true;
        if (items.length === 0) {
          replace(state, empty("No stores", "A store appears here when a pipeline keeps state."));
        } else {
          replace(page, browser(items, wanted, signal));
          page.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
        }
      }
    } catch (error) {
      showFailure(state, error);
    }
  });
  return page;
}

/** Shows JSON on one line, which opens to the whole value. */
export function json(value) {
  const line = JSON.stringify(value ?? null);
  return line.length <= PREVIEW_CHARS
    ? h("code", { class: "value" }, line)
    : h("details", {},
        h("summary", {}, h("code", { class: "value" }, `${line.slice(0, PREVIEW_CHARS)}…`)),
        h("pre", { tabindex: 0 }, JSON.stringify(value, null, 2)));
}

function browser(stores, wanted, signal) {
  // A node lists a pipeline after those that it builds on, so the last matters most.
  const pipelines = [...new Set(stores.map((store) => store.pipeline))].reverse();
  const storesOf = (pipeline) => stores.filter((store) => store.pipeline === pipeline);
  const current = stores.find((store) => store.name === wanted) ?? storesOf(pipelines[0])[0];
  const link = (store) =>
    sideLink(route("stores", store.name), store === current,
      h("span", { title: store.name }, store.name.slice(store.pipeline.length + 1)));
  const entries = pagedTable({
    path: `api/stores/${encodeURIComponent(current.name)}`,
    keyOf: (entry) => JSON.stringify([entry.partition, entry.key, entry.mapKey]),
    columns: {
      Key: (entry) => [h("code", { class: "value key" }, entry.key), entry.mapKey != null && h("small", {}, entry.mapKey)],
      Value: (entry) => json(entry.value),
      Partition: (entry) => String(entry.partition),
    },
    whenEmpty: ({ prefix }) => prefix
      ? empty("No key starts with that", "Shorten the prefix to see more.")
      : empty("This store is empty", "Entries appear here as its pipe writes them."),
    signal,
  });
  return h("div", { class: "split" },
    h("nav", { class: "side", "aria-label": "Stores" },
      pipelines.map((pipeline) => [h("h2", {}, pipeline), storesOf(pipeline).map(link)])),
    h("section", {},
      heading(current.name, searchField("Key starts with", (prefix) => entries.filter({ prefix }))),
      h("p", { class: "hint" }, `Kept by the set ${current.set} of ${current.pipeline}. Secrets are hidden.`),
      entries.element));
}
