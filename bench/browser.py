"""Drives a report in headless Chromium, with real keys and clicks, over the DevTools pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Self

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PATIENCE_S = 240
KEY_CODES = {"Backspace": 8, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39}
HELPERS = """const errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
const until = async (test) => { while (!test()) await new Promise((resolve) => setTimeout(resolve, 10)); };"""


class Browser:
    """One tab with a profile of its own, which keeps what pages store until it is closed."""

    def __init__(self, report: Path) -> None:
        assert CHROMIUM
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        (its_input, self.output), (self.input, its_output) = os.pipe(), os.pipe()
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        options = ["--headless", "--no-sandbox", "--window-size=1300,900", f"--user-data-dir={self.folder.name}"]
        # Chromium expects the pipe on descriptors 3 and 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, "--remote-debugging-pipe"]
        self.process = subprocess.Popen(
            [*command, *options, *offline], stdin=its_input, stdout=its_output, stderr=subprocess.DEVNULL
        )
        os.close(its_input)
        os.close(its_output)
        self.received, self.count, self.events = b"", 0, set[str]()
        self.session: dict[str, str] = {}
        self.used = False
        self.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=self.folder.name)
        self.session = self.send("Target.attachToTarget", flatten=True, **self.send("Target.createTarget", url=""))
        self.send("Page.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.send("Page.addScriptToEvaluateOnNewDocument", source=HELPERS)
        self.open(report)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.output)  # Chromium exits when its pipe closes.
        try:
            self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
            os.close(self.input)
            self.folder.cleanup()

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.received:
            assert select.select([self.input], [], [], PATIENCE_S)[0], "Chromium does not answer"
            more = os.read(self.input, 1 << 20)
            assert more, "Chromium has stopped"
            self.received += more
        text, self.received = self.received.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        self.events.add(message.get("method", ""))
        return message

    def send(self, method: str, **parameters: object) -> Any:
        self.count += 1
        request = {"id": self.count, "method": method, "params": parameters, **self.session}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.count:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, report: Path) -> None:
        """Also reloads."""
        if self.used:
            time.sleep(1)  # Chromium passes stored values on in the background, and a reload at once can overtake them.
        self.events.clear()
        self.send("Page.navigate", url=report.resolve().as_uri())
        while "Page.loadEventFired" not in self.events:
            self.receive()
        self.used = True

    def evaluate(self, body: str) -> Any:
        """What the body of an async function returns. Fails if the page has met any error."""
        script = f"(async () => {{ {body} }})().then((value) => ({{ value, errors }}))"
        answer = self.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in answer, answer["result"]
        assert not answer["result"]["value"]["errors"], answer["result"]["value"]["errors"]
        return answer["result"]["value"].get("value")

    def press(self, *keys: str) -> None:
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            code = KEY_CODES.get(key) or ord(key.upper())
            event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": 8 if key.isupper() else 0}
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.send("Input.dispatchKeyEvent", type="keyUp", **event)

    def enter(self, text: str) -> None:
        self.send("Input.insertText", text=text)
        self.press("Enter")

    def click(self, x: float, y: float) -> None:
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def click_pixel(self, x: float, y: float) -> None:
        """Clicks a pixel of the photo that is open, after bringing it into view."""
        self.click(
            *self.evaluate(f"""await until(() => viewer.loaded);
            viewer.show({{ x: {x} - 50, y: {y} + 30, zoom: 2 }});
            const box = $("#viewer").getBoundingClientRect();
            return [box.x + box.width / 2 + 101, box.y + box.height / 2 - 59];""")
        )

    def take_download(self, name: str, to: Path) -> Path:
        file, deadline = Path(self.folder.name) / name, time.monotonic() + PATIENCE_S
        while not (file.exists() and file.stat().st_size):
            assert time.monotonic() < deadline, f"{name} was not downloaded"
            time.sleep(0.05)
        return Path(shutil.move(file, to))

    def screenshot(self) -> bytes:
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def pdf(self) -> bytes:
        """Once the page has drawn its pictures."""
        self.evaluate("""const canvases = [...document.querySelectorAll("figure canvas")];
            await until(() => canvases.every((canvas) => canvas.hasAttribute("width")));""")
        return base64.b64decode(self.send("Page.printToPDF", preferCSSPageSize=True)["data"])


def evaluate(report: Path, body: str) -> Any:
    with Browser(report) as browser:
        return browser.evaluate(body)
