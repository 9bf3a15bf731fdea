"""Review at 100 and at 10,000 pending. Run it by name, with pytest -s."""

from statistics import median

from playwright.sync_api import expect

from tests.api.console import crowd

LOADS, PRESSES = 5, 40
FIRST_ROW = """new MutationObserver((_, observer) => {
  if (!document.querySelector(".queue li")) return;
  observer.disconnect();
  requestAnimationFrame(() => { window.firstRowAt = performance.now(); });
}).observe(document, {childList: true, subtree: true})"""
# From the event until the page has drawn its result and laid it out.
RESPONSE = """async (act) => {
  const start = performance.now();
  const box = document.querySelector("[type=search]");
  const press = new KeyboardEvent("keydown", {key: "j", bubbles: true});
  if (act === "j") document.body.dispatchEvent(press);
  else Object.assign(box, {value: act}).dispatchEvent(new Event("input"));
  for (let turn = 0; turn < 9; turn++) await null;
  document.body.offsetHeight;
  return performance.now() - start;
}"""


def test_measure(space, visit):
    shops = {size: space("shop", policy="strict") for size in (100, 10_000)}
    for size, shop in shops.items():
        crowd.credits(shop.app.gate, shop.agent("Helper"), size)
    page = visit().page
    page.add_init_script(FIRST_ROW)
    print("\npending  first row ms  all read ms  J ms  search key ms  poll bytes")
    for size, shop in shops.items():
        paints = []
        for _ in range(LOADS):
            page.goto("about:blank")
            page.goto(f"{shop.dev.url}/#/{shop.id}/review")
            expect(page.locator("article h2")).to_be_visible(timeout=60_000)
            paints.append(page.evaluate("window.firstRowAt"))
        expect(page.get_by_text(f"1–50 of {size:,}")).to_be_visible(timeout=300_000)
        whole = page.evaluate("performance.now()")
        keys = [page.evaluate(RESPONSE, "j") for _ in range(PRESSES)]
        expect(page.locator("article h2")).to_contain_text(f"customer-{PRESSES}")
        typed = [page.evaluate(RESPONSE, f"customer-{n % 10}") for n in range(PRESSES)]
        live = f"api/console/workspaces/{shop.id}/live"
        poll = page.evaluate(f"fetch('{live}').then((reply) => reply.text())")
        figures = median(paints), whole, median(keys), median(typed), len(poll)
        print(f"{size:7}" + "".join(f"{figure:13.1f}" for figure in figures))
