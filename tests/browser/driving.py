"""Chromium, and a user of the page who notices whatever it does wrong on the way."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from subtyper.api.app import PAGE
from tests.services import missing

AXE = Path(__file__).parents[2] / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
DESKTOP, TABLET, PHONE = {"width": 1280, "height": 900}, {"width": 768, "height": 1024}, {"width": 390, "height": 844}
KEY = "open sesame"
# Long enough for a first analysis, which compiles the kernels, on a busy machine.
PATIENCE_MS = 120_000
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=PATIENCE_MS)


def need_page():
    if not (PAGE.is_dir() and AXE.exists()):
        missing("the page is not built: run `npm ci && npm run build` in frontend")


@contextmanager
def chromium():
    need_page()
    path = shutil.which("chromium") or missing("chromium is not installed")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=_FLAGS) as browser:
        yield browser


class Visitor:
    """A browser profile of its own. `faults` collects console errors and requests to other origins."""

    def __init__(self, browser, url, viewport=DESKTOP, **options):
        self.url, self.faults = url, []
        self.context = browser.new_context(base_url=url, viewport=viewport, reduced_motion="reduce", **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("request", self._check_origin)
        self.context.on("weberror", lambda event: self.faults.append(str(event.error)))
        self.context.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page = self.context.new_page()

    def _check_origin(self, request):
        if not request.url.startswith((f"{self.url}/", "blob:", "data:", "file:")):
            self.faults.append(f"request to {request.url}")

    def expect_refusal(self, status):
        """Chromium logs each refused request as an error, even one that the page then explains."""
        while not (logged := [fault for fault in self.faults if f"status of {status}" in fault]):
            self.context.wait_for_event("console")
        self.faults.remove(logged[0])

    def forgive(self, *causes):
        """Chromium logs each failed connection too."""
        self.faults[:] = [fault for fault in self.faults if not any(cause in fault for cause in causes)]

    def field(self, name):
        return self.page.get_by_role("combobox", name=name, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def choose(self, menu, item):
        self.page.get_by_role("button", name=menu).click()
        self.page.get_by_role("menuitem", name=item).click()

    def settle(self):
        """Waits until nothing is loading, and every figure is drawn."""
        waiting = "[aria-busy=true], [data-loading], div[role=img]:not(.js-plotly-plot)"
        expect(self.page.locator("main :is(h1, [role=alert])").first).to_be_visible()
        expect(self.page.locator(waiting).filter(visible=True)).to_have_count(0)

    def upload(self, data, annotations=None):
        self.page.goto("/")
        self.page.get_by_label("Drop your data table").set_input_files(data)
        if annotations:
            self.page.get_by_label("Sample annotations (optional)").set_input_files(annotations)
            expect(self.button(f"Remove {annotations.name}")).to_be_visible()
        self.button("Continue").click()

    def drop(self, title, *paths):
        """Drags files or folders from the disk onto a drop zone, as the system would."""
        zone = self.page.locator(".drop", has_text=title)
        zone.scroll_into_view_if_needed()
        box = zone.bounding_box()
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        devtools = self.context.new_cdp_session(self.page)
        for step in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": step, "data": data, **at})

    def run(self):
        self.button("Run analysis").click()
        self.await_verdict()

    def await_verdict(self):
        failed = self.page.get_by_role("alert").or_(self.page.get_by_text("This could not be finished"))
        expect(self.card("Verdict").or_(failed).first).to_be_visible()
        assert self.card("Verdict").is_visible(), self.page.locator("main").inner_text()
        self.settle()

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        expect(self.page.get_by_role("tabpanel", name=name).get_by_role("region").first).to_be_visible()
        self.settle()

    def move_k(self, k):
        control = self.page.get_by_role("radiogroup", name="Number of groups")
        control.get_by_text(str(k), exact=True).click()
        expect(control.get_by_role("radio", name=str(k), exact=True, include_hidden=True)).to_be_checked()
        self.settle()

    def plot(self, title):
        return self.card(title).locator(".js-plotly-plot")

    def drag(self, title, start, end):
        """A box on a figure, between two (x, y) shares of its main panel."""
        panel = self.plot(title).locator('.nsewdrag[data-subplot="xy"]')
        panel.evaluate("panel => panel.scrollIntoView({block: 'center'})")
        box = panel.bounding_box()
        first, last = ((box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end))
        self.page.mouse.move(*first)
        self.page.mouse.down()
        self.page.mouse.move(*last, steps=3)
        self.page.mouse.up()

    @contextmanager
    def saving(self, path):
        with self.page.expect_download() as download:
            yield download
        download.value.save_as(path)

    @contextmanager
    def delaying(self, address):
        """Holds back requests to this address until the block has ended."""
        held = []
        self.page.route(address, lambda route: held.append(route))
        with self.page.expect_request(address):
            yield
        for route in held:
            route.continue_()
        self.page.unroute(address)

    def audit(self):
        """No serious finding by axe, nothing that failed to load, and nothing wider than the window."""
        self.settle()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        # Text that is still fading in has too little contrast.
        self.page.evaluate("document.getAnimations().forEach(each => each.transitionProperty && each.finish())")
        found = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [
            (rule["id"], node["html"], node["failureSummary"])
            for rule in found
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]
        assert not serious, serious
        assert not self.button("Try again").count(), self.page.get_by_role("alert").all_inner_texts()
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def analyse(user, files, annotations=None, **spec):
    """Opens a finished analysis of the planted groups, and skips the form."""
    api = user.context.request
    parts = {"file": files / "counts.tsv", "annotations": annotations or files / "clinical.csv"}
    form = {
        field: {"name": path.name, "mimeType": "text/plain", "buffer": path.read_bytes()}
        for field, path in parts.items()
    }
    dataset = api.post("/api/v1/datasets", multipart=form).json()
    request = {"dataset_id": dataset["id"], "spec": {"k": [2, 4], "resamples": 50, "nulls": 0} | spec}
    analysis = api.post("/api/v1/analyses", data=request).json()
    user.page.goto(f"/#/analyses/{analysis['id']}?k=3")
    user.await_verdict()
    return user
