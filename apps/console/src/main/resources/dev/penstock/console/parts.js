// Pieces that several pages share.

import { token } from "./api.js";
import { h, replace } from "./dom.js";

export const badge = (text, tone = "plain") => h("span", { class: `badge ${tone}` }, text);

export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, text);

export const heading = (title, ...tools) =>
  h("div", { class: "heading" }, h("h1", { dir: "auto" }, title), h("div", { class: "tools" }, tools));

/** Says why there is nothing to see, and what to do. */
export const empty = (title, ...advice) =>
  h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, advice));

/** A text field that reports its value when typing pauses. */
export function searchField(label, onchange) {
  let timer;
  const oninput = (event) => {
    clearTimeout(timer);
    timer = setTimeout(() => event.target.isConnected && onchange(event.target.value.trim()), 250);
  };
  return h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
}

/** A column of links that becomes a row on a phone. */
export const sideLink = (href, current, ...children) =>
  h("a", { href, "aria-current": current && "page" }, children);

/** A place for the outcome of what the user has just done. */
export function outcomes() {
  const element = h("div", { class: "outcome", role: "status" });
  const show = (tone, content) => replace(element, h("div", { class: `note ${tone}` }, content));
  return {
    element,
    /** Runs an action, and shows what it returns or why it failed. */
    async run(action) {
      show("plain", "Working…");
      try {
        show("good", await action());
      } catch (error) {
        show("bad", error.message);
      }
      element.scrollIntoView({ block: "nearest" });
    },
  };
}

/** Shows why a page could not be loaded. A form that is being filled in is left alone. */
export function showFailure(place, error) {
  if (!error.needsToken) {
    replace(place, h("div", { class: "note bad" }, error.message, " Trying again…"));
  } else if (!place.querySelector("form")) {
    replace(place, signIn(error));
  }
}

function signIn(error) {
  const field = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    placeholder: "Token",
    "aria-label": "Token",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    token.set(field.value.trim());
    location.reload();
  };
  return h("div", { class: "empty" },
    h("h2", {}, "Sign in"),
    token.get()
      ? h("p", {}, "That token was not accepted. ", error.message)
      : h("p", {}, "Enter the node’s ", h("code", {}, "--admin-token"), ". It is kept until this tab closes."),
    h("form", { class: "tools", onsubmit }, field, h("button", { class: "primary" }, "Sign in")));
}
