# House rules for the shop.
rules:
  - id: payment-data
    description: The outcome of a charge goes only to the queues that need it.
    for: exchange
    matching: '^payments$'
    reaches_only: [invoicing.payments, shipping.payments, storefront.updates]

  - id: payments-account
    description: Only the payments account reads the payments queues.
    for: queue
    matching: '^payments\.'
    consumed_by: payments

ignore:
  - {id: dead-end-exchange, name: reply.celery.pidbox, reason: Celery binds to it only while it awaits a reply}
