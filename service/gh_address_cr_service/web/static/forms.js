// One click does one thing, and a note outlasts a reload or a link. The server guards both too, as far as it can see.

const DOUBLE_CLICK_MS = 800;
const SAME_SPOT = 4; // Pixels.
const page = document.body.dataset;
const kept = sessionStorage;

let pointer = null;

function guardSpot({ x, y }) {
  kept.setItem("spot", JSON.stringify({ x, y, until: Date.now() + DOUBLE_CLICK_MS }));
}

function isGuarded({ clientX, clientY }) {
  const spot = JSON.parse(kept.getItem("spot"));
  return spot && Date.now() < spot.until && Math.hypot(spot.x - clientX, spot.y - clientY) <= SAME_SPOT;
}

// A click that was aimed before the page moved would land on something else.
export function keepingAim(move) {
  const aimedAt = () => pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest("a, button")?.id;
  const before = aimedAt();
  move();
  if (aimedAt() !== before) guardSpot(pointer);
}

function guardClicks() {
  let isSending = false;
  addEventListener("pointermove", (event) => (pointer = { x: event.clientX, y: event.clientY }));
  addEventListener("click", (event) => {
    const control = event.target.closest("a, button");
    if (!control || !event.detail) return; // The keyboard aims at no spot.
    if (isGuarded(event)) event.preventDefault();
    else if (control.form?.method === "post") guardSpot({ x: event.clientX, y: event.clientY });
  });
  addEventListener("submit", (event) => {
    if (event.target.method !== "post") return;
    if (isSending) return event.preventDefault();
    const setSending = (value) => event.submitter?.setAttribute("aria-busy", (isSending = value));
    setSending(true);
    setTimeout(setSending, 10_000, false); // The person may have stopped the page from loading.
    addEventListener("pageshow", () => setSending(false), { once: true });
  });
}

function keepNotes() {
  const keyOf = (place) => `${page.person} ${place}`;
  if (page.sent) kept.removeItem(keyOf(page.sent));
  for (const note of document.querySelectorAll("[data-keep]")) {
    const key = keyOf(`${location.pathname}#${note.name}`);
    const keep = () => kept.setItem(key, note.value);
    note.value = kept.getItem(key) ?? note.value;
    if (note.value) {
      note.closest("[hidden]")?.removeAttribute("hidden");
      keep();
    }
    note.addEventListener("input", keep);
  }
}

// What was done is said once, and not again on a reload.
function forgetOutcome() {
  const address = new URL(location);
  address.searchParams.delete("after");
  history.replaceState(null, "", address);
}

guardClicks();
keepNotes();
if (document.getElementById("done")) forgetOutcome();
