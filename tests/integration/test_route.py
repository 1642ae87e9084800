import pika
import pytest

from declared import bind, dead_letter, exchange, queue, shovel, source
from product import EXAMPLES, diagram, edges, error, names, run


def reached(*arguments):
    return names(diagram("route", *arguments, status=None), "queue")


@pytest.fixture
def shop(tmp_path):
    return source(
        tmp_path,
        exchange("orders", arguments={"alternate-exchange": "lost"}),
        exchange("audit", "fanout"),
        exchange("lost", "direct"),
        queue("billing", dead_letter("lost", "kept")),
        queue("log"),
        queue("strays"),
        bind("orders", "billing", "order.*"),
        bind("orders", "audit", "order.#", to="exchange"),
        bind("audit", "log"),
        bind("audit", "orders", to="exchange"),
        bind("lost", "strays", "kept"),
    )


def test_each_hop_shows_its_binding_and_a_cycle_ends(shop):
    assert run("route", "orders", "order.created", shop).stdout == (
        '"order.created" to exchange orders (topic)\n'
        '  -["order.#"]-> exchange audit (fanout)\n'
        "    -> exchange orders (topic), see above\n"
        "    -> queue log, consumers not visible\n"
        '  -["order.*"]-> queue billing, consumers not visible\n'
        "\n"
        "Reaches 2 queues: billing, log\n"
    )


def test_the_alternate_exchange_takes_only_what_no_binding_does(shop):
    drawn = diagram("route", "orders", "kept", shop)
    assert names(drawn) == ["lost", "orders", "strays"]
    assert [ends[:2] for ends in edges(drawn, "alternate")] == [("orders", "lost")]
    assert "lost" not in names(diagram("route", "orders", "order.created", shop))


def test_an_unroutable_message_shows_the_nearest_bindings_first(tmp_path):
    keys = ["invoice.#", "order.*.eu", "stock.moved", "user.*", "zzz"]
    read = source(tmp_path, exchange("x"), queue("q"), *(bind("x", "q", key) for key in keys))
    lines = run("route", "x", "ordr.cancelled.eu", read, status=1).stdout.splitlines()
    assert "Unroutable: the message reaches no queue." in lines
    assert lines[lines.index("Nearest bindings:") + 1] == '  exchange x -["order.*.eu"]-> queue q'


def test_the_default_exchange_goes_by_name(shop):
    assert reached("", "billing", shop) == reached("amq.default", "billing", shop) == ["billing"]
    assert 'did you mean "billing"?' in run("route", "", "biling", shop, status=1).stdout


def test_header_values_are_typed(tmp_path):
    values = {"number": 5, "text": "5", "flag": True, "word": "five"}
    read = source(
        tmp_path,
        exchange("x", "headers"),
        *(queue(name) for name in values),
        *(bind("x", name, arguments={"n": value}) for name, value in values.items()),
    )
    for typed, name in {"5": "number", '"5"': "text", "true": "flag", "five": "word"}.items():
        assert reached("x", "", f"--header=n={typed}", read) == [name]
    assert "unknown: -[n=5]-> queue number" in run("route", "x", "", "--header=n=5.0", read).stdout
    assert '-[n="5"]-> queue text' in run("route", "x", "", "--header=n=6", read, status=1).stdout


@pytest.mark.parametrize("kind, word", [("x-consistent-hash", "one of"), ("x-random", "one of"), ("x-new", "unknown")])
def test_what_cannot_be_known_is_said(tmp_path, kind, word):
    read = source(tmp_path, exchange("x", kind), queue("a"), queue("b"), bind("x", "a", "1"), bind("x", "b", "1"))
    text = run("route", "x", "key", read).stdout
    assert text.count(f"  {word}: ") == 2
    assert "Reaches" not in text


def test_a_delayed_exchange_routes_by_its_inner_type(tmp_path):
    later = exchange("x", "x-delayed-message", {"x-delayed-type": "direct"})
    read = source(tmp_path, later, queue("a"), queue("b"), bind("x", "a", "k"), bind("x", "b", "#"))
    assert reached("x", "k", read) == ["a"]


def test_a_shovel_carries_the_message_on_with_its_own_key(tmp_path):
    read = source(
        tmp_path,
        *(exchange(name) for name in "xy"),
        *(queue(name) for name in "ab"),
        bind("y", "a", "moved"),
        bind("y", "b", "old.#"),
        shovel(
            "s",
            {"src-exchange": "x", "src-exchange-key": "old.*", "dest-exchange": "y", "dest-exchange-key": "moved"},
        ),
    )
    assert reached("x", "old.one", read) == ["a"]
    run("route", "x", "new.one", read, status=1)


def test_a_binding_to_a_missing_queue_delivers_nothing(tmp_path):
    read = source(tmp_path, exchange("x", "fanout"), bind("x", "gone"))
    assert "queue gone (does not exist)" in run("route", "x", "", read, status=1).stdout


def test_many_hashes_and_long_chains_are_no_trouble(tmp_path):
    chain = [part for i in range(5000) for part in (exchange(f"x{i}"), bind(f"x{i}", f"x{i + 1}", "#", to="exchange"))]
    read = source(tmp_path, *chain, exchange("x5000"), queue("q"), bind("x5000", "q", "#.a." * 60 + "b"))
    run("route", "x0", "a." * 120 + "c", read, status=1)
    assert reached("x0", "a." * 120 + "b", read) == ["q"]


def test_an_exchange_in_several_vhosts_needs_one_chosen(tmp_path):
    parts = [(exchange("x", vhost=v), queue(f"q{v}", vhost=v), bind("x", f"q{v}", "#", vhost=v)) for v in "ab"]
    read = source(tmp_path, *parts[0], *parts[1], bind("amq.topic", "qb", "#", vhost="b"))
    assert "choose one with --vhost" in error("route", "x", "k", read)
    assert reached("x", "k", "--vhost=a", read) == ["qa"]
    assert reached("amq.topic", "k", read) == ["qb"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["order", "k"], 'there is no exchange "order"; did you mean "orders"?'),
        (["billing", "k"], '"billing" is a queue'),
        (["orders", "k" * 256], "at most 255 bytes"),
        (["orders", "k", "--header=format"], "NAME=VALUE"),
        (["orders", "k", "--header=CC=a"], "a list of keys"),
    ],
)
def test_mistakes_are_explained(shop, arguments, message):
    assert message in error("route", *arguments, shop)


def test_a_route_ends_at_the_applications(broker, vhost, channel, live):
    channel.queue_declare("mail", durable=True)
    channel.queue_bind("mail", "amq.topic", "#.MAN.#")
    channel.basic_consume("mail", print, consumer_tag="mailer")
    broker.wait_for_consumers(vhost, 1)
    assert "queue mail\n    -> application mailer\n" in run("route", "amq.topic", "MAN", *live).stdout


def test_activemq_forwarding_is_followed():
    read = f"--read-topology={EXAMPLES / 'activemq' / 'activemq.xml'}"
    assert "Consumer.web.VirtualTopic.Prices" in reached("VirtualTopic.Prices", "", read)
    assert "billing" in reached("", "orders", read)


def test_a_void_header_binding_is_never_said_to_miss(channel, live):
    channel.queue_declare("q", durable=True)
    channel.queue_bind("q", "amq.headers", arguments={"id": None})
    channel.confirm_delivery()
    channel.basic_publish("amq.headers", "", "", pika.BasicProperties(headers={"id": 7}), mandatory=True)
    assert reached("amq.headers", "", "--header=id=7", "--no-wait", *live) == ["q"]
    run("route", "amq.headers", "", "--no-wait", *live, status=1)
