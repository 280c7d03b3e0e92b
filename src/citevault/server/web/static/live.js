// Keep an element with data-live up to date. Its value is the address to ask, if not the page's.
// Each look is a request of its own, so a sign-in that ends also ends them.

import { copiesOfTyped, replaceKeepingForms } from "./forms.js";
import { all, element, fetchPage, one, prepare } from "./page.js";

const PATIENCE_MS = 15_000;

// Nothing that was shown stays once its reader is refused, except what they typed themselves.
export function refuse(fetched) {
  one("main", fetched).append(...copiesOfTyped());
  document.body.replaceWith(fetched.body);
}

function refresh(region, fresh, fetched) {
  fresh.sent = fresh.outerHTML;
  const folds = (within) => new Map(all("details", within).map((fold) => [one("summary", fold).textContent, fold]));
  const [before, after] = [folds(region), folds(fresh)];
  for (const [name, fold] of after) fold.open = before.get(name)?.open ?? fold.open;
  const focusedFold = document.activeElement.matches("summary") && after.get(document.activeElement.textContent);
  fresh.append(...all(".kept", region));
  const focused = replaceKeepingForms(region, fresh);
  prepare(fresh);
  if (focused) {
    const sameLink = all("a", fresh).find((link) => link.href === focused.href);
    const twin = document.getElementById(focused.id) ?? (focusedFold ? one("summary", focusedFold) : sameLink);
    (focused.isConnected ? focused : twin)?.focus({ preventScroll: true });
  }
  for (const follower of all("#waiting, [data-follows]")) {
    follower.replaceWith(fetched.getElementById(follower.id) ?? follower);
  }
}

function sayLost(region) {
  if (one("#lost")) return;
  const words = "The server does not answer, so what is shown may be out of date. This page keeps trying.";
  region.prepend(Object.assign(element("p", words, "alert bad"), { id: "lost", role: "alert" }));
  for (const flag of all(":is([data-live], [data-follows]) .flag:is(.running, .queued, .waiting, .claimed)")) {
    flag.replaceWith(element("span", "not known", "flag unknown"));
  }
  for (const bar of all("progress", region)) bar.remove();
  region.sent = null;
}

async function follow() {
  const region = one("[data-live]");
  if (region && !document.hidden) {
    const [response, fetched] = await fetchPage(region.dataset.live || location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const fresh = response?.ok && fetched.getElementById(region.id);
    if (!region.isConnected) {
      // Another was chosen meanwhile.
    } else if (response?.headers.has("X-Citevault-Error") && [401, 403, 404].includes(response.status)) {
      refuse(fetched);
    } else if (!response?.ok) {
      sayLost(region);
    } else if (fresh && region.sent !== fresh.outerHTML) {
      refresh(region, fresh, fetched);
    }
  }
  setTimeout(follow, 1000);
}

setTimeout(follow, 1000);
