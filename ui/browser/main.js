// Puts a page together: shows the HTML that Python renders and wires gestures to it.
import { Controls } from "./controls.js";
import { enableDragging } from "./dragging.js";
import { Requests } from "./requests.js";
import { Idiomorph } from "./vendor/morph.js";
import { Viewer } from "./viewer.js";

const FRAME = `<div class="page"></div><dialog aria-labelledby="dialog-title"></dialog>
  <div class="notice" role="alert" hidden><span></span><button class="icon" aria-label="Dismiss">×</button></div>`;
const mounted = new WeakMap();

export default function ({ data: page, parentElement }) {
  if (!mounted.has(parentElement)) {
    const life = new AbortController();
    const root = Object.assign(document.createElement("div"), { className: `rp ${page}`, innerHTML: FRAME });
    parentElement.append(root);
    new App(root, page, life.signal);
    mounted.set(parentElement, () => (life.abort(), root.remove(), mounted.delete(parentElement)));
  }
  return mounted.get(parentElement);
}

class App {
  constructor(root, page, signal) {
    const [content, dialog, notice] = root.children;
    Object.assign(this, { root, content, dialog, notice, mode: "" });
    const send = (...event) => this.requests.send(...event);
    this.viewer = new Viewer(root, { onSelect: () => this.requests.keep(true), signal });
    this.controls = new Controls(root, { send, notify: (text) => this.notify(text), signal });
    enableDragging(root, send, signal);
    root.addEventListener("click", (event) => this.click(event), { signal });
    document.addEventListener("keydown", (event) => this.key(event), { signal });
    this.requests = new Requests(page, {
      view: () => ({
        have: this.viewer.result?.key ?? "",
        options: this.shown && { mode: this.mode, ...this.viewer.selection },
      }),
      onReply: (reply, events) => this.show(reply, events),
      onBusy: (busy) => root.setAttribute("aria-busy", busy),
      signal,
    });
  }

  show(reply, events) {
    const isFollowUp = events.every((event) => event.follows);
    if (reply.html) {
      this.morph(reply.html);
      this.shown = true;
      if (reply.select?.mode !== undefined) this.setMode(reply.select.mode);
      this.viewer.refresh(reply.stale ?? false);
      const result = reply.result ?? (reply.select && this.viewer.result);
      if (result) this.viewer.show(result, reply.select);
      document.getElementById(this.root.querySelector("[data-picked]")?.dataset.picked)?.classList.add("picked");
    }
    for (const [name, steps] of Object.entries({ undo: this.requests.past, redo: this.requests.future })) {
      this.root.querySelector(`[data-history="${name}"]`)?.toggleAttribute("disabled", !steps.length);
    }
    if (reply.notice || !isFollowUp) this.notify(reply.notice);
    if (reply.dialog) this.openDialog(reply.dialog);
    if (reply.download) download(reply.download);
    if (reply.focus) focus(this.root.querySelector(reply.focus));
  }

  morph(html) {
    Idiomorph.morph(this.content, html, {
      morphStyle: "innerHTML",
      callbacks: {
        // What is kept belongs to the browser, or is waiting for work that follows this reply.
        beforeNodeMorphed: (old, next) => {
          // A section opens when Python starts asking for that; otherwise it stays as the user left it.
          if (next.localName === "details") {
            if (next.open && old.askedOpen === false) old.open = true;
            old.askedOpen = next.open;
          }
          if (!next.hasAttribute?.("data-keep") || old.id !== next.id) return true;
          old.inert = next.hasAttribute("inert");
          return false;
        },
        beforeAttributeUpdated: (name, element) =>
          name !== "open" && !(name === "style" && element.matches(".stage")) && !(name === "value" && element === this.controls.typing),
      },
    });
    this.content.querySelectorAll("details").forEach((details) => (details.askedOpen ??= details.open));
  }

  notify(text = "") {
    // Text between backticks is a name.
    const parts = text.split("`").map((part, at) => Object.assign(document.createElement(at % 2 ? "code" : "span"), { textContent: part }));
    this.notice.firstElementChild.replaceChildren(...parts);
    this.notice.hidden = !text;
    (this.dialog.open ? this.dialog : this.root).append(this.notice);
  }

  openDialog(html) {
    this.dialog.innerHTML = html;
    if (!this.dialog.open) this.dialog.showModal();
    this.dialog.querySelector("[autofocus]")?.focus();
    this.dialog.querySelector(".hll")?.scrollIntoView({ block: "center" });
  }

  setMode(mode) {
    this.mode = mode;
    this.root.classList.toggle("presenting", mode === "present");
    this.root.classList.toggle("embedded", mode === "embed");
  }

  togglePresenting() {
    if (this.mode === "embed" || !this.root.querySelector("[data-present]")) return;
    this.setMode(this.mode ? "" : "present");
    if (this.mode) this.viewer.restart();
    this.root.querySelector("#rows")?.focus();
    this.requests.keep();
  }

  click({ target }) {
    const link = target.closest("[data-full-link]");
    if (link) link.href = `${location.pathname}#${this.requests.currentFragment.replace("&mode=embed", "")}`;
    if (target === this.dialog || target.closest("[data-close]")) this.dialog.close();
    if (target.closest(".notice button")) this.notify();
    if (target.closest("[data-present]")) this.togglePresenting();
    if (target.closest("[data-history]")) this.travel(target.dataset.history);
  }

  travel(direction) {
    this.controls.stopTyping();
    this.requests.travel(direction);
  }

  key(event) {
    const key = event.key?.toLowerCase();
    const command = event.ctrlKey || event.metaKey;
    const press = (selector) => this.root.querySelector(selector)?.click();
    if (command && key === "enter") return (event.preventDefault(), press("[data-run]"));
    if (this.dialog.open || event.altKey || event.target.closest?.("code-editor")) return;
    if (command && (key === "z" || key === "y") && !this.controls.typing) {
      event.preventDefault();
      return this.travel(key === "y" || event.shiftKey ? "redo" : "undo");
    }
    if (command || event.target.closest?.("input, textarea, select")) return;
    if (key === "p" || (key === "escape" && this.mode === "present")) this.togglePresenting();
    if (key === "q" && this.mode === "present") press("[data-qr]");
    if ((key === "delete" || key === "backspace") && !this.mode) press("[data-delete]");
  }
}

function focus(element) {
  if (element?.matches(".card")) return element.scrollIntoView({ block: "nearest" });
  element?.focus();
  element?.select?.();
}

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
