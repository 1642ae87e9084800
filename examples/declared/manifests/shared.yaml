---
apiVersion: rabbitmq.com/v1beta1
kind: Exchange
metadata:
  name: events
spec:
  name: events
  type: topic
  durable: true
  rabbitmqClusterReference:
    name: rabbitmq
---
apiVersion: rabbitmq.com/v1beta1
kind: Exchange
metadata:
  name: dead
spec:
  name: dead
  type: fanout
  durable: true
  rabbitmqClusterReference:
    name: rabbitmq
---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: parked
spec:
  name: parked
  durable: true
  rabbitmqClusterReference:
    name: rabbitmq
---
apiVersion: rabbitmq.com/v1beta1
kind: Binding
metadata:
  name: parked
spec:
  source: dead
  destination: parked
  destinationType: queue
  rabbitmqClusterReference:
    name: rabbitmq
---
apiVersion: rabbitmq.com/v1beta1
kind: Policy
metadata:
  name: dead-letters
spec:
  name: dead-letters
  pattern: ^(billing|mailer)\.
  applyTo: queues
  definition:
    dead-letter-exchange: dead
  rabbitmqClusterReference:
    name: rabbitmq
