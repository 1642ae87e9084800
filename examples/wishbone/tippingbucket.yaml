# Wishbone 2.x: metrics from a queue reach each Graphite relay in batches, to save connections.
modules:
  metrics:
    module: wishbone.input.amqp
    arguments: {host: rabbit.example, exchange: metrics, exchange_type: fanout, queue: metrics.graphite, no_ack: true}
  spread:
    module: wishbone.flow.roundrobin
  batch_a:
    module: wishbone.flow.tippingbucket
    arguments: {bucket_size: 500, bucket_age: 5}
  batch_b:
    module: wishbone.flow.tippingbucket
    arguments: {bucket_size: 500, bucket_age: 5}
  relay_a:
    module: wishbone.output.tcp
    arguments: {host: relay-a.example, port: 2013}
  relay_b:
    module: wishbone.output.tcp
    arguments: {host: relay-b.example, port: 2013}

routingtable:
  - metrics.outbox -> spread.inbox
  - spread.a       -> batch_a.inbox
  - spread.b       -> batch_b.inbox
  - batch_a.outbox -> relay_a.inbox
  - batch_b.outbox -> relay_b.inbox
