// A table over one of the API's paged lists, which keeps itself up to date.

import { get, repeat } from "./api.js";
import { h, replace, rowsOf } from "./dom.js";
import { button, showFailure } from "./parts.js";

const PAGE_ROWS = 50;
const REFRESH_MS = 3_000;

/** Returns a table and a function that fills it. `columns` maps a heading to a cell's content. */
export function table(columns, keyOf) {
  const headings = Object.keys(columns);
  const body = h("tbody", {});
  const row = (value) =>
    h("tr", {}, headings.map((name) => h("td", { "data-label": name }, columns[name](value))));
  const head = h("thead", {}, h("tr", {}, headings.map((name) => h("th", { scope: "col" }, name))));
  return { element: h("table", {}, head, body), show: rowsOf(body, keyOf, row) };
}

/** `whenEmpty` is given the filter in force, and returns what stands in for a table with no rows. */
export function pagedTable({ path, columns, keyOf, whenEmpty, onPage, signal }) {
  const rows = table(columns, keyOf);
  const state = h("div", {});
  const previous = button("Previous", () => turn(cursors.slice(0, -1)));
  const following = button("Next", () => turn([...cursors, next]));
  const pager = h("div", { class: "tools pager", hidden: true }, previous, following);
  let filter = {};
  let cursors = [];
  let next;
  let latest = 0;

  function turn(to) {
    cursors = to;
    return load();
  }

  async function load() {
    const mine = ++latest;
    try {
      const page = await get(path, { ...filter, limit: PAGE_ROWS, after: cursors.at(-1) });
      if (mine === latest) {
        show(page);
      }
    } catch (error) {
      showFailure(state, error);
    }
  }

  function show(page) {
    next = page.next;
    rows.show(page.items);
    rows.element.hidden = page.items.length === 0;
    previous.disabled = cursors.length === 0;
    following.disabled = !next;
    pager.hidden = previous.disabled && following.disabled;
    replace(state,
      page.stale && h("div", { class: "note warn" }, "Part of this comes from a standby copy, and may lag."),
      page.items.length === 0 && whenEmpty(filter));
    onPage?.(page);
  }

  rows.element.hidden = true;
  repeat(signal, REFRESH_MS, load);
  return {
    element: h("div", {}, state, rows.element, pager),
    reload: load,
    filter(change) {
      filter = { ...filter, ...change };
      return turn([]);
    },
  };
}
