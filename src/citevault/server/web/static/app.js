// Every page works without scripts. This one adds the panes and the keys.

import { leaveFor, mayDiscard, post, showReply } from "./forms.js";
import { refuse } from "./live.js";
import { all, element, errorIn, fetchPage, one, prepare } from "./page.js";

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
    for (const message of all("main > :is(.notice, #error, .kept)")) message.remove();
  }
  const [response, fetched] = await fetchPage(link.href, { signal });
  if (signal.aborted) return;
  if (response?.status === 401) {
    for (const controller of Object.values(loading)) controller.abort();
    return refuse(fetched);
  }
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

addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload(); // the reader may have signed out since
});

// An upload that would replace a file is refused at first, and sent again if the person agrees.

async function upload(event) {
  const form = event.target;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  const body = new FormData(form);
  let [response, fetched, next] = await post(form, body);
  if (response?.headers.get("X-Citevault-Error") === "conflict") {
    const cause = one("#error .cause", fetched).textContent;
    if (!confirm(`${cause} Go ahead?`)) return form.removeAttribute("aria-busy");
    body.set("replace", "on");
    [response, fetched, next] = await post(form, body);
  }
  if (next) return leaveFor(next);
  form.removeAttribute("aria-busy");
  showReply(form, response, fetched);
}

// A whole screen is shown when it loads, and when it comes back from a form.
document.addEventListener("shown", ({ target }) => {
  if (target !== document.body) return;
  one("#upload")?.addEventListener("submit", upload);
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
});

// By then every script is listening.
addEventListener("DOMContentLoaded", () => prepare(document.body));
