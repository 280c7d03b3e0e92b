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
  const place = one(".scroll #here", part) ?? one(".scroll .marked", part);
  if (place) scrollToPlace(place);
  part.dispatchEvent(new Event("shown", { bubbles: true }));
  return part;
}

function scrollToPlace(place) {
  const scroll = place.closest(".scroll");
  if (place.matches("rect")) showMarksWhole(place.parentElement, scroll);
  const [box, frame] = [place.getBoundingClientRect(), scroll.getBoundingClientRect()];
  if (scroll.closest("#evidence")) scroll.scrollTop += box.top - frame.top - scroll.clientHeight / 3;
  else scrollBy(0, box.top - innerHeight / 2);
}

// A printed page is wider than a phone. Shrink it until its marks fit, and scroll to their left edge.
function showMarksWhole(page, scroll) {
  const margin = 12;
  const edges = (side) => all("rect", page).map((mark) => mark.getBoundingClientRect()[side]);
  const scale = (scroll.clientWidth - 2 * margin) / (Math.max(...edges("right")) - Math.min(...edges("left")));
  if (scale < 1) page.style.minWidth = `${scale * page.getBoundingClientRect().width}px`;
  scroll.scrollLeft += Math.min(...edges("left")) - scroll.getBoundingClientRect().left - margin;
}
