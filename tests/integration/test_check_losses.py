"""Each finding about lost or doubled messages, made to happen on a real broker, beside a near miss that is sound.

A scenario takes `sound`, declares its topology, and gives the finding's id and object with a function that sends a
message and tells whether harm came of it.
"""

import json
import time

import pika
import pytest

from checking import found
from declared import bind, dead_letter, definitions, exchange, policy, queue, shovel
from lab.processes import wait_until
from lab.rabbitmq import path

QUORUM = {"x-queue-type": "quorum"}
# Far longer than a broker takes to move a message, where a test must see that one does not come.
GRACE = 0.7


class Lab:
    def __init__(self, broker, vhost, channel, patience):
        self.broker, self.vhost, self.channel = broker, vhost, channel
        self.major = int(broker.api("GET", "overview?disable_stats=true")["rabbitmq_version"].split(".")[0])
        self.patience = patience
        self.notes = ""
        channel.confirm_delivery()

    def declare(self, *parts):
        self.broker.api("POST", "definitions", definitions(*parts, vhost=self.vhost))

    def shovel(self, name, value):
        uri = f"amqp:///{self.vhost}"
        self.declare(shovel(name, {"src-uri": uri, "dest-uri": uri} | value))

    def await_shovels(self, count):
        def running():
            return [each.get("state") for each in self.broker.api("GET", path("shovels", self.vhost))]

        wait_until(lambda: running() == ["running"] * count, "the shovels")

    def send(self, to, key="", **headers):
        self.channel.basic_publish(to, key, b"m", pika.BasicProperties(headers=headers))

    def depth(self, name):
        return self.channel.queue_declare(name, passive=True).method.message_count

    def take(self, name, seconds=30):
        """The delivery tag of the next message, or None."""
        deadline = time.monotonic() + seconds
        while not (method := self.channel.basic_get(name)[0]) and time.monotonic() < deadline:
            time.sleep(0.02)
        return method and method.delivery_tag

    def reject(self, name):
        self.channel.basic_reject(self.take(name), requeue=False)

    def misses(self, name):
        return not self.take(name, self.patience)


def till_sends_to(kind, name, key=""):
    """Notes that say so."""
    nodes = [{"name": "till", "kind": "application"}, {"name": name, "kind": kind}]
    return json.dumps({"nodes": nodes, "flows": [{"from": "till", "to": name, "label": key}]})


def parking():
    return [exchange("dlx", "fanout"), queue("parked"), bind("dlx", "parked")]


def expiry_cycle(lab, sound):
    first = dead_letter("", "b", ttl=None if sound else 20)
    lab.declare(queue("a", first), queue("b", dead_letter("", "a", ttl=20)))

    def stay_empty():
        # A message on its way between the two is in neither.
        return all(time.sleep(GRACE / 10) or lab.depth("a") + lab.depth("b") == 0 for _ in range(10))

    def harm():
        lab.send("", "b")
        if sound:
            return lab.misses("a")
        wait_until(stay_empty, "the broker to drop the message")
        return True

    return ("dead-letters-lost", "a"), harm


def queue_that_expires_first(lab, sound):
    def waiting_queue(name, scale):
        return queue(
            name, dead_letter("", "work", ttl=2500 * scale) | {"x-expires": (60000 if sound else 2000) * scale}
        )

    # One that is quick enough to try could be gone before `check` has seen it.
    lab.declare(queue("work"), waiting_queue("wait", 1000))

    def harm():
        lab.declare(waiting_queue("quick", 1))
        lab.send("", "quick")
        return not lab.take("work", 2.5 + lab.patience)

    return ("expires-before-ttl", "wait"), harm


def delivery_limit(lab, sound):
    limit = {} if lab.major >= 4 else {"x-delivery-limit": 20}
    lab.declare(*parking(), queue("work", QUORUM | limit | (dead_letter("dlx") if sound else {})))

    def harm():
        lab.send("", "work")
        for _ in range(21):
            lab.channel.basic_reject(lab.take("work"), requeue=True)
        return lab.misses("parked") and lab.misses("work")

    return ("dropped-after-redelivery", "work"), harm


def rejecting_loses(lab):
    lab.send("", "work")
    lab.reject("work")
    return lab.misses("parked")


def shadowed_dead_letters(lab, sound):
    keep = {"dead-letter-exchange": "dlx"}
    cap = {"max-length": 9} | (keep if sound else {})
    lab.declare(*parking(), queue("work"), policy("keep", "^work", keep), policy("cap", "^work", cap, 5))
    return ("policy-shadowed", "work"), lambda: rejecting_loses(lab)


def shadowed_alternate(lab, sound):
    spare = policy("spare", "^in$", {"alternate-exchange": "dlx"}, 9 if sound else 0)
    lab.declare(
        *parking(),
        exchange("in"),
        queue("work"),
        bind("in", "work", "a"),
        spare,
        policy("cap", "", {"max-length": 9}, 5),
    )
    return ("policy-shadowed", "in"), lambda: lab.send("in", "b") or lab.misses("parked")


def policy_for_another_type(lab, sound):
    retry = policy("retry", "^work$", {"dead-letter-exchange": "dlx", "delivery-limit": 5})
    lab.declare(*parking(), retry, queue("work", QUORUM if sound else {}))
    return ("policy-not-applicable", "work"), lambda: rejecting_loses(lab)


def retry_through_a_shared_exchange(lab, sound):
    back = dead_letter("", "mailer", ttl=20) if sound else dead_letter("news", ttl=20)
    lab.declare(
        exchange("news"),
        exchange("again", "fanout"),
        queue("mailer", dead_letter("again")),
        queue("ledger"),
        queue("later", back),
        bind("news", "mailer", "order.*"),
        bind("news", "ledger", "*.paid"),
        bind("again", "later"),
    )

    def harm():
        lab.send("news", "order.paid")
        lab.reject("mailer")
        assert lab.take("mailer") and lab.take("ledger")
        return bool(lab.take("ledger", GRACE if sound else 30))

    return ("retry-duplicates", "mailer"), harm


def picky_alternate(lab, sound):
    lab.declare(
        exchange("in", "direct", {"alternate-exchange": "spare"}),
        exchange("spare"),
        queue("strays"),
        bind("spare", "strays", "#" if sound else "*"),
    )
    return ("alternate-drops", "in"), lambda: lab.send("in", "two.words") or lab.misses("strays")


def shovel_into_its_own_source(lab, sound):
    lab.declare(
        exchange("x"), queue("out"), queue("count", {"x-max-length": 9}), bind("x", "out", "a"), bind("x", "count", "#")
    )
    lab.shovel("s", {"src-queue": "out", "dest-exchange": "x"} | ({"dest-exchange-key": "b"} if sound else {}))
    lab.await_shovels(1)

    def harm():
        lab.send("x", "a")
        assert lab.take("count") and lab.take("count")
        return all(lab.take("count", GRACE if sound else 30) for _ in range(20))

    return ("shovel-loop", "out"), harm


def shovel_to_nowhere(lab, sound):
    lab.declare(queue("out"), queue("far"), *([exchange("x", "fanout"), bind("x", "far")] if sound else []))
    lab.shovel("s", {"src-queue": "out", "dest-exchange": "x"})
    if sound:
        lab.await_shovels(1)
    return ("missing-link-end", "x"), lambda: lab.send("", "out") or lab.misses("far")


def publisher_without_its_queue(lab, sound):
    lab.declare(queue("work" if sound else "renamed"))
    lab.notes = till_sends_to("queue", "work")

    def harm():
        try:
            lab.channel.basic_publish("", "work", b"m", mandatory=True)
        except pika.exceptions.UnroutableError:
            return True
        return False

    return ("missing-publish-target", "work"), harm


def publisher_without_its_binding(lab, sound):
    lab.declare(exchange("x"), queue("work"), bind("x", "work", "sale.*" if sound else "order.*"))
    lab.notes = till_sends_to("exchange", "x", "sale.done")
    return ("unroutable-key", "x"), lambda: lab.send("x", "sale.done") or lab.misses("work")


def argument_without_its_prefix(lab, sound):
    lab.declare(*parking(), queue("work", {("x-" if sound else "") + "dead-letter-exchange": "dlx"}))
    return ("setting-ignored", "work"), lambda: rejecting_loses(lab)


def alternate_with_a_prefix(lab, sound):
    name = ("" if sound else "x-") + "alternate-exchange"
    lab.declare(*parking(), exchange("in", arguments={name: "dlx"}), queue("work"), bind("in", "work", "a"))
    return ("setting-ignored", "in"), lambda: lab.send("in", "b") or lab.misses("parked")


def overflow_that_a_quorum_queue_lacks(lab, sound):
    overflow = {"x-max-length": 1, "x-overflow": "reject-publish" if sound else "reject-publish-dlx"}
    lab.declare(*parking(), queue("work", QUORUM | overflow | dead_letter("dlx")))

    def harm():
        try:
            for _ in range(20):
                lab.send("", "work")
        except pika.exceptions.NackError:
            return False
        return True

    return ("setting-ignored", "work"), harm


def argument_under_a_policy(lab, sound):
    lab.declare(queue("work", {"x-max-length": 5}), policy("cap", "^work", {"max-length": 9 if sound else 1}))
    return ("setting-ignored", "work"), lambda: lab.send("", "work") or lab.send("", "work") or lab.depth("work") < 2


def key_on_a_fanout(lab, sound):
    lab.declare(exchange("x", "direct" if sound else "fanout"), queue("work"), bind("x", "work", "wanted"))
    return ("setting-ignored", "work"), lambda: lab.send("x", "unwanted") or lab.depth("work") > 0


def header_with_a_prefix(lab, sound):
    wanted = {"x-match": "all-with-x" if sound else "all", "x-tenant": "a"}
    lab.declare(exchange("x", "headers"), queue("work"), bind("x", "work", "", wanted))
    return ("setting-ignored", "work"), lambda: lab.send("x", **{"x-tenant": "b"}) or lab.depth("work") > 0


def wildcard_inside_a_word(lab, sound):
    lab.declare(exchange("x"), queue("work"), bind("x", "work", "order.*" if sound else "order*"))
    return ("setting-ignored", "work"), lambda: lab.send("x", "order.paid") or lab.depth("work") == 0


@pytest.mark.parametrize("sound", [False, True], ids=["faulty", "sound"])
@pytest.mark.parametrize(
    "scenario",
    [
        expiry_cycle,
        queue_that_expires_first,
        delivery_limit,
        shadowed_dead_letters,
        shadowed_alternate,
        policy_for_another_type,
        retry_through_a_shared_exchange,
        picky_alternate,
        shovel_into_its_own_source,
        shovel_to_nowhere,
        publisher_without_its_queue,
        publisher_without_its_binding,
        argument_without_its_prefix,
        alternate_with_a_prefix,
        overflow_that_a_quorum_queue_lacks,
        argument_under_a_policy,
        key_on_a_fanout,
        header_with_a_prefix,
        wildcard_inside_a_word,
    ],
)
def test_a_finding_comes_where_harm_does(broker, vhost, channel, live, tmp_path, scenario, sound):
    lab = Lab(broker, vhost, channel, patience=30 if sound else GRACE)
    finding, harm = scenario(lab, sound)
    (tmp_path / "notes.yaml").write_text(lab.notes)
    notes = [f"--with={tmp_path}/notes.yaml"] if lab.notes else []
    # No scenario starts consumers.
    findings = [each for each in found(*live, "--no-wait", *notes) if each[0] != "unconsumed-queue"]
    assert findings == ([] if sound else [finding])
    assert harm() == (not sound)


def test_a_queue_that_is_sent_requests_needs_a_consumer(broker, vhost, channel, live, tmp_path):
    channel.queue_declare("rpc", durable=True)
    (tmp_path / "notes.yaml").write_text(till_sends_to("queue", "rpc"))
    arguments = [*live, "--no-wait", f"--with={tmp_path}/notes.yaml"]
    assert found(*live, "--no-wait") == []
    assert found(*arguments) == [("unconsumed-queue", "rpc")]
    channel.basic_consume("rpc", print, consumer_tag="pricing")
    broker.wait_for_consumers(vhost, 1)
    assert found(*arguments) == []
