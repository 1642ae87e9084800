asyncapi: 3.0.0
info:
  title: billing
  version: 1.0.0
  contact: {name: finance}
channels:
  orders:
    address: billing.orders
    bindings:
      amqp: {is: queue}
  invoices:
    address: invoice.sent
    bindings:
      amqp:
        is: routingKey
        exchange: {name: events, type: topic}
operations:
  takeOrder:
    action: receive
    channel: {$ref: "#/channels/orders"}
  sendInvoice:
    action: send
    channel: {$ref: "#/channels/invoices"}
