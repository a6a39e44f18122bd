// Every pipeline with its live rates and backlog, and the nodes that run its sets.

import { get, repeat } from "./api.js";
import { diagram } from "./diagram.js";
import { h, replace } from "./dom.js";
import { time } from "./format.js";
import { badge, empty, heading, showFailure } from "./parts.js";
import { table } from "./table.js";

export function pipesPage(_, signal) {
  const state = h("div", {});
  const drawings = h("div", {});
  const canvases = new Map();
  const instances = table({
    Set: (row) => h("span", { class: "name" }, row.set),
    Node: (row) => [row.id, h("small", {}, row.address)],
    State: (row) => badge(row.state, row.state === "running" ? "good" : "warn"),
    Partitions: (row) => row.partitions.join(", ") || "–",
    Standby: (row) => row.standbyPartitions.join(", ") || "–",
    Backlog: (row) => row.backlog.toLocaleString("en"),
    Heartbeat: (row) => time(row.seen),
  }, (row) => `${row.set} ${row.id}`);
  const where = h("div", { hidden: true }, h("h2", { class: "part" }, "Where the sets run"), instances.element);

  function canvasOf(name) {
    if (!canvases.has(name)) {
      canvases.set(name, h("div", { class: "diagram", tabindex: 0, role: "region", "aria-label": name }));
      drawings.append(h("h2", { class: "part" }, name), canvases.get(name));
    }
    return canvases.get(name);
  }

  repeat(signal, 2_000, async () => {
    try {
      const [pipelines, sets] = await Promise.all([get("api/pipelines"), get("api/sets")]);
      for (const pipeline of pipelines.items.toReversed()) {
        const loadOf = ({ name }) => load(sets.items.find((s) => s.pipeline === pipeline.name && s.name === name));
        replace(canvasOf(pipeline.name), diagram(pipeline, loadOf));
      }
      const rows = sets.items.flatMap((set) =>
        set.instances.map((instance) => ({ ...instance, set: `${set.pipeline}.${set.name}` })));
      instances.show(rows);
      where.hidden = rows.length === 0;
      replace(state, pipelines.items.length === 0 &&
        empty("No pipelines", "Start the node with ", h("code", {}, "--apps"), " or ", h("code", {}, "--app-jar"), " to host some."));
    } catch (error) {
      showFailure(state, error);
    }
  });
  return h("section", {},
    heading("Pipes"),
    h("p", { class: "hint" }, "Each frame is a set of pipes that scale together. Dashed lines are exchanges, which go through Kafka. Rates are records a second, over all nodes."),
    state, drawings, where);
}

/** Adds up a set's instances. */
function load(set) {
  const pipes = new Map();
  for (const { name, rate, pending } of set?.instances.flatMap((instance) => instance.pipes) ?? []) {
    const sum = pipes.get(name) ?? { rate: 0, pending: 0 };
    pipes.set(name, { rate: sum.rate + rate, pending: sum.pending + pending });
  }
  return { pipes, backlog: set?.backlog ?? 0, instances: set?.instances.length ?? 0 };
}
