"""A throw-away MediaWiki, from Debian's package, on a free loopback port."""

import json
import os
import subprocess
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

from lab.processes import Server, free_ports

INSTALLATION = Path("/usr/share/mediawiki")
ADMIN = "Admin"
ADMIN_PASSWORD = "a throw-away password"
BOT_PASSWORD = "0123456789abcdefghijklmnopqrstuv"
SETTINGS = """
$wgEnableUploads = true;
$wgUploadDirectory = __DIR__ . '/images';
$wgCacheDirectory = __DIR__ . '/cache';
$wgTmpDirectory = __DIR__;
$wgArticlePath = '/wiki/$1';
$wgRateLimits = [];
$wgJobRunRate = 0;
$wgPingback = false;
require __DIR__ . '/extra.php';
"""
# Serves /wiki/TITLE, as a web server's rewrite rule does.
ROUTER = f"""<?php
if (!str_starts_with($_SERVER['REQUEST_URI'], '/wiki/')) return false;
$_SERVER['SCRIPT_NAME'] = '/index.php';
require '{INSTALLATION}/index.php';
"""


class MediaWiki(Server):
    """`api` acts as a person: the administrator, who also owns the bot passwords."""

    def __init__(self) -> None:
        super().__init__("MediaWiki")
        (self.port,) = free_ports(1)
        self.address = f"http://127.0.0.1:{self.port}"
        self._environment = {"PATH": os.environ["PATH"], "MW_CONFIG_FILE": str(self._folder / "LocalSettings.php")}
        self._browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def configure(self, php: str) -> None:
        """Replaces the extra settings, from the next request on."""
        (self._folder / "extra.php").write_text(f"<?php\n{php}\n")

    def add_bot(self, name: str, grants: str) -> dict[str, str]:
        """Returns the environment that logs in as it."""
        self._maintain("createBotPassword.php", f"--appid={name}", f"--grants={grants}", ADMIN, BOT_PASSWORD)
        return {"MEDIAWIKI_USER": f"{ADMIN}@{name}", "MEDIAWIKI_PASSWORD": BOT_PASSWORD}

    def api(self, **parameters: str) -> Any:
        form = urllib.parse.urlencode({"format": "json", "formatversion": "2"} | parameters).encode()
        with self._browser.open(f"{self.address}/api.php", form, timeout=120) as reply:
            answer = json.load(reply)
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer

    def token(self, kind: str = "csrf") -> str:
        return str(self.api(action="query", meta="tokens", type=kind)["query"]["tokens"][f"{kind}token"])

    def edit(self, title: str, text: str) -> None:
        self.api(action="edit", title=title, text=text, token=self.token())

    def revisions(self, title: str) -> Any:
        """Newest first, each with its `content` and `comment`."""
        reply = self.api(action="query", titles=title, prop="revisions", rvprop="content|comment", rvlimit="max")
        return reply["query"]["pages"][0]["revisions"]

    def uploads(self, name: str) -> Any:
        """The versions of a file, newest first, each with its `sha1`."""
        reply = self.api(action="query", titles=f"File:{name}", prop="imageinfo", iiprop="sha1", iilimit="max")
        return reply["query"]["pages"][0].get("imageinfo", [])

    def _maintain(self, script: str, *arguments: str) -> None:
        command = ["php", str(INSTALLATION / "maintenance" / script), *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{script} failed:\n{done.stdout}{done.stderr}")

    def _install(self) -> None:
        self._maintain(
            "install.php",
            "--dbtype=sqlite",
            f"--dbpath={self._folder}",
            f"--confpath={self._folder}",
            f"--server={self.address}",
            "--scriptpath=",
            f"--pass={ADMIN_PASSWORD}",
            "Lab",
            ADMIN,
        )
        with (self._folder / "LocalSettings.php").open("a") as settings:
            settings.write(SETTINGS)
        (self._folder / "router.php").write_text(ROUTER)
        self.configure("")

    def _start(self) -> None:
        self._install()
        # The opcode cache makes a request several times quicker, but must see each change of the settings.
        options = ["-d", "opcache.enable_cli=1", "-d", f"opcache.blacklist_filename={self._folder}/uncached.txt"]
        (self._folder / "uncached.txt").write_text(f"{self._folder}/extra.php\n")
        serve = ["-S", f"127.0.0.1:{self.port}", "-t", str(INSTALLATION), f"{self._folder}/router.php"]
        self._spawn(["php", *options, *serve], self._environment)
        self._await_output("Development Server")
        self.api(
            action="clientlogin",
            username=ADMIN,
            password=ADMIN_PASSWORD,
            loginreturnurl=self.address,
            logintoken=self.token("login"),
        )
