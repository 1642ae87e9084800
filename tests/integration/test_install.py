"""The product outside its checkout: from the package, installed, and from a clone."""

import os
import pty
import select
import subprocess
from pathlib import Path

import pytest
from product import BINARY, ROOT, SANITIZED, environment

from lab.processes import wait_until

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not shipped")


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_installation(prefix, folder):
    binary, example = prefix / "bin/rabbitmq-graph", prefix / "share/doc/rabbitmq-graph/examples/hacklab/topology.json"
    assert call(binary, "--version").startswith("rabbitmq-graph 1.")
    for name, start in (("map.png", b"\x89PNG"), ("lab.html", b"<!DOCTYPE html>")):
        call("env", "PATH=/nowhere", binary, f"--read-topology={example}", "-o", name, cwd=folder)
        assert (folder / name).read_bytes().startswith(start)
    page = subprocess.run(["man", "--warnings", "-l", prefix / "share/man/man1/rabbitmq-graph.1"], capture_output=True)
    assert b"--read-topology=FILE" in page.stdout and b"--enable-tracing" in page.stdout and not page.stderr


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The .deb, and the prefix that it unpacks to."""
    folder = tmp_path_factory.mktemp("package")
    call("cpack", "-B", folder, cwd=Path(BINARY).parent)
    (deb,) = folder.glob("rabbitmq-graph_*.deb")
    call("dpkg-deb", "--extract", deb, folder / "root")
    return deb, folder / "root/usr"


def test_the_package(package, tmp_path):
    deb, prefix = package
    check_installation(prefix, tmp_path)
    depends = call("dpkg-deb", "--field", deb, "Depends")
    assert all(name in depends for name in ("graphviz", "fonts-dejavu-core", "libgvc", "libcurl", "librabbitmq"))


def test_cmake_installs(tmp_path):
    call("cmake", "--install", Path(BINARY).parent, "--prefix", tmp_path / "prefix")
    check_installation(tmp_path / "prefix", tmp_path)


def test_a_clone_configures_the_release_without_the_tests(tmp_path):
    """Building it would repeat the build under test, which in CI is made from a clean clone."""
    call("git", "clone", "--quiet", ROOT.as_uri(), tmp_path)
    call("cmake", "--preset", "release", cwd=tmp_path)
    commands = call("ninja", "-C", "build", "-t", "commands", "rabbitmq-graph", "manuals", cwd=tmp_path)
    assert "-O2" in commands and "write-manuals" in commands and "tests/" not in commands


def test_the_readmes_first_command(tmp_path):
    command = (
        "scripts/run --read-topology=examples/estate/topology.json --with=examples/estate/notes.yaml --view=services"
    )
    assert f"{command} -o map.png" in (ROOT / "README.md").read_text()
    assert call(*command.split(), "-o", tmp_path / "map.png", cwd=ROOT) == ""
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def complete_in_zsh(functions, typed, home):
    """Zsh completes only at a terminal. Returns the arguments that the completed line has."""
    (home / ".zshrc").write_text(
        f"""fpath=({functions} $fpath); autoload -U compinit; compinit -uD; PS1=ready
        rabbitmq-graph() {{ print -rn "$*" > {home}/completed; exit; }}"""
    )
    ours, theirs = pty.openpty()
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "start_new_session": True}
    shell = subprocess.Popen(["zsh", "-di"], env=environment({"ZDOTDIR": str(home), "TERM": "xterm"}), **terminal)
    try:
        wait_until(lambda: select.select([ours], [], [], 0)[0] and b"ready" in os.read(ours, 4096), "the prompt")
        os.write(ours, f"rabbitmq-graph {typed}\t\n".encode())
        shell.wait(20)
    finally:
        shell.kill()
    return (home / "completed").read_text()


@pytest.mark.parametrize(
    "typed, expected", [("che", "check"), ("--format=mer", "mermaid"), ("check --stri", "--strict")]
)
def test_completions(package, typed, expected, tmp_path):
    share = package[1] / "share"
    words = typed.replace("=", " = ")
    bash = f"""source {share}/bash-completion/completions/rabbitmq-graph
        COMP_WORDS=(rabbitmq-graph {words}) COMP_CWORD={len(words.split())}
        _rabbitmq_graph; echo "${{COMPREPLY[@]}}" """
    assert call("bash", "-c", bash).split() == [expected]
    fish = f"source {share}/fish/vendor_completions.d/rabbitmq-graph.fish; complete -C 'rabbitmq-graph {typed}'"
    assert expected in call("fish", "--no-config", "-c", fish)
    assert complete_in_zsh(share / "zsh/vendor-completions", typed, tmp_path).endswith(expected)
