# Wishbone 2.x: two wire formats are decoded apart, then share one way into a search index.
modules:
  json_port:
    module: wishbone.input.tcp
    arguments: {address: 0.0.0.0, port: 7401}
  msgpack_port:
    module: wishbone.input.tcp
    arguments: {address: 0.0.0.0, port: 7402}
  from_json:
    module: wishbone.decode.json
  from_msgpack:
    module: wishbone.decode.msgpack
  merge:
    module: wishbone.flow.funnel
  index:
    module: wishbone.output.elasticsearch
    arguments:
      hosts: [search.example:9200]
      index: events

routingtable:
  - json_port.outbox    -> from_json.inbox
  - msgpack_port.outbox -> from_msgpack.inbox
  - from_json.outbox    -> merge.json
  - from_msgpack.outbox -> merge.msgpack
  - merge.outbox        -> index.inbox
