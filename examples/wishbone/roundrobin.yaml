# Wishbone 2.x: a search cluster's metrics are spread evenly over two Graphite relays.
modules:
  poll:
    module: wishbone.input.httpclient
    arguments: {url: "http://search.example:9200/_nodes/stats", interval: 30}
  flatten:
    module: wishbone.encode.flatten
  to_graphite:
    module: wishbone.encode.graphite
  spread:
    module: wishbone.flow.roundrobin
  relay_a:
    module: wishbone.output.tcp
    arguments: {host: relay-a.example, port: 2013}
  relay_b:
    module: wishbone.output.tcp
    arguments: {host: relay-b.example, port: 2013}

routingtable:
  - poll.outbox        -> flatten.inbox
  - flatten.outbox     -> to_graphite.inbox
  - to_graphite.outbox -> spread.inbox
  - spread.a           -> relay_a.inbox
  - spread.b           -> relay_b.inbox
