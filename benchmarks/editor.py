"""How soon the editor shows an edit, and the next review after finishing."""

import statistics

from msgspec.structs import replace
from playwright.sync_api import Page, sync_playwright

from benchmarks import corpora, installation
from corpus.scheme.attributes import Answer
from corpus.structure import complete
from corpus.values import Range, Review, Span, Work

EDITS = 40
# From a key press to the end of the frame that shows its effect. The key is pressed as a frame begins, so that the
# wait for the screen's next refresh, which no page can shorten, is not counted.
EDIT = """async (index) => {
  const words = document.querySelectorAll(".sentence:not(.shut) [data-token]");
  const word = words[Math.floor(((index * 0.381966) % 1) * words.length)];
  word.scrollIntoView({ block: "center" });
  word.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, clientX: index * 10, clientY: 0 }));
  await new Promise((resolve) => setTimeout(resolve, 60));
  const count = () => new Set([...document.querySelectorAll(".span")].map((each) => each.dataset.span)).size;
  const before = count();
  const taken = await new Promise((resolve) => requestAnimationFrame(() => {
    const [began, painted] = [performance.now(), new MessageChannel()];
    sheet.dispatchEvent(new KeyboardEvent("keydown", { key: "h", bubbles: true }));
    painted.port1.onmessage = () => resolve(performance.now() - began);
    painted.port2.postMessage(0);
  }));
  if (count() !== before + 1) throw new Error("The edit is not drawn.");
  return taken;
}"""
FINISH = """() => new Promise((resolve) => {
  const [began, painted] = [performance.now(), new MessageChannel()];
  painted.port1.onmessage = () => resolve(performance.now() - began);
  const old = sheet.firstElementChild;
  const shown = new MutationObserver(() => {
    if (old.isConnected) return;
    shown.disconnect();
    requestAnimationFrame(() => painted.port2.postMessage(0));
  });
  shown.observe(sheet, { childList: true });
  sheet.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
})"""


def measure() -> dict[str, object]:
    usual = [
        replace(review, annotations=(replace(review.annotations[0], finished=()),)) for review in corpora.annotated(17)
    ]
    with installation.throwaway() as home, installation.server(home) as url:
        project = installation.project("editor", [*usual, _joined(usual)])
        pages = [f"{url}/p/{project.slug}/annotate/{each.pk}/" for each in project.sets.order_by("pk")]
        cookies = installation.session("a").cookies
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=installation.chromium())
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.context.add_cookies([{"name": each.name, "value": each.value or "", "url": url} for each in cookies])
            return {
                "edit painted, 320 words with 30 spans, median (ms)": _median(page, pages[0], EDIT, EDITS),
                "edit painted, over 5,000 words with 510 spans, median (ms)": _median(page, pages[-1], EDIT, EDITS),
                "finishing to the next review painted, median (ms)": _median(page, pages[1], FINISH, 10, pause=500),
            }


def _median(page: Page, address: str, script: str, times: int, pause: int = 0) -> float:
    page.goto(address)
    page.wait_for_selector(".sentence[aria-current]")
    taken = []
    for index in range(times):
        page.wait_for_timeout(pause)
        taken.append(page.evaluate(script, index))
    return round(float(statistics.median(taken)), 1)


def _joined(reviews: list[Review]) -> Review:
    """The reviews as one long one."""
    text = ""
    sentences: list[Range] = []
    labels: list[dict[str, Answer]] = []
    spans: list[Span] = []
    for review in reviews:
        shift, work = len(text), review.annotations[0]
        sentences += [(start + shift, end + shift) for start, end in review.sentences]
        labels += work.sentences
        for span in work.spans:
            links = {role: tuple(review.id + key for key in ids) for role, ids in span.links.items()}
            spans.append(
                replace(span, id=review.id + span.id, at=((span.start + shift, span.end + shift),), links=links)
            )
        text += f"{review.text}\n"
    assert len(text.split()) > 5000
    work = Work("a", sentences=tuple(labels), spans=tuple(spans))
    return complete(Review(id="long", text=text, sentences=tuple(sentences), annotations=(work,)))
