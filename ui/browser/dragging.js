// Dragging from a node: onto another node it connects them, onto empty space it starts a branch.
const THRESHOLD = 8;

export function enableDragging(root, send, signal) {
  root.addEventListener("pointerdown", (down) => {
    const source = down.target.closest("[data-node]");
    if (!source || down.button || source.dataset.node === "__end__") return;
    const svg = source.closest("svg");
    const line = document.createElementNS(svg.namespaceURI, "line");
    line.setAttribute("class", "dragged");
    const drag = new AbortController();
    const nodeAt = (event) => document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-node]");
    const place = (end, { clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
      line.setAttribute(`x${end}`, x);
      line.setAttribute(`y${end}`, y);
    };
    let dragged = false;

    window.addEventListener("pointermove", (event) => {
      dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > THRESHOLD;
      if (!dragged) return;
      svg.append(line);
      root.classList.add("dragging");
      place(1, down);
      place(2, event);
    }, { signal: drag.signal });

    const finish = (event) => {
      const target = nodeAt(event);
      drag.abort();
      line.remove();
      root.classList.remove("dragging");
      if (!dragged || event.type !== "pointerup" || target === source) return;
      const path = JSON.parse(svg.dataset.graph);
      if (target?.closest("svg") === svg) send(["connect", path, source.dataset.node, target.dataset.node]);
      else if (!target && event.target.closest?.("#diagrams")) send(["add_branch", path, source.dataset.node]);
    };
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, finish, { signal: drag.signal });
  }, { signal });
}
