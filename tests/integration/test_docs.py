"""The commands that the docs show, and the links between them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from product import BINARY, EXAMPLES, ROOT, environment, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_shell_blocks_run(page, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    path = {"PATH": f"{Path(BINARY).parent}:{environment()['PATH']}"}
    for block in blocks(page, "sh"):
        done = subprocess.run(
            ["bash", "-e"], input=block.encode(), cwd=tmp_path, env=environment(path), capture_output=True
        )
        assert done.returncode == 0, f"{block}\n{done.stderr.decode()}"


def test_the_guide_shows_the_real_output(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    path = {"PATH": f"{Path(BINARY).parent}:{environment()['PATH']}"}
    shown = re.findall(r"```sh\n([^`]*)```\n\n```text\n([^`]*)```", (ROOT / "docs" / "guide.md").read_text())
    assert len(shown) >= 4
    for commands, output in shown:
        assert (
            subprocess.check_output(["bash", "-ec", commands], cwd=tmp_path, env=environment(path), text=True) == output
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_need_a_server_use_real_options(page):
    for line in "".join(blocks(page, "console")).replace("\\\n", " ").splitlines():
        if found := re.match(r"\$ .*?(?:rabbitmq-graph|scripts/run) (diff|check|route|impact|wiki|tap)?(.*)", line):
            known = re.findall(r"--[a-z-]+", run(*filter(None, [found[1]]), "--help").stdout)
            assert set(re.findall(r" (--[a-z-]+)", " " + found[2])) <= set(known), line


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])


def test_the_example_page_is_up_to_date():
    lab = EXAMPLES / "hacklab"
    run("wiki", lab / "page.md", "--check", f"--read-topology={lab}/topology.json", f"--with={lab}/notes.yaml")
