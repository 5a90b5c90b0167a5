"""Opens pages in the Chromium on PATH, and checks what every page of ours must get right."""

import functools
import http.server
import shutil
import threading
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 740}


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert path, "Chromium is not on PATH: run scripts/install-system.sh"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def open_page(browser, viewport=DESKTOP, scheme="light"):
    """A fresh tab. Fails on leaving if the page raised a dialog or broke its content security policy."""
    complaints = []

    def note_refusal(message):
        if "Content Security Policy" in message.text:
            complaints.append(message.text)

    def note_dialog(dialog):
        complaints.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    with browser.new_context(viewport=viewport, color_scheme=scheme) as context:
        page = context.new_page()
        page.on("console", note_refusal)
        page.on("dialog", note_dialog)
        yield page
    assert not complaints, complaints


def assert_accessible(page):
    """No axe violation, contrast included, and no sideways scrolling of the page as a whole."""
    # Preloading would fetch the stylesheet by script, which our policy forbids.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    assert not found.violations_count, f"{page.url}\n{found.generate_report()}"
    overflow = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overflow <= 0, f"{page.url} is {overflow}px wider than the window"


class _QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve_folder(folder):
    """Serves a folder on loopback, and yields its address with no trailing slash."""
    handler = functools.partial(_QuietFiles, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
