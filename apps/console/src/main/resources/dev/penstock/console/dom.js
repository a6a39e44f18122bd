// Builds elements. A string always becomes a text node, so nothing from a feed can be markup.

const FOCUSABLE = "a[href], button, summary";

/** Makes an HTML element. Attributes named on* are listeners; null and false leave things out. */
export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  return replace(element, children);
}

export function replace(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return element;
}

/** Returns the address of a page of the console. */
export function route(...parts) {
  return "#/" + parts.map(encodeURIComponent).join("/");
}

/** Links text to another site, if the address is a web address. */
export function outward(url, text) {
  return /^https?:\/\//i.test(url ?? "")
    ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text)
    : text;
}

/**
 * Returns a function that makes the container's children show a list of values. A row whose value
 * has not changed is left alone, and one that has keeps the keyboard's focus.
 */
export function rowsOf(container, keyOf, render) {
  let rows = new Map();
  return (values) => {
    const next = new Map();
    let refocus;
    for (const value of values) {
      const json = JSON.stringify(value);
      const old = rows.get(keyOf(value));
      const row = old?.json === json ? old : { json, element: render(value) };
      if (old && row !== old) {
        refocus ??= counterpartOfFocus(old.element, row.element);
        if (old.element.querySelector("details[open]")) {
          row.element.querySelector("details")?.setAttribute("open", "");
        }
      }
      next.set(keyOf(value), row);
    }
    rows.forEach((row, key) => next.get(key) !== row && row.element.remove());
    let place = container.firstElementChild;
    for (const { element } of next.values()) {
      if (element === place) {
        place = place.nextElementSibling;
      } else {
        refocus ??= counterpartOfFocus(element, element);
        container.insertBefore(element, place);
      }
    }
    rows = next;
    refocus?.focus({ preventScroll: true });
  };
}

function counterpartOfFocus(before, after) {
  const index = [...before.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  return after.querySelectorAll(FOCUSABLE)[index];
}
