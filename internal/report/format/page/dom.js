// Elements. The scripts of this folder are joined into one, and this comes first.
"use strict";

const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

// visible spells out the characters that reorder text or cannot be seen.
function visible(text) {
  return text.replace(/(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (c) => {
    const hex = c.codePointAt(0).toString(16);
    return hex.length > 4 ? "\\U" + hex.padStart(8, "0") : c < "\x80" ? "\\x" + hex.padStart(2, "0") : "\\u" + hex.padStart(4, "0");
  });
}

// fill replaces an element's children. All of the report's text comes through
// here, and becomes text nodes. Empty and false children are left out.
function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child) parent.append(child instanceof Node ? child : visible(String(child)));
  }
  return parent;
}

// el makes an element from "tag.class.class", properties and children.
function el(spec, properties, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, children);
}

// folded makes its content when it is first opened.
function folded(label, content) {
  const details = el("details", {}, el("summary", {}, label));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

// paged shows one page of a list at a time. position.page is kept up to date, so
// that the caller can come back to it. The element's turn(step) reports whether it moved.
function paged(items, size, render, position = { page: 0 }) {
  const last = Math.max(0, Math.ceil(items.length / size) - 1);
  const body = el("div");
  const label = el("span");
  const button = (text, step) =>
    el("button", {
      type: "button",
      onclick() {
        if (box.turn(step)) enter(body);
      },
    }, text);
  const [back, forward] = [button("Previous", -1), button("Next", 1)];
  const box = el("div.paged", {}, body, last > 0 && el("div.pager", {}, back, label, forward));
  const show = (page) => {
    position.page = Math.min(page, last);
    const first = position.page * size;
    const shown = items.slice(first, first + size);
    fill(body, render(shown, first));
    fill(label, `${number(first + 1)}–${number(first + shown.length)} of ${number(items.length)}`);
    back.disabled = position.page === 0;
    forward.disabled = position.page === last;
  };
  box.turn = (step) => {
    const page = position.page + step;
    if (page < 0 || page > last) return false;
    show(page);
    return true;
  };
  show(position.page);
  return box;
}

// enter moves the focus and the eye to the start of an element.
function enter(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  if (element.getBoundingClientRect().top < 0 || element.getBoundingClientRect().top > innerHeight - 80) element.scrollIntoView();
}

// expander is a button that puts content after anchor(), and takes it away again.
function expander(spec, label, anchor, content) {
  let open = null;
  const button = el(spec, { type: "button", ariaExpanded: "false" }, label);
  button.onclick = () => {
    open?.remove();
    open = open ? null : content();
    if (open) anchor().after(open);
    button.ariaExpanded = String(open !== null);
  };
  return button;
}

