"""Headless Chromium and Firefox, and a server that sees whatever a page requests."""

import json
import os
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromiumService
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.ui import WebDriverWait
from support import run

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-smooth-scrolling",
]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path)
        if page is None and self.path != "/favicon.ico":
            self.server.strays.append(self.path)
        self.send_response(204 if page is None else 200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write((page or "").encode())

    def log_message(self, *_):
        pass


class Browser:
    def __init__(self, driver, server):
        self.driver, self.server, self.numbers = driver, server, count()
        self.origin = f"http://127.0.0.1:{server.server_port}"

    def open(self, page, size=(1400, 850), scheme="light"):
        path = f"/{next(self.numbers)}.html"
        self.server.pages = {path: page}
        self.resize(*size)
        self.prefer(scheme)
        self.driver.get(self.origin + path)
        self.settle()

    def report(self, *arguments, stdin="", **looks):
        self.open(run("check", "--format", "html", *arguments, stdin=stdin).stdout, **looks)

    def script(self, text, *arguments):
        return self.driver.execute_script(text, *arguments)

    def settle(self):
        self.script("return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        (found,) = self.all(selector)
        return found

    def texts(self, selector):
        return self.script("return Array.from(document.querySelectorAll(arguments[0]), e => e.textContent)", selector)

    def click(self, target):
        (self.one(target) if isinstance(target, str) else target).click()
        self.settle()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()

    def selection(self):
        """The title of the selected operator, whose box must be wholly in view."""
        box, view = self.one(".box[aria-selected=true]"), self.one("#scroller")
        inner, outer = self.script("return [...arguments].map(e => e.getBoundingClientRect())", box, view)
        assert all(inner[side] >= outer[side] for side in ("left", "top")), (inner, outer)
        assert all(inner[side] <= outer[side] for side in ("right", "bottom")), (inner, outer)
        return self.one("#inspector h2").text

    def complaints(self):
        """Script errors, refusals by the page's policy, and requests for anything but a page, since the last call."""
        strays, self.server.strays = self.server.strays, []
        return self.logged_faults() + strays


class Chromium(Browser):
    @staticmethod
    def start():
        options = webdriver.ChromeOptions()
        options.binary_location = installed("chromium")
        # Chromium's own sandbox refuses to start as root.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        return webdriver.Chrome(service=ChromiumService(installed("chromedriver")), options=options)

    def cdp(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def resize(self, width, height):
        self.cdp("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        self.cdp("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def download_to(self, folder):
        self.cdp("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))

    def drop(self, paths, x, y):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for step in "dragEnter", "dragOver", "drop":
            self.cdp("Input.dispatchDragEvent", type=step, x=x, y=y, data=data)

    def logged_faults(self):
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        urls = [each["request"]["url"] for each in requests if each.get("type") != "Document"]
        errors = [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]
        return errors + [url for url in urls if url.startswith("http") and not url.endswith("/favicon.ico")]


class Firefox(Browser):
    """What WebDriver has no command for is done by scripts in the browser's own window."""

    @staticmethod
    def start():
        options = webdriver.FirefoxOptions()
        options.binary_location = installed("firefox-esr")
        options.add_argument("-headless")
        options.set_preference("general.smoothScroll", False)
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.alwaysOpenPanel", False)
        options.set_preference("browser.chrome.site_icons", False)
        service = FirefoxService(installed("geckodriver"), service_args=["--allow-system-access"], log_path=os.devnull)
        driver = webdriver.Firefox(service=service, options=options)
        driver.set_window_size(1500, 1000)
        return driver

    def in_window(self, text, *arguments):
        self.driver.switch_to.default_content()
        with self.driver.context(self.driver.CONTEXT_CHROME):
            return self.script(text, *arguments)

    def resize(self, width, height):
        """A window cannot be as narrow as a phone, but the page's part of it can."""
        sizes = f"min-width: {width}px; max-width: {width}px; min-height: {height}px; max-height: {height}px"
        self.in_window("gBrowser.selectedBrowser.style.cssText = arguments[0]", sizes)

    def prefer(self, scheme):
        name = "layout.css.prefers-color-scheme.content-override"
        self.in_window("Services.prefs.setIntPref(...arguments)", name, ["dark", "light"].index(scheme))

    def download_to(self, folder):
        self.in_window("Services.prefs.setStringPref('browser.download.dir', arguments[0])", str(folder))

    def drop(self, paths, x, y):
        """Firefox cannot be made to drag a file, so the document at that point gets only the event."""
        target = self.script("return document.elementFromPoint(...arguments)", x, y)
        if target.tag_name == "iframe":
            self.driver.switch_to.frame(target)
        chooser = self.script(ADD_FILE_CHOOSER)
        chooser.send_keys("\n".join(map(str, paths)))
        self.script(DROP_CHOSEN_FILES, chooser)
        self.driver.switch_to.default_content()

    def logged_faults(self):
        return self.in_window(TAKE_ERRORS_OF_PAGES)


ADD_FILE_CHOOSER = """
return document.body.appendChild(Object.assign(document.createElement("input"), { type: "file", multiple: true }));
"""
DROP_CHOSEN_FILES = """
const dataTransfer = new DataTransfer();
for (const file of arguments[0].files) dataTransfer.items.add(file);
arguments[0].remove();
setTimeout(() => document.dispatchEvent(new DragEvent("drop", { dataTransfer })), 50);
"""
TAKE_ERRORS_OF_PAGES = """
const errors = Services.console.getMessageArray().filter((it) => it instanceof Ci.nsIScriptError && !it.flags);
Services.console.reset();
return errors.filter((it) => /^(http|file|about:srcdoc)/.test(it.sourceName)).map((it) => it.errorMessage);
"""

BROWSERS = {"chromium": Chromium, "firefox": Firefox}


def installed(program):
    assert shutil.which(program), f"install {program}"
    return shutil.which(program)


@contextmanager
def started(name):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, BROWSERS[name].start() as driver:
        server.pages, server.strays = {}, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        driver.set_script_timeout(300)
        yield BROWSERS[name](driver, server)
        server.shutdown()
