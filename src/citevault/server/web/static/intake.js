// The intake of a case. What is entered stays in this page's memory, and nowhere else.

import { leaveFor, post } from "./forms.js";
import { all, element, errorIn, fetchPage, one } from "./page.js";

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
    const [response, fetched, next] = await post(form, body, { signal: AbortSignal.timeout(60_000) });
    busy = false;
    if (next) return leaveFor(next);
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
    const [response, fetched] = await fetchPage(address);
    if (response?.ok) return leaveFor(address);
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

intake(one("#intake"));
