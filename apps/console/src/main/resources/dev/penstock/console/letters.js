// The exception log: what failed and why, to replay or discard.

import { call } from "./api.js";
import { h } from "./dom.js";
import { counted, time } from "./format.js";
import { button, empty, heading, outcomes } from "./parts.js";
import { json } from "./stores.js";
import { pagedTable } from "./table.js";

export function lettersPage(_, signal) {
  const outcome = outcomes();
  const settle = (verb, done, selection) =>
    outcome.run(async () => {
      const { count } = await call("POST", `api/dead-letters/${verb}`, selection);
      return `${done} ${counted(count, "letter")}.`;
    }).then(letters.reload);
  const replay = (selection) => settle("replay", "Replayed", selection);
  const discard = (selection, what) =>
    confirm(`Discard ${what}? This cannot be undone.`) && settle("discard", "Discarded", selection);
  const forAll = h("div", { class: "tools", hidden: true },
    button("Replay all", () => replay({ all: true }), { class: "primary" }),
    button("Discard all", () => discard({ all: true }, "every dead letter")));
  const letters = pagedTable({
    path: "api/dead-letters",
    keyOf: (letter) => letter.id,
    columns: {
      Pipe: (letter) => [h("span", { class: "name" }, letter.pipe), h("small", {}, `${letter.pipeline}.${letter.set}`)],
      Cause: cause,
      Record: (letter) => [h("small", {}, `key ${letter.key}`), json(letter.payload)],
      Failed: (letter) => [time(letter.time), h("small", {}, counted(letter.attempts, "attempt"))],
      Actions: ({ id }) => h("div", { class: "tools" },
        button("Replay", () => replay({ ids: [id] })),
        button("Discard", () => discard({ ids: [id] }, "this letter"))),
    },
    whenEmpty: () => empty("No dead letters", "A record that a pipe gives up on waits here, with its cause, until you replay or discard it."),
    onPage: (page) => (forAll.hidden = page.items.length === 0),
    signal,
  });
  return h("section", {}, heading("Dead letters", forAll), outcome.element, letters.element);
}

function cause(letter) {
  const text = h("span", { class: "problem" }, letter.cause);
  return letter.trace ? h("details", {}, h("summary", {}, text), h("pre", { tabindex: 0 }, letter.trace)) : text;
}
