// <code-editor text="…" line="3">: CodeMirror behind the `value` and `input` of an ordinary field.
import * as cm from "./vendor/codemirror.js";

class CodeEditor extends HTMLElement {
  static observedAttributes = ["value", "data-jump"];

  connectedCallback() {
    if (this.view) return;
    const shadow = this.attachShadow({ mode: "open" }); // out of reach of the page's morphing
    this.view = new cm.EditorView({
      parent: shadow,
      root: shadow,
      doc: this.getAttribute("value") ?? "",
      extensions: [
        cm.lineNumbers(),
        cm.history(),
        cm.bracketMatching(),
        cm.indentOnInput(),
        cm.highlightActiveLine(),
        cm.highlightActiveLineGutter(),
        cm.indentUnit.of("    "),
        cm.pythonLanguage,
        cm.syntaxHighlighting(cm.classHighlighter),
        // Ctrl+Enter is the page's Run.
        cm.keymap.of([{ key: "Mod-Enter", run: () => true }, cm.indentWithTab, ...cm.defaultKeymap, ...cm.historyKeymap]),
        cm.EditorView.contentAttributes.of({ "aria-label": this.dataset.label, tabindex: "0" }),
        cm.EditorView.theme(THEME),
        cm.EditorView.updateListener.of((update) => {
          if (update.docChanged && !this.fromServer) this.dispatchEvent(new Event("input", { bubbles: true }));
        }),
      ],
    });
    // CodeMirror has not yet read the change when the browser's own event fires.
    shadow.addEventListener("input", (event) => event.stopPropagation());
  }

  get value() {
    return this.view.state.doc.toString();
  }

  attributeChangedCallback(name, _, text) {
    if (!this.view || text === null) return;
    const { doc } = this.view.state;
    if (name === "data-jump") {
      const line = doc.line(Math.max(1, Math.min(parseInt(text), doc.lines)));
      const effects = cm.EditorView.scrollIntoView(line.from, { y: "center" });
      this.view.dispatch({ selection: { anchor: line.from }, effects });
    } else if (text !== this.value) {
      this.fromServer = true;
      this.view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
      this.fromServer = false;
    }
  }
}

const THEME = {
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontSize: "12.5px", lineHeight: "1.5" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--panel)", color: "var(--muted)", border: "none" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "color-mix(in srgb, var(--accent) 10%, transparent)" },
  ".tok-keyword, .tok-bool": { color: "var(--keyword)" },
  ".tok-string, .tok-string2": { color: "var(--string)" },
  ".tok-number, .tok-className, .tok-definition": { color: "var(--accent)" },
  ".tok-comment": { color: "var(--muted)", fontStyle: "italic" },
};

if (!customElements.get("code-editor")) customElements.define("code-editor", CodeEditor);

export default function () {}
