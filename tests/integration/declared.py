"""Builds small definitions files, in the vhost "/" unless told otherwise."""

import json


def exchange(name, type="topic", arguments=None, **more):
    return (
        "exchanges",
        {"name": name, "type": type, "durable": True, "auto_delete": False, "arguments": arguments or {}} | more,
    )


def queue(name, arguments=None, **more):
    return "queues", {"name": name, "durable": True, "auto_delete": False, "arguments": arguments or {}} | more


def dead_letter(to, key=None, ttl=None):
    arguments = {"x-dead-letter-exchange": to, "x-dead-letter-routing-key": key, "x-message-ttl": ttl}
    return {name: value for name, value in arguments.items() if value is not None}


def bind(source, destination, key="", arguments=None, to="queue", **more):
    ends = {"source": source, "destination": destination, "destination_type": to}
    return "bindings", ends | {"routing_key": key, "arguments": arguments or {}} | more


def policy(name, pattern, definition, priority=0, **more):
    rule = {"name": name, "pattern": pattern, "apply-to": "all", "priority": priority}
    return "policies", rule | {"definition": definition} | more


def shovel(name, value, **more):
    value = {"src-uri": "amqp://", "dest-uri": "amqp://"} | value
    return "parameters", {"component": "shovel", "name": name, "value": value} | more


def permission(user, configure):
    return "permissions", {"user": user, "configure": configure, "write": ".*", "read": ".*"}


def definitions(*parts, vhost="/"):
    content = {name: [] for name in ("exchanges", "queues", "bindings", "policies", "parameters")}
    for section, row in parts:
        content.setdefault(section, []).append({"vhost": vhost} | row)
    vhosts = {vhost} | {row["vhost"] for rows in content.values() for row in rows}
    return content | {"vhosts": [{"name": name} for name in sorted(vhosts)]}


def save(file, *parts, vhost="/"):
    file.write_text(json.dumps(definitions(*parts, vhost=vhost)))
    return file


def source(folder, *parts):
    """The argument that reads these parts."""
    return f"--read-topology={save(folder / 'definitions.json', *parts)}"
