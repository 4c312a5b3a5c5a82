// Starts the viewer in a single HTML file, which has no server behind it.
import { Viewer } from "./viewer.js";

const viewer = new Viewer(document.querySelector(".rp"), {});
viewer.show(JSON.parse(document.getElementById("result").textContent));
