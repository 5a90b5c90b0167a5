// The pages work without this. It scores the workbench as you type, keeps the filter menu in step, and brings in new activity.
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

  // The draft belongs to this entry of the tab's history, so Back and reload find it again.
  const remember = () => history.replaceState(Object.fromEntries(new FormData(form)), "");

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      score();
      remember();
    }, TYPING_PAUSE_MS);
  });
  addEventListener("beforeunload", remember);
  addEventListener("pageshow", () => {
    if (!history.state) return;
    for (const [name, text] of Object.entries(history.state)) form.elements[name].value = text;
    form.querySelector("details").open = history.state.earlier !== "";
    score();
  });
}

async function offerBranches({ repo, branch }) {
  const [chosenRepo, chosenBranch] = [repo.value, branch.value];
  branch.replaceChildren(branch.options[0]);
  const address = new URL(repo.form.dataset.choices, location.href);
  address.searchParams.set("repo", chosenRepo);
  const page = await fetchPage(address).catch(() => null);
  if (!page || repo.value !== chosenRepo) return;
  branch.replaceChildren(...page.querySelector("select[name=branch]").options);
  branch.selectedIndex = Math.max(0, [...branch.options].findIndex((option) => option.value === chosenBranch));
}

// The menu is drawn again with the rest of the page, so these listen from outside it.
function keepFiltersInStep() {
  document.addEventListener("change", ({ target }) => {
    if (!target.closest(".filter-menu")) return;
    const fields = target.form.elements;
    fields.since.max = fields.until.value;
    if (target === fields.repo) offerBranches(fields);
  });
  // A page that Back brings out of memory would show the choices that led away from it.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

function followActivity(status) {
  const content = document.getElementById("content");
  const notes = Object.fromEntries([...status.children].map((note) => [note.dataset.when, note]));
  const show = (when) => Object.values(notes).forEach((note) => (note.hidden = note !== notes[when]));

  // Nothing is pulled from under somebody who is typing, tabbing, selecting or choosing filters.
  const isInUse = () =>
    content.querySelector(":focus-visible, .filter-menu[open]") !== null ||
    !getSelection().isCollapsed ||
    [...content.querySelectorAll("input[type=search]")].some((field) => field.value !== field.defaultValue);

  async function poll() {
    const response = await fetch(status.dataset.address).catch(() => null);
    if (!response?.ok) return show("stopped");
    const edition = await response.text();
    if (edition === status.dataset.edition) return show("current");
    const fresh = isInUse() ? null : (await fetchPage(location.href)).getElementById("content");
    if (!fresh || isInUse()) return show("behind");
    for (const part of fresh.querySelectorAll("details[id]")) part.open = document.getElementById(part.id)?.open ?? part.open;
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
if (document.querySelector(".filter-menu")) keepFiltersInStep();
if (activity) followActivity(activity);
