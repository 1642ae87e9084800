"""Runs `check` and reads its report."""

import json

from product import run


def report(*arguments):
    done = run("check", *arguments, "--format=json", status=None)
    assert done.returncode < 2, done.stderr
    result = json.loads(done.stdout)
    assert done.returncode == (1 if result["errors"] else 0)
    return result


def each_finding(*arguments):
    """With those that share a cause taken apart again."""
    return [each | member for each in report(*arguments)["findings"] for member in each.get("objects", [{}])]


def found(*arguments):
    return [(finding["id"], finding["name"]) for finding in each_finding(*arguments)]
