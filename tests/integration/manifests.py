"""Builds Kubernetes manifests, Terraform's JSON and AsyncAPI documents."""

import json

import yaml


def resource(kind, id=None, cluster="mq", namespace="shop", **spec):
    return {
        "apiVersion": "rabbitmq.com/v1alpha1" if kind == "SuperStream" else "rabbitmq.com/v1beta1",
        "kind": kind,
        "metadata": {"name": id or spec.get("name", "binding"), "namespace": namespace},
        "spec": spec | {"rabbitmqClusterReference": {"name": cluster}},
    }


def core(kind, name, **parts):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "namespace": "shop"}} | parts


def save_yaml(file, *documents):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump_all(documents, sort_keys=False))
    return file


def save_json(file, content):
    file.write_text(json.dumps(content))
    return file


def tf_queue(name, vhost="/", **settings):
    defaults = {"durable": True, "auto_delete": False, "arguments": None, "arguments_json": None}
    return {f"rabbitmq_queue.{name}": {"name": name, "vhost": vhost, "settings": [defaults | settings]}}


def tf_exchange(name, vhost="/", **settings):
    defaults = {"type": "topic", "durable": True, "auto_delete": False, "arguments": None}
    return {f"rabbitmq_exchange.{name}": {"name": name, "vhost": vhost, "settings": [defaults | settings]}}


def tf_binding(source, destination, key, vhost="/"):
    ends = {"source": source, "destination": destination, "destination_type": "queue"}
    return {f"rabbitmq_binding.{destination}": ends | {"vhost": vhost, "routing_key": key, "arguments_json": ""}}


def tf_row(address):
    type, name = address.split(".")
    return {"address": f"module.mq.{address}", "mode": "managed", "type": type, "name": name}


def tf_values(resources):
    rows = [tf_row(address) | {"values": values} for address, values in resources.items()]
    return {"root_module": {"child_modules": [{"address": "module.mq", "resources": rows}]}}


def tf_state(resources):
    rows = [tf_row(address) | {"instances": [{"attributes": values}]} for address, values in resources.items()]
    return {"version": 4, "lineage": "0", "resources": rows}


def tf_plan(before, after, replace=(), unknown=None):
    """Resources are by address. As with the provider, any change to one replaces it."""
    changes = []
    for address in sorted(before | after):
        was, will_be = before.get(address), after.get(address)
        stays = was == will_be and address not in replace
        actions = ["no-op"] if stays else ["delete"] * bool(was) + ["create"] * bool(will_be)
        change = {"before": was, "after": will_be, "after_unknown": (unknown or {}).get(address, {})}
        changes.append(tf_row(address) | {"change": {"actions": actions} | change})
    plan = {"format_version": "1.2", "planned_values": tf_values(after), "resource_changes": changes}
    return plan | ({"prior_state": {"values": tf_values(before)}} if before else {})


def contract(title, *operations, **more):
    """An AsyncAPI 3 document. Each operation is (action, address, the channel's binding, the operation's)."""
    document = {"asyncapi": "3.0.0", "info": {"title": title, "version": "1"}, "channels": {}, "operations": {}}
    for number, (action, address, binding, *own) in enumerate(operations):
        document["channels"][f"c{number}"] = {"address": address, "bindings": {"amqp": binding} if binding else {}}
        operation = {"action": action, "channel": {"$ref": f"#/channels/c{number}"}}
        document["operations"][f"o{number}"] = operation | ({"bindings": {"amqp": own[0]}} if own else {})
    return document | more


def on_exchange(name, **more):
    return {"is": "routingKey", "exchange": {"name": name} | more}


def on_queue(name, **more):
    return {"is": "queue", "queue": {"name": name} | more}
