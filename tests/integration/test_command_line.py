"""Where the command's word may stand, and what its errors may say."""

import pytest
from product import EXAMPLES, error, run

SHOP = f"--read-topology={EXAMPLES}/shop/topology.json"
SECRET = "amqp://app:hunter2@host"


def test_options_may_stand_on_either_side_of_the_command():
    after = run("route", "events", "a.b", "--header", "check=1", SHOP, status=None).stdout
    assert after and run("--header", "check=1", SHOP, "route", "events", "a.b", status=None).stdout == after


@pytest.mark.parametrize("words", [["check"], ["route"], [""], ["[a,b]"], ["--", "-k"], ["--", "--k="]])
def test_any_word_can_be_a_key(words):
    assert words[-1] in run("route", SHOP, "events", *words, status=1).stdout


def test_help_comes_before_what_is_missing():
    assert "OLD [NEW]" in run("--help", "diff").stdout == run("diff", "--nonsense", "-h").stdout
    assert run("tap", "--version").stdout.startswith("rabbitmq-graph 1.")


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ([SHOP, f"--rules={SECRET}"], "unknown option --rules"),
        (["check", SHOP, "--layout", SECRET], "unknown option --layout"),
        (["check", SHOP, f"--stirct={SECRET}"], 'did you mean "--strict"'),
        (["check", SHOP, f"--strict={SECRET}"], "--strict takes no value"),
        (["check", SHOP, "--strict=false"], "--strict takes no value"),
        (["check", SHOP, "--password", "hunter2"], "unknown option --password"),
        (["check", SHOP, "-phunter2"], "unknown option -p"),
        (["check", SHOP, "--rules"], "--rules needs a value"),
        (["check", SHOP, "diff"], 'unexpected argument "diff"'),
        (["route", SHOP, "a", "b", SECRET], "unexpected argument"),
        (["route", SHOP, "a"], "KEY is missing"),
        (["tap"], "--store is missing"),
        ([SHOP, f"--help={SECRET}"], "--help takes no value"),
    ],
    ids=str,
)
def test_an_error_names_the_mistake_and_no_secret(arguments, expected):
    message = error(*arguments)
    assert expected in message and "hunter2" not in message
