"""The archive that scripts/package makes: in an otherwise empty root, and in the manual's CI recipes."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
import yaml

from product import BINARY, EXAMPLES, ROOT, SANITIZED, environment, run
from tapping import rows
from lab.processes import self_signed
from tls_front import tls_front

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not shipped")

RECIPES = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.S)
GITHUB, GITLAB = (yaml.safe_load(text) for text in RECIPES)
# What a GitHub runner does before each step.
TAKE_PATH = 'touch "$GITHUB_PATH"; PATH=$(tail -1 "$GITHUB_PATH"):$PATH\n'
JOBS = {
    "github": (
        [TAKE_PATH + step["run"] for step in GITHUB["jobs"]["topology"]["steps"] if "run" in step],
        "summary.md",
    ),
    "gitlab": (
        ["\n".join(GITLAB["topology"]["before_script"] + GITLAB["topology"]["script"])],
        GITLAB["topology"]["artifacts"]["reports"]["junit"],
    ),
}
HOST = "broker.test"


@pytest.fixture(scope="module")
def archive():
    made = subprocess.run(
        [ROOT / "scripts/package", Path(BINARY).parent], check=True, stdout=subprocess.PIPE, text=True
    )
    return Path(made.stdout.strip())


@pytest.fixture(scope="module")
def root(archive, tmp_path_factory):
    """Holds the archive, under an awkward name, a link to its program, a name for this machine and a /dev/null."""
    root = tmp_path_factory.mktemp("root")
    (root / "my tools: 1").mkdir()
    subprocess.run(["tar", "-xzf", archive, "--strip-components=1", "-C", root / "my tools: 1"], check=True)
    (root / "graph").symlink_to("my tools: 1/bin/rabbitmq-graph")
    (root / "etc").mkdir()
    (root / "etc/hosts").write_text(f"127.0.0.1 {HOST}\n")
    (root / "dev").mkdir()
    (root / "dev/null").touch()
    for writable in (root, root / "dev/null"):
        writable.chmod(0o777)
    return root


@pytest.fixture(scope="module")
def start(root):
    """Starts the program in that root, as a user without privileges."""
    ways = [
        lambda folder: ["chroot", "--userspec=65534:65534", folder],
        lambda folder: ["unshare", "-U", "-r", f"--root={folder}"],
    ]
    for way in ways:
        if shutil.which(way("/")[0]) and subprocess.run([*way("/"), "true"], capture_output=True).returncode == 0:
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            bare = {"PATH": os.environ["PATH"]}
            return lambda *arguments: subprocess.Popen([*way(root), "/graph", *arguments], env=bare, **pipes)
    pytest.skip("neither chroot nor a user namespace is to be had")


def finish(process, status=0):
    output, notices = process.communicate(timeout=120)
    assert process.returncode == status, notices
    return output + notices


def test_it_is_named_for_its_version_and_carries_the_licences(archive, root):
    assert archive.name == f"{run('--version').stdout.strip().replace(' ', '-')}-linux-{os.uname().machine}.tar.gz"
    assert archive.stat().st_size <= 30_000_000
    texts = [file.name for file in (root / "my tools: 1/share/doc/rabbitmq-graph/licences").rglob("*")]
    for name in ("libc6", "libcurl", "libgvc", "libssl", "librabbitmq", "fonts-dejavu", "libcli11", "LGPL-2.1"):
        assert any(text.startswith(name) for text in texts), name


@pytest.mark.parametrize("name, layout", [("a.png", "dot"), ("b.png", "neato"), ("c.html", "auto"), ("d.pdf", "auto")])
def test_it_draws_in_an_empty_root(root, start, name, layout):
    shutil.copy(EXAMPLES / "shop/topology.json", root)
    arguments = ["--read-topology=topology.json", "--view=flow", f"--layout={layout}"]
    assert finish(start(*arguments, "-o", name)) == ""
    if name.endswith(".pdf"):
        assert b"mailer" in subprocess.run(["pdftotext", root / name, "-"], capture_output=True).stdout
    else:
        run(*arguments, "-o", f"here-{name}", cwd=root)
        assert (root / name).read_bytes() == (root / f"here-{name}").read_bytes()


def test_it_reads_and_taps_a_broker_by_name_over_tls(broker, vhost, channel, root, start, tmp_path):
    certificate, key = self_signed(tmp_path, HOST)
    channel.queue_declare("orders", durable=True)
    channel.confirm_delivery()
    with tls_front(broker.http_port, certificate, key) as api, tls_front(broker.amqp_port, certificate, key) as amqp:
        source = [f"--url=https://{HOST}:{api}", f"--vhost={vhost}"]
        assert "--cacert" in finish(start(*source), status=2)
        # Where SUSE and then Red Hat keep their authorities.
        for place in ("etc/ssl/ca-bundle.pem", "etc/pki/tls/certs/ca-bundle.crt"):
            shutil.rmtree(root / "etc/ssl", ignore_errors=True)
            (root / place).parent.mkdir(parents=True)
            shutil.copy(certificate, root / place)
            assert "orders" in finish(start(*source, "--no-wait"))

        tap = start(
            "tap", "--store=tap.db", *source, f"--amqp-url=amqps://{HOST}:{amqp}", "--enable-tracing", "--for=2m"
        )
        assert "recording" in tap.stderr.readline()
        channel.basic_publish("", "orders", b"")
        tap.send_signal(signal.SIGINT)
        assert "Recorded 1 message" in finish(tap)
    assert rows(root / "tap.db", "SELECT queues FROM messages") == [('["orders"]',)]


def test_actionlint_accepts_the_workflow():
    if not shutil.which("actionlint"):
        pytest.skip("actionlint, from conda-forge, is not on the PATH")
    subprocess.run(["actionlint", "-"], input=RECIPES[0], text=True, check=True)


@pytest.mark.parametrize("service", JOBS)
def test_a_job_passes_until_the_broker_drifts(archive, broker, vhost, channel, tmp_path, service):
    steps, report = JOBS[service]
    broker.add_user(service, "secret", "monitoring")
    broker.api("PUT", f"permissions/{vhost}/{service}", {"configure": "^$", "write": "^$", "read": "^$"})
    variables = {"RABBITMQ_API_URI": broker.url_as(service, "secret"), "GITHUB_STEP_SUMMARY": "summary.md"}
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "TMPDIR": str(tmp_path),
        "GITHUB_PATH": "path.txt",
        "XDG_CACHE_HOME": str(tmp_path),
    }
    env = environment(variables | runner | {"RABBITMQ_GRAPH_DOWNLOAD": archive.as_uri()})

    def job():
        return {subprocess.run(["bash", "-ec", step], cwd=tmp_path, env=env).returncode for step in steps}

    (tmp_path / "broker").mkdir()
    (tmp_path / "broker" / "rules.yaml").touch()
    channel.queue_declare("orders", durable=True)
    run("--save-topology=broker/topology.json", env=variables, cwd=tmp_path)
    assert job() == {0}

    channel.queue_declare("refunds", durable=True, arguments={"x-dead-letter-exchange": "absent"})
    assert max(job()) == 1
    assert "queue refunds" in (tmp_path / report).read_text()
