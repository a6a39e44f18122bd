// Live items: all of them, one topic's or one feed's.

import { get, repeat } from "./api.js";
import { h, outward, route, rowsOf } from "./dom.js";
import { compact, time } from "./format.js";
import { liveList } from "./live.js";
import { badge, empty, heading, searchField, sideLink } from "./parts.js";

const FIELDS = "id,title,link,summary,published,firstSeen,feed,topic,revision";
const TOPIC_PREFIX = "news.";

export function newsPage([kind, name], signal) {
  const channel = { topic: TOPIC_PREFIX + name, feed: `feed.${name}` }[kind] ?? "news_all";
  const title = h("span", {}, { topic: name, feed: "Feed" }[kind] ?? "All news");
  const render = (item) => {
    if (kind === "feed") {
      title.textContent = feedName(item.feed);
    }
    return entry(item);
  };
  const live = liveList({ channel, fields: FIELDS, render, whenEmpty, signal });
  return h("div", { class: "split" },
    topics(channel, signal),
    h("section", {},
      heading(title, searchField("Filter by keyword", live.search), live.controls),
      h("p", { class: "hint" }, "Also in a terminal: ", h("code", {}, `penstock tail ${channel}`)),
      live.element));
}

export const feedName = (feed) => feed.title ?? feed.url ?? feed.id;

export const feedLink = (feed) =>
  h("a", { class: "source", href: route("news", "feed", feed.id), dir: "auto" }, feedName(feed));

export const topicLink = (topic) =>
  h("a", { class: "badge topic", href: route("news", "topic", topic) }, topic);

function entry(item) {
  return h("li", {},
    h("div", { class: "meta" },
      feedLink(item.feed),
      topicLink(item.topic),
      time(item.published ?? item.firstSeen),
      item.revision > 1 && badge("edited")),
    h("h2", { dir: "auto" }, outward(item.link, item.title ?? "Untitled")),
    item.summary && item.summary !== item.title && h("p", { dir: "auto" }, item.summary));
}

function whenEmpty(keyword) {
  return keyword
    ? empty("No recent item matches", "One that does will appear here as it arrives.")
    : empty("No news yet", "Items appear here as feeds post them. ",
        h("a", { href: route("feeds") }, "Add a feed, or see how yours are doing"), ".");
}

function topics(current, signal) {
  const links = h("nav", { class: "side", "aria-label": "Topics" });
  const show = rowsOf(links, (channel) => channel.name, ({ name, seq }) => {
    const topic = name.startsWith(TOPIC_PREFIX) && name.slice(TOPIC_PREFIX.length);
    return sideLink(topic ? route("news", "topic", topic) : route("news"), name === current,
      h("span", {}, topic || "All news"),
      seq > 0 && h("small", { title: "Messages so far" }, compact(seq)));
  });
  show([{ name: "news_all" }]);
  repeat(signal, 3_000, async () => {
    // The list of items says what is wrong when the node does not answer.
    const page = await get("api/channels", { pattern: `${TOPIC_PREFIX}*`, limit: 200 }).catch(() => null);
    if (page) {
      show([{ name: "news_all" }, ...page.items]);
    }
  });
  return links;
}
