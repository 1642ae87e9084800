# Wishbone 2.x: valid readings go to RabbitMQ, and someone is paged when they stop coming.
lookups:
  secrets:
    module: wishbone.lookup.etcd
    arguments: {base: "http://etcd.example:2379/v2/keys"}

modules:
  web:
    module: wishbone.input.httpserver
    arguments: {address: 0.0.0.0, port: 8080}
  decode:
    module: wishbone.decode.json
  validate:
    module: wishbone.flow.jsonvalidate
    arguments: {schema: reading.schema.json}
  watchdog:
    module: wishbone.flow.fresh
    description: The sensors report every minute, so five minutes of silence is a fault.
    arguments: {timeout: 300, repeat_interval: 900}
  publish:
    module: wishbone.output.amqp
    arguments:
      host: rabbit.example
      user: sensors
      password: ~secrets("/rabbit/sensors")
      exchange: readings
      exchange_type: topic
      routing_key: sensor.reading.taken
      queue: readings.archive
  pager:
    module: wishbone.output.http
    arguments: {url: "https://pager.example/v2/enqueue"}

routingtable:
  - web.outbox       -> decode.inbox
  - decode.outbox    -> validate.inbox
  - validate.outbox  -> watchdog.inbox
  - watchdog.outbox  -> publish.inbox
  - watchdog.timeout -> pager.inbox
