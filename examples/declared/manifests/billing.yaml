---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: billing-orders
spec:
  name: billing.orders
  type: quorum
  durable: true
  rabbitmqClusterReference:
    name: rabbitmq
---
apiVersion: rabbitmq.com/v1beta1
kind: Binding
metadata:
  name: billing-orders
spec:
  source: events
  destination: billing.orders
  destinationType: queue
  routingKey: order.*.placed
  rabbitmqClusterReference:
    name: rabbitmq
