// Small comforts. Every page and action works without them.

import { refresh } from "./live.js";

const root = document.documentElement;
const on = (selector, type, listener) => document.querySelector(selector)?.addEventListener(type, listener);

// The token has become a cookie, and should not be shared or bookmarked with the address.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

on("#open-help", "click", () => document.querySelector("#help").showModal());
on("#help", "click", (event) => event.target.id === "help" && event.target.close());

on("#theme", "click", () => {
  const bySystem = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (root.dataset.theme ?? bySystem) === "dark" ? "light" : "dark";
  root.dataset.theme = chosen;
  // Choosing what the system has goes back to following the system.
  document.cookie = `stillgood-theme=${chosen}; Path=/; SameSite=Strict; Max-Age=${chosen === bySystem ? 0 : 31536000}`;
});

on("main", "click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  await navigator.clipboard.writeText(target.previousElementSibling.textContent);
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

on("main", "submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const details of document.querySelectorAll(".reword")) {
  details.addEventListener("toggle", () => details.open && details.querySelector("textarea").focus());
}

// Search while typing.
let typing;
on("#filters", "input", ({ currentTarget: form }) => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", query.size ? `/records?${query}` : "/records");
    refresh().catch(() => {}); // the pulse reports a server that has stopped
  }, 120);
});

// Ask before unsaved text is left behind.
let isUnsaved = document.querySelector("[data-guard=typed]") !== null;
on("[data-guard]", "input", () => (isUnsaved = true));
on("[data-guard]", "submit", () => (isUnsaved = false));
on("[data-discard]", "click", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

// In the graph, light up what a box is connected to.
function highlight({ target }) {
  for (const lit of document.querySelectorAll("#graph .near")) lit.classList.remove("near");
  const box = target.closest("[data-box]");
  if (!box) return;
  box.classList.add("near");
  for (const edge of document.querySelectorAll(`[data-ends~="${box.dataset.box}"]`)) {
    const ends = edge.dataset.ends.split(" ").map((end) => document.querySelector(`[data-box="${end}"]`));
    for (const part of [edge, ...ends]) part.classList.add("near");
  }
}
// On a narrow window, begin at the records rather than at what they replaced.
document.querySelector(".graph")?.scrollTo(document.querySelector(".box > rect").getBBox().x * 0.8, 0);
for (const type of ["pointerover", "pointerleave", "focusin"]) on("#graph", type, highlight);
