// Keeps the parts marked data-live current.

import { keepingAim } from "./forms.js";

const SPREAD_MS = 700; // Open pages ask at different moments, and a burst of changes costs each of them one request.
const RETRY_MS = 5000;
const page = document.body.dataset;

let latest = 0;
let isRefreshing = false;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function swap(fresh) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next || next.isEqualNode(part)) continue;
    const focused = part.contains(document.activeElement) ? document.activeElement : null;
    part.replaceChildren(...next.childNodes);
    if (focused) {
      const twin = [...part.querySelectorAll("a, button")].find((each) =>
        focused.id ? each.id === focused.id : each.href === focused.href,
      );
      twin?.focus({ preventScroll: true });
    }
    document.getElementById("announcer").textContent = `Updated at ${new Date().toLocaleTimeString()}.`;
  }
  document.getElementById("signed-out").hidden = true;
  page.revision = fresh.body.dataset.revision;
}

// The page stays, with whatever is being typed on it.
function signedOut() {
  document.getElementById("signed-out").hidden = false;
  isRefreshing = false;
}

async function refresh(signedInCheck = false) {
  if (isRefreshing) return;
  isRefreshing = true;
  for (let isDue = signedInCheck; isDue || (!document.hidden && latest > Number(page.revision)); isDue = false) {
    await pause(Math.random() * SPREAD_MS);
    try {
      const answer = await fetch(page.source, { headers: { "Live-Update": page.id } });
      if (answer.redirected) return signedOut();
      if (!answer.ok) throw new Error(answer.statusText);
      const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
      keepingAim(() => swap(fresh));
    } catch {
      await pause(RETRY_MS);
    }
  }
  isRefreshing = false;
}

function hear({ revision, isLive, wasRefused }) {
  latest = revision;
  const light = document.getElementById("connection");
  if (light) [light.textContent, light.className] = isLive ? ["Live", "good"] : ["Reconnecting…", "wait"];
  refresh(wasRefused);
}

// A browser allows six connections to a host, so its tabs share one stream, which the first of them holds.
function follow() {
  const tabs = new BroadcastChannel("lanes");
  let news;
  const tell = (isLive, revision = latest, wasRefused = false) => {
    news = { revision, isLive, wasRefused };
    tabs.postMessage(news);
    hear(news);
  };
  const listen = () => {
    const stream = new EventSource("/events");
    stream.onmessage = (event) => tell(true, Number(event.data));
    stream.onerror = () => {
      const wasRefused = stream.readyState === EventSource.CLOSED;
      tell(false, latest, wasRefused);
      if (wasRefused) setTimeout(listen, RETRY_MS);
    };
    return new Promise(() => {}); // The lock is held until the tab goes.
  };
  tabs.onmessage = ({ data }) => (data === "hello" ? news && tabs.postMessage(news) : hear(data));
  tabs.postMessage("hello");
  document.addEventListener("visibilitychange", () => refresh());
  if (navigator.locks) navigator.locks.request("lanes", listen);
  else listen();
}

if (page.revision) follow();
