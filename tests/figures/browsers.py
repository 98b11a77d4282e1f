"""Chromium and Firefox behind one small interface. Both open only local files."""

import base64
import itertools
import json
import os
import shutil
import subprocess
import time
from contextlib import closing, contextmanager

import pytest

FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run"),
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.region.update.enabled": False,
    "network.proxy.type": 0,
    "app.update.enabled": False,
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "datareporting.policy.dataSubmissionEnabled": False,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
WEBDRIVER_KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue007",
    "PageDown": "\ue00f",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}
PATIENCE = 60  # seconds


class Browser:
    def open(self, path, width=1280, fragment=""):
        self.visit("about:blank")
        self.resize(width)
        self.visit(path.as_uri() + fragment)
        self.wait_for("document.querySelector('main').ariaBusy === 'false'")
        self.run("window.errors = []; addEventListener('error', (e) => errors.push(e.message))")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self.run(f"Boolean({condition})"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.05)

    def text(self, selector):
        """Of each such element that is on show."""
        return self.run(
            f"[...document.querySelectorAll({selector!r})]"
            ".filter((each) => each.checkVisibility()).map((each) => each.innerText)"
        )

    def is_in_sight(self, selector):
        """Whether all of it is in the window, with nothing over its middle."""
        return self.run(
            f"""((it, box = it.getBoundingClientRect()) => box.height > 0 && box.top >= 0
                && box.bottom <= innerHeight + 1 && box.right <= innerWidth && it.contains(
                document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
            )(document.querySelector({selector!r}))"""
        )

    def search(self, query):
        self.run(
            f"search.focus(); search.value = {query!r}; search.dispatchEvent(new Event('input'))"
        )


class Chromium(Browser):
    def __init__(self, page):
        self.visit, self.run, self._page = page.goto, page.evaluate, page

    def resize(self, width):
        self._page.set_viewport_size({"width": width, "height": 700})

    def press(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)

    def a4(self):
        return self._page.pdf(format="A4")


class Firefox(Browser):
    """Speaks WebDriver BiDi, which Firefox has built in."""

    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def visit(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, script):
        found = self._send(
            "script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True
        )
        assert found["type"] == "success", found
        return _plain(found["result"])

    def resize(self, width):
        size = {"width": width, "height": 700}
        self._send("browsingContext.setViewport", context=self._tab, viewport=size)

    def press(self, *keys):
        strokes = [
            {"type": way, "value": WEBDRIVER_KEYS[key]}
            for key in keys
            for way in ("keyDown", "keyUp")
        ]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self._send("input.performActions", context=self._tab, actions=[keyboard])

    def a4(self):
        page = {"width": 21, "height": 29.7}
        return base64.b64decode(
            self._send("browsingContext.print", context=self._tab, page=page)["data"]
        )


def _plain(result):
    value = result.get("value")
    return list(map(_plain, value)) if result["type"] == "array" else value


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]}")


@contextmanager
def chromium():
    """Playwright's browser object."""
    program = _program("chromium", "chromium-browser")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@contextmanager
def firefox(profile):
    program, websocket = _program("firefox-esr", "firefox"), pytest.importorskip("websocket")
    lines = (f'user_pref("{key}", {json.dumps(to)});\n' for key, to in FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    command = [program, "--headless", "--no-remote", "--profile", profile]
    with subprocess.Popen(
        [*command, "--remote-debugging-port=0"],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},  # or it keeps its own server
    ) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            socket = websocket.create_connection(
                f"{address}/session", PATIENCE, suppress_origin=True
            )
            with closing(socket):
                yield Firefox(socket)
        finally:
            process.terminate()
            process.communicate()
