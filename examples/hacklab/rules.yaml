rules:
  - id: queue-name
    description: A queue is named EXCHANGE.SERVICE, after the exchange that it is bound to.
    for: queue
    named: '^(.+)\.[^.]+$'
    bound_to: $1
