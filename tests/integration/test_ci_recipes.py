"""Runs the commands of the manual's CI recipes against a broker."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

from product import BINARY, ROOT, environment, run

GITHUB, GITLAB = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.S))
JOBS = {
    "github": ([step["run"] for step in GITHUB["jobs"]["topology"]["steps"] if "run" in step], "summary.md"),
    "gitlab": (["\n".join(GITLAB["topology"]["script"])], GITLAB["topology"]["artifacts"]["reports"]["junit"]),
}


@pytest.mark.parametrize("service", JOBS)
def test_a_job_passes_until_the_broker_drifts(broker, vhost, channel, tmp_path, service):
    steps, report = JOBS[service]
    broker.add_user(service, "secret", "monitoring")
    broker.api("PUT", f"permissions/{vhost}/{service}", {"configure": "^$", "write": "^$", "read": "^$"})
    variables = {"RABBITMQ_API_URI": broker.url_as(service, "secret"), "GITHUB_STEP_SUMMARY": "summary.md"}
    env = environment(variables)
    env["PATH"] = f"{Path(BINARY).parent}:{env['PATH']}"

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
