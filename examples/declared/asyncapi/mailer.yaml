asyncapi: 2.6.0
info:
  title: mailer
  version: 1.0.0
channels:
  mailer.invoices:
    bindings:
      amqp: {is: queue}
    publish:
      summary: Mails an invoice.
