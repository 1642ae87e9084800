# Wishbone 3.x: webhooks go to the main RabbitMQ, until a request to /divert names the standby.
modules:
  web:
    module: wishbone_contrib.module.input.httpserver
    arguments: {address: 0.0.0.0, port: 8080}
  choose:
    module: wishbone.module.flow.switch
    arguments: {outgoing: main}
  main:
    module: wishbone_contrib.module.output.amqp
    arguments: &webhooks
      host: rabbit-main.example:5672
      password: '{{ env("RABBIT_PASSWORD") }}'
      exchange: webhooks
      routing_key: incoming
  standby:
    module: wishbone_contrib.module.output.amqp
    arguments:
      <<: *webhooks
      host: rabbit-standby.example:5672

routingtable:
  - web.outbox     -> choose.inbox
  - web.divert     -> choose.switch
  - choose.main    -> main.inbox
  - choose.standby -> standby.inbox
