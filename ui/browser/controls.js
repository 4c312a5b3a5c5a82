// Turns clicks and typing on elements with `data-do` into events for Python.
const TYPING_MS = 450;
const TYPED = "textarea, code-editor, input:is(:not([type]), [type=number])";
const FIELD = "input, textarea, select, code-editor";

export class Controls {
  constructor(root, { send, notify, signal }) {
    Object.assign(this, { send, notify });
    const on = (type, listener) => root.addEventListener(type, listener, { signal });
    on("click", (event) => this.#click(event));
    on("input", ({ target }) => this.#input(target.closest(`:is(${FIELD})[data-do]`)));
    on("change", ({ target }) => target.matches("[data-do]") && this.#change(target));
    on("focusout", ({ target }) => this.typing?.contains(target) && this.stopTyping());
    on("keydown", (event) => this.#key(event));
    document.addEventListener("visibilitychange", () => this.flush(), { signal });
  }

  #act(element, ...value) {
    this.send([...JSON.parse(element.dataset.do), ...value], element.id);
  }

  #click({ target, detail }) {
    const element = target.closest("[data-do], [data-copy]");
    if (!element || element.matches(FIELD)) return;
    if (element.dataset.copy) return copy(element);
    // After the first click of a double click, another item's button may be under the pointer.
    if (detail > 1 && element.matches("[data-once]")) return;
    this.stopTyping();
    this.#act(element);
  }

  #input(field) {
    if (!field?.matches(TYPED)) return;
    this.typing = field; // a reply must not overwrite what is being typed
    this.unsent = field;
    clearTimeout(this.timer);
    if (field.matches("[data-live]")) this.timer = setTimeout(() => this.flush(), TYPING_MS);
  }

  flush() {
    const field = this.unsent;
    this.unsent = null;
    if (field?.isConnected) this.#act(field, field.value);
  }

  stopTyping() {
    this.flush();
    this.typing = null;
  }

  async #change(field) {
    if (field.matches(TYPED)) return this.flush();
    this.stopTyping();
    if (field.type === "file") {
      const files = [...field.files];
      field.value = "";
      const tooLarge = files.reduce((bytes, file) => bytes + file.size, 0) > field.dataset.limit;
      if (tooLarge) return this.notify(field.dataset.tooLarge);
      return files.length && this.#act(field, await Promise.all(files.map(read)));
    }
    this.#act(field, field.type === "checkbox" ? field.checked : field.value);
    if (field.matches(".menu")) field.selectedIndex = 0;
  }

  #key(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if (!event.target.matches(".expression, input.name, input[type=number]")) return;
    event.preventDefault();
    this.flush();
  }
}

function read(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split("base64,")[1] ?? "" });
    reader.readAsDataURL(file);
  });
}

function copy(button) {
  const field = document.querySelector(button.dataset.copy);
  field.select();
  // The clipboard API is missing over plain HTTP, which is how a class reaches a teacher's machine.
  navigator.clipboard ? navigator.clipboard.writeText(field.value) : document.execCommand("copy");
  button.textContent = "Copied";
}
