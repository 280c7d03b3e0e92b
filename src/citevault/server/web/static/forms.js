// Every form of the macro `form` is sent from here, so that what was typed is never lost.
//
// A form may have these attributes:
//   data-plain     The browser sends it, as it must for a download.
//   data-fleeting  What is typed into it may be left without a question.
//   data-confirm   A question to agree to before it is sent.
// A script that sends a form itself prevents the submit event's default.

import { all, element, errorIn, fetchPage, one, prepare } from "./page.js";

const FORMS = "form:has([name=form])";
const TEXT_FIELDS = "textarea, input:is(:not([type]), [type=text], [type=file], [type=url], [type=number], [type=date])";
const NO_REPLY = "No reply came from the server, so this may not have been done. What you entered is still here.";
let isLeaving = false;

// A form that came back refused has what was typed as its default.
function typedIn(form) {
  const isRefused = form.hasAttribute("data-refused");
  return all(TEXT_FIELDS, form).filter((field) => field.value !== (isRefused ? "" : field.defaultValue));
}

function unsavedForms(within = document) {
  return all(`${FORMS}:not([data-fleeting])`, within).filter((form) => typedIn(form).length);
}

export function mayDiscard(except) {
  const isUnsaved = unsavedForms().some((form) => form !== except);
  return !isUnsaved || confirm("You have typed something that is not saved. Discard it?");
}

// Go on to the page that follows a form which was accepted.
export function leaveFor(address) {
  isLeaving = true;
  const target = new URL(address, location.href);
  const isThisPage = target.pathname === location.pathname && target.search === location.search;
  location.assign(target);
  if (isThisPage && target.hash) location.reload(); // a new fragment alone loads nothing
}

export function sameForm(form, within) {
  const key = (each) => `${each.getAttribute("action")} ${one("[name=form]", each).value}`;
  return all(FORMS, within).find((other) => key(other) === key(form));
}

// Put `fresh` in the place of `old`. The forms that are in use move over whole, with their focus.
export function replaceKeepingForms(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const inUse = all(FORMS, old).filter((form) => typedIn(form).length || form.closest("details[open]") || form.matches("[aria-busy]"));
  const gone = [];
  for (const form of inUse) {
    const twin = sameForm(form, fresh);
    if (twin) twin.replaceWith(form);
    else gone.push(form);
  }
  fresh.append(...copiesOfTyped(gone));
  old.replaceWith(fresh);
  return focused;
}

// What was typed into forms that are no longer offered, for the person to copy.
export function copiesOfTyped(forms = unsavedForms()) {
  const fields = forms.flatMap(typedIn).filter((field) => field.type !== "file");
  if (!fields.length) return [];
  const kept = element("section", "", "kept card stack");
  kept.append(element("h2", "What you typed"), element("p", "It was not saved. Copy what you want to keep.", "soft"));
  for (const field of fields) {
    const label = kept.appendChild(element("label", "", "field"));
    label.append(element("span", field.name), Object.assign(element("textarea", field.value), { readOnly: true }));
  }
  return [kept];
}

// Returns the response, its document, and the address to go on to if the form was accepted.
export async function post(form, body, options = {}) {
  one("#error", form)?.remove(); // it was about what was sent before
  const [response, fetched] = await fetchPage(form.getAttribute("action"), { method: "POST", body, ...options });
  return [response, fetched, response?.headers.get("X-Citevault-Location")];
}

export async function send(form, body) {
  form.setAttribute("aria-busy", "true");
  const [response, fetched, next] = await post(form, body);
  if (next) return leaveFor(next);
  form.removeAttribute("aria-busy");
  showReply(form, response, fetched);
}

export function showReply(form, response, fetched) {
  const code = response?.headers.get("X-Citevault-Error");
  const hasFiles = all("[type=file]", form).some((field) => field.files.length);
  // After a lost race the whole screen is out of date. It comes back with the text, but no files.
  const isOutdated = code === "conflict" && !hasFiles && !one("[data-bare]", fetched);
  if (response?.ok || response?.status === 401 || isOutdated) {
    document.title = fetched.title;
    document.body.replaceWith(fetched.body);
    prepare(document.body);
    one("#error")?.focus();
    return;
  }
  for (const earlier of all("#error, main > .notice")) earlier.remove();
  const error = Object.assign(errorIn(code && fetched, NO_REPLY), { id: "error" });
  if (form.matches(".stack")) form.prepend(error);
  else one("main").prepend(error);
  error.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question)) || !mayDiscard(form)) {
    return event.preventDefault();
  }
  if (!form.matches(`${FORMS}:not([data-plain])`)) {
    isLeaving = true;
    return;
  }
  event.preventDefault();
  const fields = new FormData(form, event.submitter);
  send(form, form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields));
});

addEventListener("beforeunload", (event) => {
  if (!isLeaving && unsavedForms().length) event.preventDefault();
  isLeaving = false; // a download leaves the page where it is
});
