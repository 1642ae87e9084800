# Most services have an account of their own, which names them. These four share one.
applications:
  - {name: pricing, owner: catalogue, match: {queue: ^pricing\.}}
  - {name: fraud, owner: finance, match: {queue: ^fraud\.}}
  - {name: shipping, owner: logistics, match: {queue: ^shipping\.}}
  - {name: dock-displays, owner: logistics, match: {user: ^app$, queue: ^mqtt-subscription-}}
  - {name: storefront, owner: web}
  - {name: clickstream, owner: web}
  - {name: analytics, owner: web}
  - {name: payments, owner: finance}
  - {name: invoicing, owner: finance}
  - {name: mailer, owner: finance}
  - {name: inventory, owner: catalogue}
  - {name: warehouse, owner: logistics}
  - {name: scanners, owner: logistics}

nodes:
  - {name: orders, kind: exchange, owner: web, description: What customers order, format: JSON}
  - {name: payments, kind: exchange, owner: finance, description: The outcome of each charge, format: JSON}
  - {name: shipping, kind: exchange, owner: logistics, description: Where each parcel is, format: JSON}
  - {name: payments.parked, kind: queue, owner: finance, description: Orders that could not be charged}
