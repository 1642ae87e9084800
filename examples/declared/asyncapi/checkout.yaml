asyncapi: 3.0.0
info:
  title: checkout
  version: 1.0.0
  contact: {name: storefront}
channels:
  placed:
    address: order.{region}.placed
    parameters:
      region: {}
    bindings:
      amqp:
        is: routingKey
        exchange: {name: events, type: topic}
operations:
  placeOrder:
    action: send
    channel: {$ref: "#/channels/placed"}
