"""Runs a script against a page in a headless browser, offline. Needs `npm ci`."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any


def in_browser(file: Path, script: str, fragment: str = "", browser: str = "chromium", **options: object) -> Any:
    """Opens the file, and returns what `script` returns: the body of an async function of a Playwright `page`.

    `browser` is `chromium` or `firefox-esr`, and `options` are those of Playwright's `newPage`.
    An error in the page, or a request to the network, is raised.
    """
    request = {
        "executable": shutil.which(browser) or browser,
        "url": file.resolve().as_uri() + fragment,
        "script": script,
        "options": options,
    }
    driver = Path(__file__).with_suffix(".mjs")
    done = subprocess.run(["node", driver], input=json.dumps(request), capture_output=True, text=True, timeout=300)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    answer = json.loads(done.stdout)
    if answer["problems"]:
        raise RuntimeError("\n".join(answer["problems"]))
    return answer["result"]
