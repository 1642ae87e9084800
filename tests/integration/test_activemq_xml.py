"""`activemq.xml` on its own, and Jolokia's answers that a real broker does not give on demand."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from product import EXAMPLES, edges, error, flow, names, node, run


@pytest.fixture
def xml(tmp_path):
    def write(inside, attributes="", before="", name="activemq.xml"):
        (tmp_path / name).write_text(f"{before}<broker {attributes}>\n{inside}</broker>")
        return f"--read-topology={tmp_path / name}"

    return write


@pytest.fixture
def jolokia():
    """Serves one answer, and counts the requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(server.answer).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.argument = [], f"--activemq-url=http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def virtual(rules):
    return f"""<destinationInterceptors><virtualDestinationInterceptor><virtualDestinations>
        {rules}</virtualDestinations></virtualDestinationInterceptor></destinationInterceptors>"""


def one_broker(name, queue):
    prefix = f"org.apache.activemq:brokerName={name.replace(':', '_')},type=Broker"
    beans = {prefix: {"BrokerName": name}, f"{prefix},destinationName={queue},destinationType=Queue": {"Name": queue}}
    return {"status": 200, "value": beans}


def test_the_example():
    drawn = flow(f"--read-topology={EXAMPLES}/activemq/activemq.xml")
    assert edges(drawn, "forward") == [
        ("VirtualTopic.Prices", "Consumer.search.VirtualTopic.Prices", "virtual topic"),
        ("VirtualTopic.Prices", "Consumer.web.VirtualTopic.Prices", "virtual topic"),
        ("orders", "audit", ""),
        ("orders", "billing", ""),
        ("orders", "customs", "country <> 'NL'"),
    ]
    assert ("billing", "billing.qmirror", "") in edges(drawn, "mirror")
    assert "orders.qmirror" not in names(drawn)
    assert (node(drawn, "audit")["kind"], node(drawn, "audit")["vhost"]) == ("topic", "shop")


def test_rules_that_fit_nothing_are_drawn_between_their_patterns(xml):
    assert edges(flow(xml(virtual('<virtualTopic name="e.*" selectorAware="TRUE"/>')))) == [
        ("e.*", "Consumer.*.e.*", "virtual topic, by selector")
    ]
    assert edges(flow(xml("", 'useMirroredQueues="true" useVirtualTopics="false"'))) == [
        (">", "VirtualTopic.Mirror.>", "")
    ]


def test_a_pattern_in_the_file_is_no_object_that_the_broker_lacks(xml, jolokia):
    jolokia.answer = one_broker("east", "q")
    source = xml("", 'brokerName="east" useMirroredQueues="true"')
    assert names(flow(source)) == [">", "VirtualTopic.Mirror.>"]
    assert ">" not in run("diff", source.removeprefix("--read-topology="), jolokia.argument).stdout


def test_default_virtual_topics_can_be_off(xml):
    queue = '<destinations><queue physicalName="Consumer.a.VirtualTopic.T"/></destinations>'
    assert edges(flow(xml(queue))) == [("VirtualTopic.T", "Consumer.a.VirtualTopic.T", "virtual topic")]
    assert edges(flow(xml(queue, 'useVirtualTopics="false"'))) == []


def test_namespace_prefixes_lists_and_comments(tmp_path):
    file = tmp_path / "spring.xml"
    file.write_text(
        """<beans xmlns:amq="http://activemq.apache.org/schema/core"><amq:broker>
        <!-- <amq:destinations><amq:queue physicalName="old"/></amq:destinations> -->
        <amq:destinations><amq:queue physicalName="a, topic://b"/></amq:destinations></amq:broker></beans>"""
    )
    drawn = flow(f"--read-topology={file}")
    assert (names(drawn, "queue"), names(drawn, "topic")) == (["a"], ["b"])


def test_connectors_show_their_hosts_and_no_password(xml):
    source = xml(
        """<networkConnectors><networkConnector password="s3cret"
          uri="static:(tcp://me:s3cret@a.example:61616?password=s3cret,ssl://b.example:61617)?x=s3cret">
          <staticallyIncludedDestinations><queue physicalName="q"/></staticallyIncludedDestinations>
        </networkConnector></networkConnectors>"""
    )
    assert edges(flow(source)) == [("q", "a.example:61616, b.example:61617", "network bridge")]


def test_an_interceptor_of_the_users_own_is_reported(xml):
    source = xml('<destinationInterceptors>\n<bean class="Mine"/></destinationInterceptors>')
    assert "activemq.xml:3:1: <bean> is not understood" in run(source).stderr


def test_entities_are_never_read(xml, tmp_path):
    (tmp_path / "private").write_text("s3cret")
    doctype = f'<!DOCTYPE broker [<!ENTITY e SYSTEM "file://{tmp_path}/private">]>'
    message = error(xml('<destinations><queue physicalName="&e;"/></destinations>', before=doctype))
    assert "entities are never expanded" in message and "s3cret" not in message


def test_no_schema_or_dtd_is_fetched(xml, jolokia):
    address = f"http://127.0.0.1:{jolokia.server_port}/x"
    connections = []
    jolokia.verify_request = lambda *request: connections.append(request)
    run(xml("", f'xsi:schemaLocation="a {address}"', before=f'<!DOCTYPE broker SYSTEM "{address}">'))
    assert connections == []


@pytest.mark.parametrize(
    "inside, complaint",
    [
        ("<destinations>\n</oops>", "activemq.xml:3:3: malformed XML"),
        (virtual("<compositeQueue/>"), "activemq.xml:3:9: <compositeQueue> needs the attribute name"),
        ("<a>" * 100_000 + "</a>" * 100_000, "nested deeper"),
    ],
    ids=["malformed", "nameless", "deep"],
)
def test_faults_name_their_place(xml, inside, complaint):
    assert complaint in error(xml(inside))


def test_one_request_and_the_brokers_true_name(jolokia):
    jolokia.answer = one_broker("eu:1", "q")
    assert node(flow(jolokia.argument), "q")["vhost"] == "eu:1"
    assert len(jolokia.requests) == 1


@pytest.mark.parametrize("name, joins", [("east", True), ("localhost", True), ("${name}", True), ("west", False)])
def test_a_file_joins_the_running_broker_unless_it_names_another(jolokia, xml, name, joins):
    jolokia.answer = one_broker("east", "q")
    file = xml("", f'brokerName="{name}" useMirroredQueues="true"').replace("--read-topology", "--with")
    assert (("q", "VirtualTopic.Mirror.q", "") in edges(flow(jolokia.argument, file))) == joins
    assert ("drawn apart" in run(jolokia.argument, file).stderr) != joins


@pytest.mark.parametrize(
    "answer, complaint",
    [
        ({"status": 404}, "useJmx"),
        ({"status": 403, "error": "Origin refused"}, "Origin refused"),
        ([], "not a Jolokia"),
    ],
)
def test_failures_that_come_with_http_200(jolokia, answer, complaint):
    jolokia.answer = answer
    assert complaint in error(jolokia.argument)


def test_public_samples(samples, jolokia):
    folder = samples / "activemq"
    forwards = {file.name: len(edges(flow(f"--read-topology={file}"), "forward")) for file in folder.glob("a*.xml")}
    assert forwards["activemq-amazonmq-commented-out.xml"] == 0
    assert forwards["activemq-composite-topic.xml"] == forwards["activemq-filtered-queue.xml"] == 2

    jolokia.answer = json.loads((folder / "jolokia-response.json").read_text())
    drawn = flow(jolokia.argument, f"--with={folder}/jolokia-broker.xml")
    assert {
        ("shipping", "west", "network bridge"),
        ("news.daily", "sleeper", "durable: offline-sub, a = 1"),
        ("jms-shop", "orders", ""),
        ("wild.a.b", "allwild", ""),
        ("VirtualTopic.Other", "Consumer.W.VirtualTopic.>", "virtual topic"),
    } <= set(edges(drawn))
    assert "ID:vm" not in json.dumps(drawn)
