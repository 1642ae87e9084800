"""LavinMQ, as a mock that follows its source (src/lavinmq/http/), not the real server."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
from product import edges, flow, names, run
from proxy import serve

MOST_ROWS = 10_000
FOR_POLICYMAKERS = ("policies", "operator-policies", "parameters", "shovels", "federation-links")


def in_vhost(**row):
    return {"vhost": "/", "durable": True, "arguments": {}} | row


def lavinmq(keys, tags="administrator", refuses_empty_sort=False):
    lists = dict.fromkeys(("consumers", "connections", "permissions", *FOR_POLICYMAKERS), [])
    lists["vhosts"] = [{"name": "/", "cluster_state": {}}]
    lists["exchanges"] = [
        in_vhost(name="", type="direct"),
        in_vhost(name="mqtt.default", type="mqtt"),
        in_vhost(name="events", type="direct", arguments={"x-alternate-exchange": "rest"}),
        in_vhost(name="rest", type="fanout"),
    ]
    lists["queues"] = [in_vhost(name=name, state="running") for name in ("jobs", "strays", "amq.delayed-events")]
    lists["bindings"] = [in_vhost(source="rest", destination="strays", routing_key="")]
    lists["bindings"] += [in_vhost(source="events", destination="jobs", routing_key=f"k{n}") for n in range(keys)]
    objects = {"whoami": {"name": "me", "tags": tags}, "overview": {"lavinmq_version": "2.4.0"}}

    def answer(request):
        query = parse_qs(urlsplit(request.path).query, keep_blank_values=True)
        status, rows = 200, lists.get(request.resource, [])
        if request.resource in objects:
            body = objects[request.resource]
        elif (request.resource in FOR_POLICYMAKERS or "permissions" in request.path) and tags != "administrator":
            status, body = 403, {"error": "access_refused", "reason": "Access refused"}
        elif refuses_empty_sort and "sort" in query:
            status, body = 400, {"error": "bad_request", "reason": "Sort key  is not valid"}
        elif "page" in query:
            page, size = int(query["page"][0]), int(query["page_size"][0])
            body = {"items": rows[(page - 1) * size : page * size], "page": page}
        else:
            body = rows[:MOST_ROWS]
        request.reply(status, json.dumps(body).encode())

    return serve(answer)


@pytest.mark.parametrize("keys", [MOST_ROWS - 1, 2 * MOST_ROWS + 5])
def test_a_long_list_is_read_to_its_end(keys):
    with lavinmq(keys) as server:
        answer = run("route", "events", f"k{keys - 1}", f"--url={server.url}").stdout
    assert "jobs" in answer and "strays" not in answer


@pytest.mark.parametrize("refuses_empty_sort", [False, True])
def test_its_own_objects_and_arguments(refuses_empty_sort):
    with lavinmq(1, refuses_empty_sort=refuses_empty_sort) as server:
        drawn = flow(f"--url={server.url}")
    assert names(drawn) == ["events", "jobs", "rest", "strays"]
    assert [edge[:2] for edge in edges(drawn, "alternate")] == [("events", "rest")]


@pytest.mark.parametrize("scope", [[], ["--vhost=/"]])
def test_policies_are_unseen_without_the_policymaker_tag(scope):
    with lavinmq(1, tags="monitoring") as server:
        assert "policies need the policymaker tag" in run(f"--url={server.url}", *scope).stderr
