// Steps through a result that Python prepared. Nothing here talks to the server.
const WINDOW = 24; // rows in the table at once, so that a step of a long run still takes one frame
const UNFOLDED = 24; // subgraphs start open in a run with at most this many rows
const PLAY_MS = 1100;

export class Viewer {
  constructor(root, { onSelect = () => {}, signal }) {
    Object.assign(this, { root, onSelect, rows: [], visible: [], folded: new Map(), filter: null });
    root.addEventListener("click", (event) => this.#click(event), { signal });
    root.addEventListener("input", ({ target }) => target.id === "slider" && this.#goTo(+target.value), { signal });
    root.addEventListener("pointerover", (event) => this.#point(event), { signal });
    document.addEventListener("keydown", (event) => this.#key(event), { signal });
    signal?.addEventListener("abort", () => this.#play(false));
  }

  #part(selector) {
    return this.root.querySelector(selector);
  }

  // `wanted` is a step and key from a link or a finding. Otherwise a step that was chosen stays selected.
  show(result, wanted) {
    const has = (address) => result.rows.some((row) => row.address === address);
    const stays = this.chosen && !wanted && !(result.failed && result.failed !== this.result?.failed);
    const address = [wanted?.step, stays && this.address, result.first].find(has);
    this.chosen = address !== result.first || address === result.failed || has(wanted?.step);
    if (wanted) this.key = result.keys[wanted.key];
    if (!result.keys.includes(this.filter)) this.filter = null;
    Object.assign(this, { result, rows: result.rows, address });
    this.#list(true);
  }

  // After the page around the viewer has changed.
  refresh(stale) {
    this.stale = stale;
    this.root.classList.toggle("stale", stale);
    if (!this.#part(".marked")) this.root.classList.remove("past-verdict");
    if (this.result && this.#part("#rows") !== this.table) this.#list(true);
    else this.#mark();
  }

  restart() {
    this.root.classList.remove("past-verdict");
    this.#goTo(0);
  }

  get selection() {
    const column = this.result?.keys.indexOf(this.key) ?? -1;
    return { step: this.address ?? "", key: column < 0 ? "" : String(column) };
  }

  #list(reveal) {
    const holders = (address) => [...address.matchAll(/\.\d+(?=(\.\d+\.\d+)+$)/g)].map((m) => address.slice(0, m.index + m[0].length));
    if (reveal && this.address) holders(this.address).forEach((holder) => this.folded.set(holder, false));
    const column = this.result.keys.indexOf(this.filter);
    this.visible = this.rows.filter(
      (row) => !holders(row.address).some((holder) => this.#isFolded(holder)) && (column < 0 || row.changed.includes(column)),
    );
    this.table = this.#part("#rows");
    if (!this.table) return;
    this.#part("#rows thead").innerHTML = this.rows.length ? this.result.head : "";
    this.#part(`[data-filter="${column}"]`)?.setAttribute("aria-pressed", "true");
    this.start = null;
    const index = this.visible.findIndex((row) => row.address === this.address);
    this.#select(index < 0 ? this.visible.length - 1 : index);
  }

  #isFolded(address) {
    return this.folded.get(address) ?? this.rows.length > UNFOLDED;
  }

  #fill(start) {
    const runOf = (row) => (row ? parseInt(row.address) : -1);
    const sections = Object.entries(this.result.sections);
    const between = (after, upTo) => sections.filter(([run]) => run > after && run <= upTo).map(([, html]) => html).join("");
    const pager = (index, text) => `<tr class="pager"><td colspan="999"><button data-go="${index}">${text}</button></td></tr>`;
    const rows = this.visible.slice(start, start + WINDOW);
    const later = this.visible.length - start - rows.length;
    let run = start ? runOf(rows[0]) - 1 : -1;
    let html = start ? pager(start - 1, `${start.toLocaleString("en")} earlier steps`) : "";
    for (const row of rows) {
      html += (runOf(row) > run ? between(run, runOf(row)) : "") + row.html;
      run = runOf(row);
    }
    html += later ? pager(start + WINDOW, `${later.toLocaleString("en")} later steps`) : between(run, Infinity);
    this.#part("#rows tbody").innerHTML = html;
    for (const button of this.table.querySelectorAll("[data-fold]")) {
      button.setAttribute("aria-expanded", !this.#isFolded(button.closest("tr").dataset.address));
    }
    this.start = start;
  }

  #select(index) {
    const row = this.visible[index];
    const start = Math.max(0, index - (index % WINDOW));
    if (start !== this.start) this.#fill(start);
    Object.assign(this, { index, row, address: row?.address });
    const column = this.selection.key;
    this.table.querySelectorAll("[aria-current], .opened").forEach((old) => (old.removeAttribute("aria-current"), old.classList.remove("opened")));
    Object.assign(this.#part("#slider"), { max: Math.max(0, this.visible.length - 1), value: index });
    this.#part("#position").textContent = row?.label ?? "";
    const detail = this.#part("#detail");
    detail.innerHTML = row?.detail ?? "";
    detail.parentElement.scrollTop = 0;
    if (row) {
      const line = this.table.querySelector(`[data-address="${row.address}"]`);
      line.setAttribute("aria-current", "step");
      const [cell, merge] = [line, detail].map((part) => part.querySelector(`[data-key="${column}"]:not(.pinned)`));
      [cell, merge].forEach((part) => part?.classList.add("opened"));
      const notable = cell ?? line.querySelector(".blamed, .differs:not(.pinned)");
      scrollWithin(this.table, notable ?? line.cells[0], this.#part("#rows thead").offsetHeight, notable ? line.cells[0].offsetWidth : 0);
      const told = merge ?? (notable?.matches(".differs") && detail.querySelector(`[data-key="${notable.dataset.key}"]`));
      if (told) scrollWithin(detail.parentElement, told);
    }
    this.#mark();
    const node = [...this.root.querySelectorAll(".node.active:not(.terminal)")].at(-1);
    if (node) scrollWithin(this.#part("#diagrams"), node);
    this.onSelect();
  }

  #mark() {
    const diagrams = this.#part("#diagrams");
    if (!diagrams) return;
    const marks = this.stale ? {} : (this.row?.marks ?? {});
    for (const name of ["active", "failed"]) {
      diagrams.querySelectorAll(`.${name}`).forEach((part) => part.classList.remove(name));
      marks[name]?.forEach((id) => document.getElementById(id)?.classList.add(name));
    }
  }

  #goTo(index) {
    if (!this.visible.length) return;
    this.chosen = true;
    this.#select(Math.max(0, Math.min(index, this.visible.length - 1)));
  }

  #go(where) {
    // For a room, a prediction's verdict is the slide before the first step.
    if (this.#part(".presenting .marked")) {
      const wasPast = this.root.classList.contains("past-verdict");
      this.root.classList.toggle("past-verdict", where !== "previous" || (wasPast && this.index > 0));
      if (!wasPast) where = "first";
    }
    if (where === "play") return this.#play(!this.timer);
    this.#play(false);
    this.#goTo({ first: 0, previous: this.index - 1, next: this.index + 1, last: Infinity }[where] ?? +where);
  }

  #play(on) {
    clearInterval(this.timer);
    this.timer = null;
    this.#part('[data-go="play"]')?.setAttribute("aria-pressed", on);
    if (!on) return;
    const atEnd = () => this.index >= this.visible.length - 1;
    this.#goTo(atEnd() ? 0 : this.index + 1);
    this.timer = setInterval(() => (this.#goTo(this.index + 1), atEnd() && this.#play(false)), PLAY_MS);
  }

  #click({ target }) {
    const { go, filter, fold } = target.closest("[data-go], [data-filter], [data-fold]")?.dataset ?? {};
    const address = target.closest("[data-address]")?.dataset.address;
    if (go) return this.#go(go);
    if (filter !== undefined) {
      const key = this.result.keys[filter];
      this.filter = this.filter === key ? null : key;
      this.#list();
      return this.#part(`[data-filter="${filter}"]`).focus();
    }
    if (!address) return;
    if (fold !== undefined) {
      this.folded.set(address, !this.#isFolded(address));
      this.address = address;
      this.#list();
      return this.#part("[aria-current] [data-fold]").focus();
    }
    this.key = this.result.keys[target.closest("[data-key]")?.dataset.key];
    this.#go(String(this.visible.findIndex((row) => row.address === address)));
  }

  #point({ target }) {
    const origin = this.#part("#origin");
    const text = target.closest("#rows .chip[title]")?.title ?? "";
    if (origin && origin.textContent !== text) origin.textContent = text;
  }

  #key(event) {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !this.table?.isConnected) return;
    if (target.closest?.("input, textarea, select, dialog[open], code-editor")) return;
    const presenting = this.root.classList.contains("presenting");
    const inTable = target.closest?.("#rows, #stepper");
    let where = { ArrowLeft: "previous", ArrowRight: "next" }[key];
    if (presenting || inTable) {
      where ??= { ArrowUp: "previous", ArrowDown: "next", PageUp: "previous", PageDown: "next", Home: "first", End: "last" }[key];
    }
    if (presenting && key === " " && !target.closest?.("button")) where = event.shiftKey ? "previous" : "next";
    if (key === "Enter" && target === this.table) {
      this.key = this.result.keys[this.result.keys.indexOf(this.key) + 1]; // the next cell's merge
      where = String(this.index);
    }
    if (!where) return;
    event.preventDefault();
    this.#go(where);
  }
}

// Not scrollIntoView, which would also move the page around an embed.
// `top` and `left` are the room that sticky cells take.
function scrollWithin(box, part, top = 0, left = 0) {
  const [outer, inner] = [box, part].map((element) => element.getBoundingClientRect());
  const shift = (before, after) => (before < 0 ? before : Math.min(before, Math.max(0, after)));
  box.scrollBy(
    shift(inner.left - outer.left - left, inner.right - outer.left - box.clientWidth),
    shift(inner.top - outer.top - top, inner.bottom - outer.top - box.clientHeight),
  );
}
