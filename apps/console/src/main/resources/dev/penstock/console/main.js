// Shows the page that the address names, and watches whether the node is there.

import { get, repeat, token } from "./api.js";
import { h, replace, route } from "./dom.js";
import { feedsPage } from "./feeds.js";
import { refreshTimes } from "./format.js";
import { lettersPage } from "./letters.js";
import { newsPage } from "./news.js";
import { sideLink } from "./parts.js";
import { pipesPage } from "./pipes.js";
import { storesPage } from "./stores.js";
import { storiesPage } from "./stories.js";

// A page is a function of the rest of its address, and of a signal that aborts when it is left.
const PAGES = [
  { path: "news", title: "News", build: newsPage, app: "news" },
  { path: "stories", title: "Stories", build: storiesPage, app: "news" },
  { path: "feeds", title: "Feeds", build: feedsPage, app: "news" },
  { path: "pipes", title: "Pipes", build: pipesPage },
  { path: "stores", title: "Stores", build: storesPage },
  { path: "dead-letters", title: "Dead letters", build: lettersPage },
];

const element = (id) => document.getElementById(id);
const forever = new AbortController().signal;
let hosted;
let visit;

function address() {
  try {
    return location.hash.slice(2).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

function showPage() {
  const [path, ...rest] = address();
  const pages = PAGES.filter((page) => !page.app || !hosted || hosted.includes(page.app));
  const current = pages.find((page) => page.path === path) ?? pages[0];
  visit?.abort();
  visit = new AbortController();
  document.title = `${current.title} · Penstock`;
  replace(element("pages"), pages.map((page) => sideLink(route(page.path), page === current, page.title)));
  replace(element("page"), current.build(rest, visit.signal));
}

async function watchNode() {
  let trouble;
  try {
    const node = await get("api/node");
    element("node").textContent = `${node.namespace} · ${node.version}`;
    trouble = !node.ready && "The node is starting. This page fills in when it is ready.";
    const changed = String(hosted) !== String(node.apps);
    hosted = node.apps;
    if (changed) {
      showPage();
    }
  } catch (error) {
    trouble = !error.needsToken && (error.status === 0
      ? ["Disconnected. Check that ", h("code", {}, "penstock run"), " is still running; this page reconnects by itself."]
      : error.message);
  }
  const outage = element("outage");
  if (outage.textContent !== h("p", {}, trouble).textContent) {
    replace(outage, trouble).hidden = !trouble;
  }
  if (!visit) {
    showPage();
  }
}

addEventListener("hashchange", () => {
  showPage();
  scrollTo(0, 0);
  element("page").focus({ preventScroll: true });
});
element("skip").addEventListener("click", () => element("page").focus());
element("sign-out").hidden = !token.get();
element("sign-out").addEventListener("click", () => {
  token.clear();
  location.reload();
});
repeat(forever, 2_000, watchNode);
repeat(forever, 1_000, refreshTimes);
