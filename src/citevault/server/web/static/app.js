// Every page works without this. It adds panes, keys, live regions and the intake's safeguards.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

async function fetchPage(url, options = {}) {
  const response = await fetch(url, { headers: { "X-Citevault-Part": "1" }, ...options });
  return [response, new DOMParser().parseFromString(await response.text(), "text/html")];
}

function errorIn(fetched) {
  const message = fetched && one("#error", fetched)?.textContent.trim().replace(/\s+/g, " ");
  return element("p", message || "The server could not be reached.", "alert bad");
}

// Show times in the local zone, and scroll to the cited lines.
function prepare(part) {
  for (const time of all("time", part)) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
  const marked = one(".scroll .marked", part);
  const scroll = marked?.closest("#evidence .scroll");
  if (scroll) scroll.scrollTop = marked.offsetTop - scroll.clientHeight / 3;
  else marked?.scrollIntoView({ block: "center" });
}

// What is typed into an item's forms is not dropped unasked.

function unsaved(except) {
  const fields = all(".actions :is(textarea, input:not([type=checkbox]))");
  return fields.some((field) => field.form !== except && field.value !== field.defaultValue);
}

function mayDiscard(except) {
  return !unsaved(except) || confirm("You have typed something that is not saved. Discard it?");
}

addEventListener("beforeunload", (event) => {
  if (unsaved() && !one("form[aria-busy]")) event.preventDefault();
});

// Panes. One is emptied at once, so that no key acts on what was there, and a later choice ends an earlier one.

const loading = {};

async function open(link) {
  const name = link.dataset.pane;
  const pane = document.getElementById(name);
  if (name === "detail" && !mayDiscard()) return;
  loading[name]?.abort();
  const { signal } = (loading[name] = new AbortController());
  for (const other of all(`[data-pane=${name}][aria-current]`)) other.removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  pane.replaceChildren(element("p", "Loading…", "soft"));
  if (name === "detail") {
    history.replaceState(null, "", link.href);
    closeEvidence();
    for (const message of all("main > .notice, main > #error")) message.remove();
  }
  const [response, fetched] = await fetchPage(link.href, { signal }).catch(() => []);
  if (signal.aborted) return;
  if (response?.status === 401) return refuse(fetched);
  const part = response?.ok && one(`[data-part=${name}]`, fetched);
  pane.replaceChildren(...(part ? part.childNodes : [errorIn(fetched)]));
  prepare(pane);
}

function closeEvidence() {
  if (!one("#evidence")?.hasChildNodes() || one(".close").offsetParent === null) return;
  loading.evidence?.abort();
  one("#evidence").replaceChildren();
  const link = one("[data-pane=evidence][aria-current]");
  link?.removeAttribute("aria-current");
  link?.focus();
}

// Nothing that was shown stays once its reader is refused.
function refuse(fetched) {
  for (const controller of Object.values(loading)) controller.abort();
  document.body.replaceWith(fetched.body);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-pane]");
  if (link && !link.closest(".viewer") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    open(link);
  }
  if (event.target.closest("[data-close]")) closeEvidence();
  if (event.target.closest("[data-select-all]")) {
    const boxes = all("#batch [name=item]:not([data-blocked])");
    const wanted = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = wanted;
    countSelected();
  }
});

// Live regions. Each look is a request of its own, so a sign-in that ends also ends them.

async function follow() {
  const region = one("[data-live]");
  if (region && !document.hidden) {
    const [response, fetched] = await fetchPage(region.dataset.live || location.href).catch(() => []);
    const fresh = response?.ok && fetched.getElementById(region.id);
    if (!region.isConnected) {
      // Another was chosen meanwhile.
    } else if (response?.headers.has("X-Citevault-Error") && [401, 403, 404].includes(response.status)) {
      refuse(fetched);
    } else if (fresh && region.sent !== fresh.outerHTML) {
      const focused = region.contains(document.activeElement) && document.activeElement.id;
      fresh.sent = fresh.outerHTML;
      region.replaceWith(fresh);
      prepare(fresh);
      if (focused) document.getElementById(focused)?.focus();
      for (const follower of all("#waiting, [data-follows]")) {
        follower.replaceWith(fetched.getElementById(follower.id) ?? follower);
      }
    }
  }
  setTimeout(follow, 1000);
}

// Keys. An element with data-key is pressed, or a field focused, by that key.

function move(step) {
  const links = all(".list a[data-pane]");
  const next = links[links.indexOf(one(".list [aria-current]")) + step];
  next?.focus();
  if (next) open(next);
}

function countSelected() {
  const ids = all("#batch [name=item]:checked").map((box) => box.value);
  sessionStorage.selected = ids.join();
  one("[data-selected]").textContent = ids.length || "";
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target.matches("textarea, select, input:not([type=checkbox])");
  if (typing && key === "Enter" && (event.ctrlKey || event.metaKey)) return target.form?.requestSubmit(one(".primary", target.form));
  const fold = key === "Escape" && target.closest(".actions details[open]");
  if (fold) {
    fold.open = false;
    return one("summary", fold).focus();
  }
  if (typing && key === "Escape") return target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "j" || key === "k") return move(key === "j" ? 1 : -1);
  if (event.repeat) return; // a held key must not approve item after item
  if (key === "x") return one(".list li:has([aria-current]) input")?.click();
  const pressed = all("[data-key]").find((candidate) => candidate.dataset.key === key);
  if (!pressed) return;
  event.preventDefault();
  if (pressed.matches("input")) return pressed.select(), pressed.focus();
  pressed.click();
  if (pressed.matches("summary")) one("textarea, input:not([type=hidden])", pressed.parentElement)?.focus();
});

document.addEventListener("submit", (event) => {
  if (event.target.hasAttribute("aria-busy") || !mayDiscard(event.target)) event.preventDefault();
  if (!event.defaultPrevented) event.target.setAttribute("aria-busy", "true");
});

addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload(); // the reader may have signed out since
});

// The intake of a case. What is entered stays in this page's memory, and nowhere else.

function intake(form) {
  const limits = JSON.parse(form.dataset.limits);
  const address = `/cases/${form.elements.namedItem("id").value}`;
  const bytes = (text) => new TextEncoder().encode(text).length;
  const say = (...nodes) => one("#outcome").replaceChildren(...nodes);
  let body, outcomeUnknown, busy;

  function count() {
    const most = limits[form.elements.profile.value];
    const texts = all("#pasted > div").filter((source) => all("input, textarea", source).some((field) => field.value));
    const sizes = [...[...form.elements.file.files].map((file) => file.size), ...texts.map((source) => bytes(one("textarea", source).value))];
    const criteria = form.elements.criteria.value.split("\n").filter((line) => line.trim());
    const longest = Math.max(0, ...criteria.map((line) => bytes(line.trim())));
    const counts = [
      ["Question, bytes", bytes(form.elements.question.value.trim()), most.question_bytes],
      ["Criteria", criteria.length, most.criteria],
      ["Longest criterion", longest, most.criterion_bytes],
      ["Sources", sizes.length, most.sources],
      ["Sources, bytes", sizes.reduce((sum, size) => sum + size, 0), most.source_bytes],
    ];
    one("#counts").replaceChildren(...counts.map(([name, used, limit]) => {
      const fact = element("div", "");
      const message = `${used.toLocaleString("en")} of ${limit.toLocaleString("en")}`;
      fact.append(element("dt", name), used > limit ? element("dd", `${message}: over`, "over") : element("dd", message));
      return fact;
    }));
  }

  // Files are copied, so that a second sending is the same even if they change on disk.
  async function entered() {
    const copy = new FormData();
    for (const [name, value] of new FormData(form)) {
      if (typeof value === "string") copy.append(name, value);
      else if (value.name) copy.append(name, new Blob([await value.arrayBuffer()]), value.name);
    }
    return copy;
  }

  async function send() {
    if (busy) return;
    busy = one("fieldset", form).disabled = true;
    say(element("p", "Sending…", "soft"));
    const options = { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(60_000) };
    const [response, fetched] = await fetchPage(form.getAttribute("action"), options).catch(() => []);
    busy = false;
    if (response?.type === "opaqueredirect") return location.assign(address);
    const code = response?.headers.get("X-Citevault-Error");
    // A refusal of a second sending does not undo a first that may have got through.
    outcomeUnknown ||= !code || code === "store_error" || code === "error";
    say(...(code ? [errorIn(fetched)] : []));
    one("fieldset", form).disabled = outcomeUnknown;
    one("#doubt").hidden = !outcomeUnknown;
    if (outcomeUnknown) history.replaceState(null, "", address);
    one(outcomeUnknown ? "#doubt" : "#outcome").scrollIntoView({ block: "nearest" });
    one(outcomeUnknown ? "[data-check]" : "fieldset .primary", form).focus();
  }

  form.addEventListener("input", count);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      body = await entered();
    } catch {
      return say(element("p", "A file has changed or gone since you chose it. Choose it again.", "alert bad"));
    }
    send();
  });
  one("[data-resend]").addEventListener("click", send);
  one("[data-check]").addEventListener("click", async () => {
    const [response, fetched] = await fetchPage(address).catch(() => []);
    if (response?.ok) return location.assign(address);
    const unseen = "It is not there yet. That does not show that it was refused: it may still be on its way.";
    say(response?.status === 404 ? element("p", unseen, "alert") : errorIn(fetched));
  });
  one("[data-add-source]").addEventListener("click", () => {
    const source = one("#pasted").appendChild(one("#pasted > div").cloneNode(true));
    for (const field of all("input, textarea", source)) field.value = "";
    one("input", source).focus();
  });
  count();
}

// An upload that would replace a file is refused at first, and sent again if the person agrees.

async function upload(event) {
  const form = event.target;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  const body = new FormData(form);
  const send = () => fetchPage(form.action, { method: "POST", body, redirect: "manual" }).catch(() => []);
  let [response, fetched] = await send();
  if (response?.headers.get("X-Citevault-Error") === "conflict") {
    const cause = one("#error .cause", fetched).textContent;
    if (!confirm(`${cause} Go ahead?`)) return form.removeAttribute("aria-busy");
    body.set("replace", "on");
    [response] = await send();
  }
  if (response?.type === "opaqueredirect") location.assign(form.action);
  else form.submit(); // any other refusal is shown as it is without this script
}

// An answer is the reply to a form, which Back cannot fetch again. It brings back what was asked.
const asked = one("[data-recall] :is([name=q], [name=text])");
if (asked) {
  asked.value ||= history.state?.asked ?? "";
  history.replaceState({ asked: asked.value }, "", location.href);
}

prepare(document);
setTimeout(follow, 1000);
one("#upload")?.addEventListener("submit", upload);
if (one("#intake")) intake(one("#intake"));
if (one("[data-selected]")) {
  const selected = sessionStorage.selected?.split(",") ?? [];
  for (const box of all("#batch [name=item]")) box.checked ||= selected.includes(box.value);
  one("#batch").addEventListener("change", countSelected);
  countSelected();
}
const chosen = one(".list [aria-current]");
if (chosen) chosen.closest("ul").scrollTop = chosen.offsetTop - 100;
const first = one("[data-open-first] a[data-pane]");
if (first && getComputedStyle(one(".evidence")).position === "sticky") open(first);
