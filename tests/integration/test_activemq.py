"""Discovery, forwarding rules and `tap` against real ActiveMQ brokers."""

import json
import signal
import subprocess
from collections import defaultdict

import pytest

from lab.activemq import PASSWORD, ActiveMq
from lab.processes import self_signed, wait_until
from product import edges, error, flow, names, node, run
from tapping import Tap, rows

MIRROR = '<mirroredQueue prefix="" postfix=".qmirror"/>'
VIRTUAL = """<virtualDestinationInterceptor><virtualDestinations>
  <virtualTopic name="VirtualTopic.>"/>
  <virtualTopic name="price.*" prefix="to.*." postfix=".in"/>
  <compositeQueue name="orders"><forwardTo>
    <queue physicalName="orders.billing"/><topic physicalName="audit"/>
    <filteredDestination selector="zone = 'eu'" queue="customs"/>
  </forwardTo></compositeQueue>
  <compositeQueue name="returns" forwardOnly="false">
    <forwardTo><queue physicalName="orders"/></forwardTo>
  </compositeQueue>
  <compositeQueue name="log.>"><forwardTo><topic physicalName="VirtualTopic.Log"/></forwardTo></compositeQueue>
  <compositeTopic name="news"><forwardTo><queue physicalName="archive"/></forwardTo></compositeTopic>
</virtualDestinations></virtualDestinationInterceptor>"""
RULES = {
    "shop": f"""<destinationInterceptors>{MIRROR}{VIRTUAL}</destinationInterceptors>
      <networkConnectors><networkConnector name="out" uri="static:({{far_away}})"/></networkConnectors>""",
    "far_away": "",
    "mirror-first": f"<destinationInterceptors>{MIRROR}{VIRTUAL}</destinationInterceptors>",
    "mirror-last": f"<destinationInterceptors>{VIRTUAL}{MIRROR}</destinationInterceptors>",
    "mirror-only": '<destinationInterceptors><mirroredQueue prefix="copy_" postfix="_x"/></destinationInterceptors>',
    "default-mirror": f"<destinationInterceptors><mirroredQueue/>{VIRTUAL}</destinationInterceptors>",
    "no-rules": "",
    "guarded": f"""<destinationInterceptors>{MIRROR}</destinationInterceptors><plugins><simpleAuthenticationPlugin>
      <users><authenticationUser username="tap" password="{PASSWORD}" groups="users"/></users>
      </simpleAuthenticationPlugin></plugins>""",
}


@pytest.fixture(scope="module")
def activemq(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    certificate, key = self_signed(folder)
    keystore = folder / "keystore.p12"
    export = ["-export", "-in", certificate, "-inkey", key, "-out", keystore, "-passout", f"pass:{PASSWORD}"]
    subprocess.run(["openssl", "pkcs12", *export], check=True)
    with ActiveMq(RULES, keystore) as running:
        running.certificate = certificate
        yield running


@pytest.fixture
def connect(activemq):
    clients = []

    def connect(client_id="", broker="shop"):
        clients.append(activemq.connect(broker, client_id))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture
def shop(activemq):
    return [f"--activemq-url={activemq.url}", "--vhost=shop"]


def reachable(drawn, start):
    """The (kind, name) that forward and mirror edges lead to from one."""
    key = {each["id"]: (each["kind"], each["name"]) for each in drawn["nodes"]}
    onward = defaultdict(set)
    for edge in drawn["edges"]:
        if edge["kind"] in ("forward", "mirror"):
            onward[key[edge["from"]]].add(key[edge["to"]])
    found, fresh = set(), {start}
    while fresh:
        found |= fresh
        fresh = set().union(*(onward[each] for each in fresh)) - found
    return found


@pytest.mark.parametrize("name", ["mirror-first", "mirror-last", "mirror-only", "default-mirror", "no-rules"])
def test_the_edges_lead_where_real_messages_arrive(activemq, connect, name):
    client = connect(broker=name)
    for queue in (
        "Consumer.a.VirtualTopic.Stock Consumer.b.VirtualTopic.Log Consumer.x.y.VirtualTopic.Stock to.a.price.tea.in"
        " Consumer.all.VirtualTopic.Stock.> *.c.VirtualTopic.Stock to.a.price.tea to.a.price.tea.hot.in"
        " Consumer.a.VirtualTopic.Mirror.plain"
    ).split():
        client.subscribe(f"/queue/{queue}")
    client.close()
    starts = [("queue", each) for each in "plain orders returns log log.a.b".split()]
    starts += [("topic", each) for each in "VirtualTopic.Stock price.tea price.tea.hot news other".split()]

    client = connect(broker=name)
    arrivals = {}
    for start in starts:
        before = activemq.enqueued(name)
        client.send("/{}/{}".format(*start), headers={"zone": "eu"})
        arrivals[start] = {each for each, count in activemq.enqueued(name).items() if count > before.get(each, 0)}

    drawn = flow(f"--activemq-url={activemq.url}", f"--with={activemq.file(name)}", f"--vhost={name}")
    forward_only = {("queue", "orders"), ("queue", "log"), ("queue", "log.a.b"), ("topic", "news")}
    for start in starts:
        expected = reachable(drawn, start) - (forward_only if VIRTUAL in RULES[name] else set())
        assert arrivals[start] == expected, start
    assert not any(each.get("missing") for each in drawn["nodes"])


def test_discovers_destinations_consumers_and_producers(connect, shop):
    billing = connect("billing:main")
    billing.subscribe("/queue/orders.billing", {"selector": "total > 10"})
    billing.subscribe("/queue/left,/queue/right")
    sleeper = connect("auditor")
    sleeper.subscribe("/topic/audit", {"activemq.subscriptionName": "all-orders"})
    sleeper.close()
    connect("sensor").send("/topic/heat.attic")
    connect("display").subscribe("/topic/heat.*")
    connect().subscribe("/queue/odd:name=1")

    drawn = flow(*shop)
    assert edges(drawn, "consumes") == [
        ("audit", "auditor", "durable: all-orders"),
        ("heat.attic", "display", "heat.*"),
        ("left", "billing:main", ""),
        ("odd:name=1", "reader of odd:name=1", ""),
        ("orders.billing", "billing:main", "total > 10"),
        ("right", "billing:main", ""),
    ]
    assert edges(drawn, "publishes") == [("sensor", "heat.attic", ""), ("storefront", "orders", "")]
    assert node(drawn, "audit")["kind"] == "topic"
    assert not [name for name in names(drawn) if "Advisory" in name or "," in name]
    assert not edges(drawn, "mirror")
    assert "--with=activemq.xml" in run(*shop).stderr


def test_a_network_bridge_is_no_application(connect, shop, tmp_path):
    connect("courier", "far_away").subscribe("/queue/parcels")
    wait_until(lambda: edges(flow(*shop), "federation"), "the demand to cross the bridge")
    drawn = flow(*shop)
    assert edges(drawn, "federation") == [("parcels", "far_away", "network bridge")]
    assert node(drawn, "far_away")["kind"] == "broker"
    assert not [name for name in names(drawn, "application") if "inbound" in name]

    run(*shop, f"--save-topology={tmp_path}/before.json")
    connect("courier-2", "far_away").subscribe("/queue/orders.billing")
    wait_until(lambda: len(edges(flow(*shop), "federation")) == 2, "more demand to cross the bridge")
    assert "far_away" in run("diff", tmp_path / "before.json", *shop, status=1).stdout


def test_a_producer_that_has_gone_does_not_keep_a_snapshot_from_being_saved(activemq, tmp_path):
    file = tmp_path / "s.json"
    save = [f"--activemq-url={activemq.url}", "--vhost=no-rules", f"--save-topology={file}"]
    run(*save)
    producer = {"kind": "queue", "vhost": "no-rules", "name": "orders", "application": "till", "named_by": "connection"}
    file.write_text(json.dumps(json.loads(file.read_text()) | {"publishers": [producer]}))
    run(*save)
    assert json.loads(file.read_text())["publishers"] == []


def test_snapshots_survive_restarts_and_scaling(activemq, connect, shop, tmp_path):
    def snapshot(name, replicas):
        clients = [connect() for _ in range(replicas)]
        for number, client in enumerate(clients):
            client.subscribe("/queue/work")
            client.subscribe("/temp-queue/replies")
            client.send("/queue/work" if number else "/queue/orders")
        drawn = flow(*shop, f"--with={activemq.file('shop')}", f"--save-topology={tmp_path / name}")
        for client in clients:
            client.close()
        return drawn

    wait_until(lambda: not edges(flow(*shop), "federation"), "the bridge to drop the demand of earlier tests")
    drawn = snapshot("one.json", 1)
    snapshot("three.json", 3)
    assert (tmp_path / "one.json").read_text() == (tmp_path / "three.json").read_text()
    assert node(drawn, "ID:*", "queue")["temporary"]
    kept = flow(f"--read-topology={tmp_path}/one.json")
    assert [edges(kept, kind) for kind in ("consumes", "forward", "mirror")] == [
        edges(drawn, kind) for kind in ("consumes", "forward", "mirror")
    ]
    connect("newcomer").subscribe("/queue/work")
    assert "newcomer" in run("diff", tmp_path / "one.json", *shop, status=1).stdout


def test_stats(connect, shop):
    client = connect()
    for _ in range(37):
        client.send("/queue/backlog")
    only = (*shop, "--include=^backlog$")
    assert "37 m" in run(*only, "--stats").stdout and "37 m" not in run(*only).stdout


def test_urls_and_logins(activemq):
    login = {"ACTIVEMQ_USER": "admin", "ACTIVEMQ_PASSWORD": PASSWORD}
    for page in ("", "/", "/api/jolokia", "/api/jolokia/", "/admin/queues.jsp?x=1"):
        assert "orders" in names(flow(f"--activemq-url={activemq.address}{page}", env=login))
    message = error(f"--activemq-url={activemq.url.replace(PASSWORD, 'wr0ng')}")
    assert "ACTIVEMQ_PASSWORD" in message and "wr0ng" not in message
    assert "not a Jolokia endpoint" in error(f"--activemq-url={activemq.url}/elsewhere")


def test_tap_records_under_the_queues_name_and_consumes_nothing(activemq, connect, shop, tmp_path):
    store = tmp_path / "tap.db"
    with Tap(store, f"--stomp-url={activemq.stomp_url('shop')}", shop[0], "--bodies") as tap:
        assert "rabbitmq-graph" not in json.dumps(flow(*shop))
        till = connect("till")
        till.send("/queue/tapped.deep:ly.named", b"a\0b", {"colour": "red"})
        till.send("/queue/orders")
        till.send("/topic/no.mirror")
        tap.wait_for(2)
    assert rows(store, "SELECT application, vhost, exchange, routing_key, size, body FROM traffic ORDER BY id") == [
        ("till", "shop", "", "tapped.deep:ly.named", 3, b"a\0b"),
        ("till", "shop", "queue://orders", "orders.billing", 4, b"text"),
    ]
    assert rows(store, "SELECT json_extract(headers, '$.colour') FROM messages LIMIT 1") == [("red",)]
    assert "2 messages from 1 publisher" in tap.summary
    till.close()
    assert {("till", "tapped.deep:ly.named", ""), ("till", "orders", "")} <= set(edges(flow(*shop, f"--with={store}")))
    assert "1 m" in run(*shop, "--include=^tapped.*named$", "--stats").stdout


@pytest.mark.parametrize("name, options", [("default-mirror", []), ("mirror-only", ["--mirror=copy_*_x"])])
def test_tap_finds_other_mirror_names(activemq, connect, tmp_path, name, options):
    with Tap(tmp_path / "tap.db", f"--stomp-url={activemq.stomp_url(name)}", *options) as tap:
        connect(broker=name).send("/queue/a.b")
        connect(broker=name).send("/topic/a.c")
        tap.wait_for(1)
    assert rows(tap.store, "SELECT routing_key, headers, body FROM messages") == [("a.b", None, None)]
    drawn = flow(f"--read-topology={activemq.file(name)}", f"--with={tap.store}")
    assert node(drawn, "a.b", "queue")["vhost"] == name


def test_a_durable_tap_gets_what_came_between_its_runs_once(activemq, connect, tmp_path):
    arguments = (tmp_path / "tap.db", f"--stomp-url={activemq.stomp_url('mirror-last')}", "--durable=night")
    client = connect(broker="mirror-last")
    with Tap(*arguments) as tap:
        client.send("/queue/first", headers={"persistent": "true"})
        tap.wait_for(1)
    client.send("/queue/between", headers={"persistent": "true"})
    with Tap(*arguments) as tap:
        tap.wait_for(2)
        tap.stop(signal.SIGTERM)
    with Tap(*arguments):
        pass
    assert rows(tap.store, "SELECT run, routing_key FROM traffic ORDER BY id") == [(1, "first"), (2, "between")]


def test_tap_logs_in_and_verifies_tls(activemq, tmp_path):
    tap = ("tap", f"--store={tmp_path}/tap.db", "--for=0.1s")
    guarded = f"--stomp-url={activemq.stomp_url('guarded')}"
    message = error(*tap, guarded.replace("://", "://tap:wr0ng@"))
    # The broker's reason races with its closing of the connection.
    assert message.endswith("check the user and password") or "password is invalid" in message
    assert "wr0ng" not in message
    assert "mirroredQueue" in run(*tap, guarded, env={"ACTIVEMQ_USER": "tap", "ACTIVEMQ_PASSWORD": PASSWORD}).stderr

    secure = f"--stomp-url=stomp+ssl://localhost:{activemq.tls_port}"
    assert "--cacert" in error(*tap, secure)
    assert "Recorded" in run(*tap, secure, f"--cacert={activemq.certificate}").stdout
    assert "not STOMP" in error(*tap, f"--stomp-url={activemq.address.replace('http', 'stomp')}")
