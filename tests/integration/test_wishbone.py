import json

import pytest

from product import EXAMPLES, edges, error, flow, names, node, run, write_json

BROKER = {
    "exchanges": [{"name": "events", "vhost": "/", "type": "topic"}],
    "queues": [{"name": "jobs", "vhost": "/"}],
    "bindings": [],
}


@pytest.fixture
def pipeline(tmp_path):
    """Writes modules, each a type or (type, arguments), and routes. Returns the path."""

    def write(modules, *routes, name="pipeline.yaml"):
        lines = ["modules:"]
        for module, definition in modules.items():
            kind, arguments = (definition, {}) if isinstance(definition, str) else definition
            lines.append(f"  {module}: {json.dumps({'module': 'wishbone.' + kind, 'arguments': arguments})}")
        (tmp_path / name).write_text("\n".join([*lines, "routingtable:", *(f"  - {route}" for route in routes)]))
        return tmp_path / name

    return write


@pytest.fixture
def definitions(tmp_path):
    return write_json(tmp_path / "definitions.json", BROKER)


def example(name):
    return f"--read-topology={EXAMPLES}/wishbone/{name}.yaml"


def test_modules_and_routes():
    drawn = flow(example("fanout"))
    assert names(drawn, "module") == ["copy", "north", "receiver", "south", "west"]
    assert edges(drawn, "flow") == [
        ("copy", "north", "north → inbox"),
        ("copy", "south", "south → inbox"),
        ("copy", "west", "west → inbox"),
        ("receiver", "copy", "outbox → inbox"),
    ]


@pytest.mark.parametrize(
    "name, shown",
    [
        ("fanout", ["fanout", "copies to every output", "collector.north.example:7400"]),
        ("funnel", ["funnel", "merges its inputs"]),
        ("fresh", ["fresh", "alerts after 300 s of silence", "repeats every 900 s"]),
        ("roundrobin", ["roundrobin", "each output in turn"]),
        ("switch", ["switch", "starts on main"]),
        ("tippingbucket", ["tippingbucket", "batches of 500", "or after 5 s"]),
    ],
)
def test_each_flow_module_shows_what_it_does_also_from_a_snapshot(tmp_path, name, shown):
    picture = run(example(name), f"--save-topology={tmp_path}/snapshot.json").stdout
    assert [text for text in shown if text not in picture] == []
    assert run(f"--read-topology={tmp_path}/snapshot.json").stdout == picture
    assert run(f"--read-topology={tmp_path}/snapshot.json", example(name).replace("read-topology", "with")).stdout == (
        picture
    )


def test_defaults_pack_and_computed_settings(pipeline):
    modules = {"a": "module.process.pack", "b": ("module.flow.roundrobin", {"randomize": True})}
    picture = run(
        f"--read-topology={pipeline(modules | {'c': ('module.flow.switch', {'outgoing': '{{ x }}'})})}"
    ).stdout
    assert all(text in picture for text in ["batches of 100", "after 10 s", "at random", "starts on (computed)"])


def test_alone_it_shows_what_the_amqp_modules_declare():
    drawn = flow(example("fresh"))
    assert edges(drawn, "publishes") == [("publish", "readings", "sensor.reading.taken")]
    assert edges(drawn, "binding") == [("readings", "readings.archive", "sensor.reading.taken")]


def test_one_broker_joins_by_vhost_and_name(pipeline, definitions):
    host = {"host": "some.alias"}
    file = pipeline(
        {
            "source": ("input.amqp", host | {"queue": "jobs"}),
            "sink": ("output.amqp", {"host": "Some.Alias:5672", "exchange": "events", "routing_key": "job.done"}),
            "direct": ("output.amqp", host | {"routing_key": "jobs", "queue": "ignored"}),
            "stopped": ("module.output.amqp", host),
        }
    )
    drawn = flow(definitions, f"--with={file}")
    assert edges(drawn) == [
        ("direct", "jobs", ""),
        ("jobs", "source", ""),
        ("sink", "events", "job.done"),
        ("stopped", "wishbone", ""),
    ]
    assert edges(drawn, "consumes") == [("jobs", "source", "")]
    assert node(drawn, "wishbone")["missing"] and not node(drawn, "jobs").get("missing")
    assert "ack is not connected" in run(definitions, f"--with={file}").stdout


def test_with_two_brokers_and_no_address_neither_is_guessed(definitions):
    drawn = flow(definitions, example("switch").replace("read-topology", "with"))
    assert edges(drawn, "publishes") == [
        ("main", "rabbit-main.example:5672", "exchange webhooks, key incoming"),
        ("standby", "rabbit-standby.example:5672", "exchange webhooks, key incoming"),
    ]


def test_a_live_broker_joins_its_own_modules_only(broker, vhost, channel, live, pipeline):
    channel.queue_declare("jobs", durable=True)
    here = {"host": "localhost", "port": broker.amqp_port, "vhost": vhost, "queue": "jobs"}
    modules = {"near": here, "far": here | {"host": "far.example"}, "beside": here | {"port": 1, "queue": "other"}}
    file = pipeline({name: ("input.amqp", arguments) for name, arguments in modules.items()})
    assert [edge[:2] for edge in edges(flow(*live, "--no-wait", f"--with={file}"), "consumes")] == [
        (f"far.example:{broker.amqp_port}", "far"),
        ("jobs", "near"),
        ("localhost:1", "beside"),
    ]


@pytest.mark.parametrize("value", ['~env("QUEUE", "s3cret")', "~~etcd('s3cret')", "q-{{ env('s3cret') }}"])
def test_a_computed_name_is_unknown_and_not_a_queue(pipeline, definitions, value):
    drawn = flow(definitions, f"--with={pipeline({'source': ('input.amqp', {'queue': value})})}")
    assert edges(drawn) == [("localhost:5672", "source", "queue (computed)")]


@pytest.mark.parametrize("output", ["dot", "json", "markdown"])
def test_no_secret_reaches_any_output(tmp_path, output):
    file = tmp_path / "pipeline.yaml"
    file.write_text(
        """
modules:
  a:
    module: wishbone.output.amqp
    description: "Note: was amqp://me:s3cret@old.example/ until May"
    arguments: {host: "me:s3cret@mq.example", password: s3cret, user: s3cret, exchange: e}
  b: {module: wishbone.output.http, arguments: {url: "https://me:s3cret@hook.example/T1/s3cret?token=s3cret"}}
  c: {module: wishbone.output.http, arguments: {url: "https://s3cret:12/s3cret@hook.example/"}}
  d: {module: wishbone.output.amqp, arguments: {host: '~env("HOST", "s3cret")', api_key: s3cret}}
  e: {module: wishbone.flow.fresh, arguments: {timeout_payload: s3cret, timeout: "{{ s3cret }}"}}
routingtable: []
"""
    )
    done = run(f"--read-topology={file}", f"--format={output}", f"--save-topology={tmp_path}/snapshot.json")
    snapshot = (tmp_path / "snapshot.json").read_text()
    assert "s3cret" not in done.stdout + done.stderr + snapshot
    assert all(text in snapshot for text in ["mq.example:5672", "hook.example", "Note: was amqp://old.example/ until"])


def test_two_pipelines_keep_their_modules_apart(pipeline):
    first = pipeline({"input": "input.tcp", "a": "output.null"}, "input.outbox -> a.inbox")
    second = pipeline({"input": "input.tcp", "b": "output.null"}, "input.outbox -> b.inbox", name="other.yaml")
    drawn = flow(f"--read-topology={first}", f"--with={second}")
    assert [edge[:2] for edge in edges(drawn)] == [("input", "a"), ("other/input", "other/b")]


def test_builtin_funnels_need_no_declaration(pipeline):
    file = pipeline({"out": "module.output.stdout"}, "_metrics.outbox->out.inbox")
    assert edges(flow(f"--read-topology={file}")) == [("_metrics", "out", "outbox → inbox")]


@pytest.mark.parametrize(
    "route, complaint",
    [
        ("source.x -> snik.y", 'the module "snik" is not declared; did you mean "sink"?'),
        ("source.outbox -> sink.other", 'the queue "source.outbox" is connected twice, first at'),
        ("source.other -> sink.inbox", 'the queue "sink.inbox" is connected twice'),
        ("source.logs -> sink.other", 'the queue "source.logs" is connected twice: Wishbone itself'),
        ("source -> sink.other", "a route must read"),
        ("{source.a: sink.b}", "a route must read"),
    ],
)
def test_faults_name_their_line(pipeline, route, complaint):
    file = pipeline({"source": "input.tcp", "sink": "output.null"}, "source.outbox -> sink.inbox", route)
    assert f"{file}:6: {complaint}" in error(f"--read-topology={file}")


@pytest.mark.parametrize(
    "module, complaint",
    [("", "needs a type"), ("{module: a.b, argument: {}}", '"arguments"'), ("{module: a.b, arguments: 5}", "mapping")],
)
def test_a_faulty_module_names_its_line(tmp_path, module, complaint):
    file = tmp_path / "pipeline.yaml"
    file.write_text(f"modules:\n  first: {module}\nroutingtable: []\n")
    message = error(f"--read-topology={file}")
    assert f"{file}:2: " in message and complaint in message


def test_a_public_sample(samples):
    drawn = flow(f"--read-topology={samples}/wishbone/wishbone3-fanout.yaml")
    assert (len(names(drawn, "module")), len(edges(drawn, "flow"))) == (4, 3)
