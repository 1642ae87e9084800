# House rules for a broker that many departments share, after those of the University of Hawaii's.
rules:
  - id: exchange-name
    description: An exchange's name ends in -exchange, or in -pii-exchange if it carries personal data.
    for: exchange
    named: '.-exchange$'

  - id: queue-owner
    description: A queue is named ACCOUNT.prod or ACCOUNT.test, and only that account reads it.
    for: queue
    named: '^(.+)\.(prod|test)$'
    consumed_by: $1

  - id: personal-data
    description: Personal data goes only to the queues that are cleared for it.
    for: exchange
    matching: '-pii-exchange$'
    reaches_only: [registrar.prod, banner.test]

  - id: queue-creators
    description: The broker's administrators declare every queue. Set the account's configure permission to ^$.
    for: account
    queue_creators: [broker-admin]
