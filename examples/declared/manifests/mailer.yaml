---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: mailer-invoices
spec:
  name: mailer.invoices
  type: quorum
  durable: true
  rabbitmqClusterReference:
    name: rabbitmq
---
apiVersion: rabbitmq.com/v1beta1
kind: Binding
metadata:
  name: mailer-invoices
spec:
  source: events
  destination: mailer.invoices
  destinationType: queue
  routingKey: invoice.sent
  rabbitmqClusterReference:
    name: rabbitmq
