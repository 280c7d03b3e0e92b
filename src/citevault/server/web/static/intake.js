// The intake of a case. What is entered stays in this page's memory, and nowhere else.

import { leaveFor, post } from "./forms.js";
import { all, element, errorIn, fetchPage, one } from "./page.js";

// At most what surrounds one source or text in a model's prompt.
const FRAME_BYTES = 40;
// A longer file is over every limit, however many lines it has.
const READ_BYTES = 1_000_000;

function intake(form) {
  const limits = JSON.parse(form.dataset.limits);
  const address = `/cases/${form.elements.namedItem("id").value}`;
  const bytes = (text) => new TextEncoder().encode(text).length;
  const say = (...nodes) => one("#outcome").replaceChildren(...nodes);
  let body, outcomeUnknown, busy;

  const rooms = {};

  // What the models can take, which only their servers know.
  function roomFor(profile) {
    if (!(profile in rooms)) {
      rooms[profile] = null;
      fetch(`/cases/room?profile=${profile}`).then((reply) => reply.json()).then((room) => {
        rooms[profile] = room.bytes;
        count();
      }, () => {});
    }
    return rooms[profile];
  }

  const measured = new WeakMap();
  const measure = (name, text, size) => ({ name, size, lines: text.split(/\r\n?|\n/).length });

  function measureFile(file) {
    if (!measured.has(file)) {
      measured.set(file, measure(file.name, "", file.size));
      file.slice(0, READ_BYTES).text().then((text) => {
        measured.set(file, measure(file.name, text, file.size));
        count();
      }, () => {});
    }
    return measured.get(file);
  }

  function sources() {
    const pasted = all("#pasted > div").map((source) => all("input, textarea", source).map((field) => field.value));
    const added = [
      ...[...form.elements.file.files].map(measureFile),
      ...pasted.filter(([name, text]) => name || text).map(([name, text]) => measure(name.trim(), text, bytes(text))),
    ];
    const kept = all("[data-bytes]:checked", form).map(({ dataset }) => ({ name: dataset.name, size: +dataset.bytes, lines: +dataset.lines }));
    return [...kept.filter((source) => !added.some(({ name }) => name === source.name)), ...added];
  }

  function count() {
    const { profile, question, criteria, non_goals, omissions, acceptance, base, patch } = form.elements;
    const most = limits[profile.value];
    const given = sources();
    const lines = (field) => field.value.split("\n").map((line) => line.trim()).filter(Boolean);
    const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
    const counts = [
      ["Question, bytes", bytes(question.value.trim()), most.question_bytes],
      ["Criteria", lines(criteria).length, most.criteria],
      ["Longest criterion", Math.max(0, ...lines(criteria).map(bytes)), most.criterion_bytes],
      ["Sources", given.length, most.sources],
      ["Sources, bytes", sum(given.map(({ size }) => size)), most.source_bytes],
    ];
    if (roomFor(profile.value) !== null) {
      // A model is sent each line after its number. With no criteria, the question is one.
      const texts = [question, lines(criteria).length ? criteria : question, non_goals, omissions, acceptance, base, patch].flatMap(lines);
      const words = sum(texts.map((text) => bytes(JSON.stringify(text)) + FRAME_BYTES));
      const numbered = sum(given.map(({ name, size, lines }) => bytes(name) + FRAME_BYTES + size + lines * `${lines}|`.length));
      counts.push(["Sent to the model, bytes", words + numbered, rooms[profile.value]]);
    }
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
