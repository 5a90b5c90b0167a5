// The pages work without this. It scores the workbench as you type, and brings in new activity.
// Everything that it shows was rendered, and so escaped, by the server.

const POLL_MS = 3000;
const TYPING_PAUSE_MS = 120;
const STOPPED = "threescore web has stopped. Start it again, and open the address that it prints.";

async function fetchPage(address, options) {
  const response = await fetch(address, options);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function scoreAsTyped(form) {
  const result = document.getElementById("result");
  const spoken = document.getElementById("spoken-score");
  let timer;
  let latest = 0;

  async function score() {
    const mine = ++latest;
    const body = new URLSearchParams(new FormData(form));
    const page = await fetchPage(form.action, { method: "POST", body }).catch(() => null);
    if (mine !== latest) return;
    const scored = page?.getElementById("result");
    if (scored) result.replaceChildren(...scored.childNodes);
    else result.textContent = page?.getElementById("content")?.textContent ?? STOPPED;
    spoken.textContent = scored?.dataset.spoken ?? "Not scored";
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(score, TYPING_PAUSE_MS);
  });
}

function followActivity(status) {
  const content = document.getElementById("content");
  const notes = Object.fromEntries([...status.children].map((note) => [note.dataset.when, note]));
  const show = (when) => Object.values(notes).forEach((note) => (note.hidden = note !== notes[when]));

  // Nothing is pulled from under somebody who is typing, tabbing, selecting or reading a part they opened.
  const isInUse = () =>
    content.contains(document.activeElement) ||
    !getSelection().isCollapsed ||
    content.querySelector("details[open]") !== null;

  async function poll() {
    const response = await fetch(status.dataset.address).catch(() => null);
    if (!response?.ok) return show("stopped");
    const edition = await response.text();
    if (edition === status.dataset.edition) return show("current");
    if (isInUse()) return show("behind");
    const fresh = (await fetchPage(location.href)).getElementById("content");
    content.replaceChildren(...fresh.childNodes);
    status.dataset.edition = edition;
    show("current");
  }

  async function keepPolling() {
    if (!document.hidden) await poll().catch(() => show("stopped"));
    setTimeout(keepPolling, POLL_MS);
  }

  notes.behind.addEventListener("click", () => location.reload());
  show("current");
  setTimeout(keepPolling, POLL_MS);
}

const draft = document.getElementById("draft");
const activity = document.getElementById("activity");
if (draft) scoreAsTyped(draft);
if (activity) followActivity(activity);
