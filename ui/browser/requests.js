// Sends events to Python and keeps the document: in the address bar, in this tab's storage, and for undo.
const RESEND_MS = 2500; // a dropped connection can swallow a request, and sending one twice is harmless
const FOLLOW_MS = 120;
const ADDRESS_MS = 150; // browsers throttle pages that rewrite their address on every frame
const UNDO_STEPS = 200;

const documentOf = (fragment) => fragment.split("&")[0];

// Storage throws in some embeds, and when it is full.
function stored(storage, name, value) {
  try {
    return value === undefined ? (window[storage].getItem(name) ?? "") : window[storage].setItem(name, value);
  } catch {
    return "";
  }
}

export class Requests {
  // `view` gives the options that the browser owns, and the result it holds. `onReply` shows a reply.
  constructor(page, { view, onReply, onBusy, signal }) {
    Object.assign(this, { page, view, onReply, onBusy, events: [], past: [], future: [], waiting: [] });
    this.name = `reducer-playground:${page}`;
    this.path = location.pathname;
    this.fragment = stored("sessionStorage", this.name);
    // Numbers go on rising across reloads and page switches, so that no old reply is taken for a new one.
    this.number = Date.now();
    this.#takeToken();
    window.addEventListener("playground-line", () => this.#receive(), { signal });
    window.addEventListener("hashchange", () => this.#open(), { signal });
    signal.addEventListener("abort", () => [this.resend, this.follow, this.addressing].forEach(clearTimeout));
    const unanswered = JSON.parse(stored("sessionStorage", `${this.name}:unanswered`) || "[]");
    const sameWork = ["", documentOf(this.fragment)].includes(documentOf(location.hash.slice(1)));
    this.#open();
    // Edits that a reload or a page switch overtook.
    if (sameWork) unanswered.forEach((event) => this.send(event.do, event.origin));
  }

  #noteUnanswered() {
    const edits = this.events.filter((event) => !event.automatic);
    stored("sessionStorage", `${this.name}:unanswered`, JSON.stringify(edits));
  }

  #takeToken() {
    const url = new URL(location);
    if (!url.searchParams.has("token")) return;
    stored("sessionStorage", "reducer-playground:token", url.searchParams.get("token"));
    url.searchParams.delete("token");
    history.replaceState(history.state, "", url);
  }

  #open() {
    clearTimeout(this.addressing);
    if (location.pathname === this.path) this.send(["open", location.hash.slice(1)], "", { automatic: true });
  }

  // `automatic`: nobody asked for it. `follows`: it is slow work that the last reply left for later.
  send(action, origin = "", { follows = false, automatic = follows } = {}) {
    // Such work must not hold up a newer edit.
    this.events = [...this.events.filter((event) => !event.follows), { do: action, origin, follows, automatic }];
    this.number += 1;
    clearTimeout(this.follow);
    if (!follows) this.onBusy(true);
    this.#noteUnanswered();
    this.#transmit();
  }

  #transmit() {
    clearTimeout(this.resend);
    this.resend = setTimeout(() => this.#transmit(), RESEND_MS);
    const line = window.playgroundLine;
    this.unsent = line?.page !== this.page;
    if (this.unsent) return;
    line.send(JSON.stringify({
      number: this.number,
      sentAt: Date.now(),
      fragment: this.currentFragment,
      events: this.events,
      have: this.view().have,
      base: new URL(this.page === "playground" ? this.path.replace(/\/?$/, "/") : ".", location).href,
      token: stored("sessionStorage", "reducer-playground:token"),
      saved: stored("localStorage", this.name),
    }));
  }

  #receive() {
    const { reply } = window.playgroundLine;
    if (this.unsent) return this.#transmit();
    if (reply?.number !== this.number || !this.events.length) return;
    clearTimeout(this.resend);
    const events = this.events.splice(0);
    this.#noteUnanswered();
    this.#remember(reply.fragment ?? "", events);
    if (reply.forget) Object.assign(this, { past: [], future: [] });
    this.linkable = reply.linkable ?? true;
    if (reply.saved !== undefined) stored("localStorage", this.name, reply.saved);
    if (reply.go) return location.replace(reply.go);
    this.onBusy(false);
    this.onReply(reply, events);
    this.keep();
    if (reply.then) this.follow = setTimeout(() => this.send([reply.then], "", { follows: true }), FOLLOW_MS);
    this.waiting.shift()?.();
  }

  #remember(fragment, events) {
    const { origin, do: [action] } = events.at(-1);
    if (this.fragment && documentOf(fragment) !== documentOf(this.fragment) && action !== "restore") {
      // Typing on in one field is one step to undo.
      if (!origin || origin !== this.typedIn) this.past = [...this.past.slice(-UNDO_STEPS), this.fragment];
      this.future = [];
      this.typedIn = document.activeElement?.closest("[data-live]")?.id;
    }
    this.fragment = fragment;
  }

  travel(direction) {
    if (this.events.length) return this.waiting.push(() => this.travel(direction));
    const [from, to] = direction === "undo" ? [this.past, this.future] : [this.future, this.past];
    if (!from.length) return (this.waiting = []);
    to.push(this.fragment);
    this.typedIn = null;
    this.send(["restore", from.pop()]);
  }

  get currentFragment() {
    const { options } = this.view();
    if (!this.fragment || !options) return this.fragment;
    const theirs = this.fragment.split("&").filter((part) => !(part.split("=")[0] in options));
    const ours = Object.entries(options).filter(([, value]) => value).map((option) => option.join("="));
    return [...theirs, ...ours].join("&");
  }

  // `soon` is for stepping, which can happen on every frame.
  keep(soon) {
    clearTimeout(this.addressing);
    if (soon) return void (this.addressing = setTimeout(() => this.keep(), ADDRESS_MS));
    if (!this.fragment || location.pathname !== this.path) return;
    const fragment = this.currentFragment;
    if (!fragment.includes("&mode=embed")) stored("sessionStorage", this.name, fragment);
    history.replaceState(history.state, "", location.pathname + location.search + (this.linkable ? `#${fragment}` : ""));
  }
}
