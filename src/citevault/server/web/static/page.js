// What every script needs: finding elements, fetching a page, and showing a part of one.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Returns the response and its document, or [] if no reply came.
export async function fetchPage(url, options = {}) {
  try {
    const response = await fetch(url, { headers: { "X-Citevault-Part": "1" }, ...options });
    return [response, new DOMParser().parseFromString(await response.text(), "text/html")];
  } catch {
    return [];
  }
}

export function errorIn(fetched, otherwise = "The server could not be reached.") {
  const error = element("div", "", "alert bad");
  error.append(...((fetched && one("#error", fetched)?.childNodes) ?? [otherwise]));
  error.role = "alert";
  return prepare(error);
}

// Call it on whatever is put into the page. It shows times in the local zone, scrolls to the cited
// lines, and tells other scripts by the event "shown".
export function prepare(part) {
  for (const time of all("time", part)) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
  const marked = one(".scroll .marked", part);
  const scroll = marked?.closest("#evidence .scroll");
  if (scroll) scroll.scrollTop = marked.offsetTop - scroll.clientHeight / 3;
  else marked?.scrollIntoView({ block: "center" });
  part.dispatchEvent(new Event("shown", { bubbles: true }));
  return part;
}
