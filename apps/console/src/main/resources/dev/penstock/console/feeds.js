// The feeds: their health, and adding, importing, pausing and removing them.

import { call, request } from "./api.js";
import { h, route } from "./dom.js";
import { counted, time } from "./format.js";
import { feedName, topicLink } from "./news.js";
import { badge, button, empty, heading, outcomes, searchField } from "./parts.js";
import { pagedTable } from "./table.js";

const TONES = { ok: "good", failing: "bad", gone: "bad", overdue: "warn" };
const VIEWS = { "All feeds": "", "Needing attention": "failing,overdue,gone", Healthy: "ok", Paused: "paused" };
const ENTRIES_SHOWN = 20;

export function feedsPage(_, signal) {
  const outcome = outcomes();
  const act = (action) => outcome.run(action).then(feeds.reload);
  const feeds = pagedTable({
    path: "api/feeds",
    keyOf: (feed) => feed.id,
    columns: {
      Feed: identity,
      Status: (feed) => badge(feed.status, TONES[feed.status]),
      Topic: (feed) => (feed.topic ? topicLink(feed.topic) : h("small", {}, "by item")),
      "Last poll": (feed) => time(feed.lastPoll),
      "Next poll": (feed) => time(feed.nextPoll),
      Actions: (feed) => actions(feed, act),
    },
    whenEmpty,
    signal,
  });
  const view = h("select", { "aria-label": "Status", onchange: () => feeds.filter({ status: view.value }) },
    Object.entries(VIEWS).map(([name, value]) => h("option", { value }, name)));
  return h("section", {},
    heading("Feeds", searchField("Find a feed", (q) => feeds.filter({ q })), view),
    h("div", { class: "panel" }, addForm(act), listTools(act)),
    outcome.element,
    feeds.element);
}

function identity(feed) {
  const trouble = feed.problem ?? (feed.duplicateOf ? `A duplicate of feed ${feed.duplicateOf}` : feed.warning);
  return [
    h("a", { class: "name", href: route("news", "feed", feed.id), dir: "auto" }, feedName(feed)),
    feed.title && h("small", {}, feed.url),
    trouble && h("small", { class: feed.problem ? "problem" : "warning" }, trouble),
  ];
}

function actions(feed, act) {
  const path = `api/feeds/${feed.id}`;
  const name = feedName(feed);
  const action = (label, done, ...args) =>
    button(label, () => {
      if (args[0] !== "DELETE" || confirm(`Remove ${name}? It will no longer be polled.`)) {
        act(() => call(...args).then(() => `${done} ${name}.`));
      }
    }, { "aria-label": `${label}: ${name}` });
  return h("div", { class: "tools" },
    feed.paused
      ? action("Resume", "Resumed", "PATCH", path, { paused: false })
      : action("Pause", "Paused", "PATCH", path, { paused: true }),
    !feed.paused && action("Poll now", "Polling", "POST", `${path}/refresh`),
    action("Remove", "Removed", "DELETE", path));
}

function addForm(act) {
  const field = (name, label, more) =>
    h("input", { name, placeholder: label, "aria-label": label, autocapitalize: "none", ...more });
  const url = field("url", "Address of a feed or a site", { required: true, inputmode: "url" });
  const topic = field("topic", "Topic (optional)");
  const add = async () => {
    const typed = url.value.trim();
    const feed = await call("POST", "api/feeds", {
      url: typed.includes("://") ? typed : `https://${typed}`,
      topic: topic.value.trim() || undefined,
    });
    form.reset();
    if (feed.created) {
      return `Added ${feed.url}.`;
    }
    return feed.changes.length === 0 ? `Already had ${feed.url}; nothing changed.` : changed(feed);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    act(add);
  };
  const form = h("form", { class: "tools", onsubmit }, url, topic, h("button", { class: "primary" }, "Add feed"));
  return form;
}

function changed({ url, changes }) {
  const each = changes.map(({ field, from, to }) => `${field} from ${from ?? "none"} to ${to ?? "none"}`);
  return `Changed ${url}: ${each.join("; ")}.`;
}

function listTools(act) {
  const onchange = () => act(() => importList(picker.files[0])).then(() => (picker.value = ""));
  const picker = h("input", { type: "file", hidden: true, onchange });
  return h("div", { class: "tools" },
    picker,
    button("Import OPML…", () => picker.click()),
    button("Export", () => act(exportList)));
}

async function importList(file) {
  const summary = await call("POST", "api/opml", file);
  const { feeds, skipped, warnings, changes } = summary;
  const line = (entry) => `Line ${entry.line}: ${entry.problem}`;
  const list = (title, entries, text) =>
    entries.length > 0 && [title, h("ul", {}, entries.slice(0, ENTRIES_SHOWN).map((entry) => h("li", {}, text(entry))))];
  return [
    `Imported ${counted(feeds, "feed")} from ${file.name}.`,
    list(` Skipped ${counted(skipped.length, "entry", "entries")}:`, skipped, line),
    list(" Some repeats disagree:", warnings, line),
    list(` Changed ${counted(summary.changed, "feed")}:`, changes, changed),
  ];
}

async function exportList() {
  const href = URL.createObjectURL(await (await request("GET", "api/opml")).blob());
  h("a", { href, download: "penstock.opml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return "Saved penstock.opml.";
}

function whenEmpty({ q, status }) {
  return q || status
    ? empty("No feed matches", "Change the filter to see the others.")
    : empty("No feeds yet", "Add the address of a feed or a site above, or import the OPML file that your reader exports.");
}
