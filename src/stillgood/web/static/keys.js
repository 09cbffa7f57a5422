// Keyboard shortcuts. A control names its own key in `data-key`, and a section in `data-go`.

const FIELDS = "input, textarea, select";
let lastG = -Infinity;

function move(step) {
  const items = [...document.querySelectorAll("[data-item]")];
  const current = items.indexOf(document.activeElement.closest("[data-item]"));
  const firstInView = items.find((item) => item.getBoundingClientRect().top >= 0);
  (current < 0 ? firstInView : items[current + step])?.focus();
}

// A control inside an item answers only while that item has the focus.
function controlFor(key) {
  const item = document.activeElement.closest("[data-item]");
  return [...document.querySelectorAll("[data-key]")].find(
    (control) => control.dataset.key === key && [null, item].includes(control.closest("[data-item]")),
  );
}

function search() {
  const field = document.querySelector("#search");
  if (field) field.select();
  else location.assign("/records#search");
}

function inField(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.querySelector("button")?.click();
  } else if (event.key === "Escape") {
    event.preventDefault(); // a search field would empty itself
    event.target.blur();
    event.target.closest("[data-item]")?.focus();
  } else if (event.key === "ArrowDown" && event.target.id === "search") {
    event.preventDefault();
    move(1);
  }
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.target.matches(FIELDS)) return inField(event);
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (hasModifier || document.querySelector("dialog[open]")) return;

  const isAfterG = event.timeStamp - lastG < 1500;
  lastG = event.key === "g" && !isAfterG ? event.timeStamp : -Infinity;
  if (isAfterG) [...document.querySelectorAll("[data-go]")].find((link) => link.dataset.go === event.key)?.click();
  else if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  else if (event.key === "/") search();
  // A key that is held down must not accept one proposal after another.
  else if (controlFor(event.key) && !event.repeat) controlFor(event.key).click();
  else return;
  event.preventDefault();
});
