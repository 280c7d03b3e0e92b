"""axe-core's rules, on the pages that a crawl finds, in both themes."""

import lxml.html
import pytest
from axe_playwright_python.sync_playwright import Axe
from crawling import ORIGIN, crawl, is_page, stocked

pytestmark = pytest.mark.sqlite_only
UNFOLD = """for (const fold of document.querySelectorAll("details")) {
  fold.removeAttribute("name");
  fold.open = true;
}"""

# Only these are fetched: a whole result is large.
VIOLATIONS = "async (options) => (await axe.run(options)).violations"


def distinct(pages):
    """Pick few pages that between them have each kind of element that any has."""
    kinds = {
        address: {(each.tag, each.get("class")) for each in lxml.html.fromstring(text).iter()}
        | {address.partition("?")[0].split("/")[1]}
        for address, text in pages.items()
    }
    while any(kinds.values()):
        richest = max(kinds, key=lambda address: len(kinds[address]))
        covered = kinds.pop(richest)
        kinds = {address: found - covered for address, found in kinds.items()}
        yield richest


def test_no_page_breaks_a_rule(chromium, tmp_path):
    axe, faults = Axe(), set()
    with (
        stocked(tmp_path) as site,
        site.signed_in("owner") as client,
        chromium.new_context(base_url=ORIGIN) as context,
    ):

        def answer(route):
            """Serve the browser from this process."""
            response = client.get(route.request.url)
            headers = dict(response.headers)
            route.fulfill(status=response.status_code, headers=headers, body=response.content)

        context.route("**/*", answer)
        tab = context.new_page()
        pages = {at: response.text for at, _, response in crawl(client) if is_page(response)}
        for address in ["/signin", "/wiki/none", *distinct(pages)]:
            tab.goto(address)
            tab.evaluate(f"() => {{ {UNFOLD}; {axe.axe_script}\n}}")
            for theme, options in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})]:
                tab.emulate_media(color_scheme=theme)
                for rule in tab.evaluate(VIOLATIONS, options | {"resultTypes": ["violations"]}):
                    faults.add(
                        f"{rule['id']}, {theme}, {address}: {rule['nodes'][0]['html'][:120]}"
                    )

    assert len(pages) > 50
    assert not faults, "\n".join(sorted(faults))
