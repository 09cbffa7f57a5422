// Keeps a page current: asks the server whether anything changed, and if so fetches `#live` again.

const main = document.querySelector("main");
let latestRequest = 0;

// Matching children by id or by their markup leaves alone whatever did not change.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const isSameShell = old.nodeType === Node.ELEMENT_NODE && old.cloneNode().isEqualNode(fresh.cloneNode());
  if (!isSameShell) return old.replaceWith(fresh);
  const freshIds = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...old.children]) if (child.id && !freshIds.has(child.id)) child.remove();
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((child, position) => (olds[position] ? patch(olds[position], child) : old.append(child)));
  olds.slice(news.length).forEach((child) => child.remove());
}

export async function refresh(address = location.href) {
  const request = ++latestRequest;
  const html = await (await fetch(address)).text();
  if (request !== latestRequest) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  const [old, fresh] = [document, page].map((root) => root.querySelector("#live"));
  if (!fresh) return location.reload(); // it has become another kind of page
  for (const details of old.querySelectorAll("details[id]")) {
    page.getElementById(details.id)?.toggleAttribute("open", details.open);
  }
  const end = document.querySelector("#end");
  const isFollowing = end && end.getBoundingClientRect().top <= innerHeight;
  patch(old, fresh);
  main.dataset.stamp = page.querySelector("main").dataset.stamp;
  if (isFollowing) document.querySelector("#end").scrollIntoView({ block: "nearest" });
}

async function pulse() {
  const response = await fetch("/pulse");
  const { stamp, inbox, waiting } = await response.json();
  document.querySelector("#waiting").textContent = waiting || "";
  for (const hint of document.querySelectorAll("#outdated")) hint.hidden = hint.dataset.inbox === inbox;
  if (stamp !== main.dataset.stamp && document.querySelector("#live")) await refresh();
}

async function keepCurrent() {
  const began = performance.now();
  if (!document.hidden) {
    const stopped = document.querySelector("#stopped");
    await pulse().then(() => (stopped.hidden = true), () => (stopped.hidden = false));
  }
  // In a large repository, asking less often keeps the server idle most of the time.
  setTimeout(keepCurrent, Math.max(1500, 5 * (performance.now() - began)));
}

setTimeout(keepCurrent, 300);
