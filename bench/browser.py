"""Runs a script inside a report in headless Chromium."""

import html
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)

BEFORE = "<script>const errors = []; addEventListener('error', (event) => errors.push(event.message));</script>"
AFTER = """<script>
const until = async (test) => { while (!test()) await new Promise((resolve) => setTimeout(resolve, 10)); };
(async () => { BODY })().catch((error) => errors.push(String(error))).then((value) => {
  const answer = Object.assign(document.createElement("output"), { id: "answer" });
  answer.textContent = JSON.stringify({ value, errors });
  document.body.append(answer);
});
</script>"""


def chromium(*arguments: str) -> str:
    assert CHROMIUM
    with tempfile.TemporaryDirectory() as profile:
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        command = [CHROMIUM, "--headless", "--no-sandbox", "--window-size=1300,900", f"--user-data-dir={profile}"]
        return subprocess.run([*command, *offline, *arguments], capture_output=True, text=True, timeout=120).stdout


def evaluate(report: Path, body: str, wait: bool = True) -> Any:
    """What the body of an async function returns in a copy of the page. Waiting makes the page's clock virtual."""
    page = report.with_name("under-test.html")
    text = report.read_text(encoding="utf-8").replace("<head>", "<head>" + BEFORE, 1)
    page.write_text(text.replace("</body>", AFTER.replace("BODY", body) + "</body>"), encoding="utf-8")
    dom = chromium(*["--virtual-time-budget=20000"] * wait, "--dump-dom", page.as_uri())
    page.unlink()
    found = re.search(r'<output id="answer">(.*?)</output>', dom, re.DOTALL)
    assert found, "the script did not finish"
    answer = json.loads(html.unescape(found[1]))
    assert not answer["errors"], answer["errors"]
    return answer.get("value")
