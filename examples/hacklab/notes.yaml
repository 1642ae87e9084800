# What the broker cannot see at the lab: who publishes, and what lies beyond the services.
# The names and connections are those of the HacklabMQ page of the Hacklab.TO public wiki.

nodes:
  - {name: Building Door System, kind: system}
  - {name: Building Power System, kind: system}
  - {name: powermon, kind: system, label: "HackLab Power Monitor\npowermon"}
  - {name: WiFi Occupancy Sensors, kind: system}
  - {name: sign0, kind: system, label: "LED Sign\nsign0"}
  - {name: sign1, kind: system, label: "Stats Sign\nsign1"}

  - {name: Twitter, kind: api, label: "HTTP API\nTwitter"}
  - {name: "IRC #hacklabto (recv)", kind: api}
  - {name: "IRC #hacklabto (send)", kind: api}

  # Publishers, and services that never talk to the broker.
  - {name: card_event, kind: application, label: "HTTP Service\ncard_event"}
  - {name: powerdata, kind: application, label: "HTTP Service\npowerdata"}
  - {name: powercollect, kind: application}
  - {name: Firewall SNMP, kind: application}
  - {name: bandwidth_feeder, kind: application}
  - {name: occupancy_collector, kind: application}
  - {name: doorbot (HacklabMQPublisher), kind: application}
  - {name: Sign Text Renderer, kind: application, label: "HTTP Service\nSign Text Renderer"}
  - {name: bmix, kind: application}
  - {name: HackLab AMQP Graphs, kind: application, label: "HTTP Frontend\nHackLab AMQP Graphs"}

  # Consumers that flows name. The broker shows which queues they read.
  - {name: doormsg_to_notification, kind: application}
  - {name: hacklab_door_tweeter, kind: application}
  - {name: doorbot (HacklabMQ), kind: application}
  - {name: gennotification_sign_feeder, kind: application}
  - {name: ledsign_feeder, kind: application}
  - {name: ledsign_ostrich_feeder, kind: application}
  - {name: eight_feeder, kind: application}
  - {name: statssignd, kind: application}
  - {name: powergraph, kind: application}
  - {name: occupancygraph, kind: application}

  - name: door.entry
    kind: exchange
    description: Someone swiped a card to get in
    format: XML
  - name: notification.general
    kind: exchange
    description: News for whoever is in the lab
    format: JSON with text and image
  - name: notification.graphic
    kind: exchange
    description: An animation to play on the sign
    format: The animation's name
  - name: notification.text
    kind: exchange
    description: Words to show on the sign
  - name: statistics.power
    kind: exchange
    description: A reading from one electricity meter
    format: JSON with meter_id, watts and cost
  - name: statistics.bandwidth
    kind: exchange
    description: How busy the uplink is
  - name: statistics.occupancy
    kind: exchange
    description: Whether anyone is in one part of the lab
    format: JSON with area, occupied, last_detected and change
  - name: eight
    kind: exchange
    description: Puts a large 8 on the signs
    format: "{eight: 8}"

flows:
  - Building Door System -> card_event -> door.entry
  - doormsg_to_notification -> notification.general
  - hacklab_door_tweeter -> Twitter
  - "doorbot (HacklabMQ) -> IRC #hacklabto (send)"
  - "IRC #hacklabto (recv) -> doorbot (HacklabMQPublisher)"
  - {from: doorbot (HacklabMQPublisher), to: notification.text, label: "!sign"}
  - {from: doorbot (HacklabMQPublisher), to: notification.graphic, label: "*ostrich*"}
  - gennotification_sign_feeder -> Sign Text Renderer -> bmix -> sign0
  - ledsign_feeder -> Sign Text Renderer
  - ledsign_ostrich_feeder -> bmix
  - eight_feeder -> Sign Text Renderer
  - eight_feeder -> sign1
  - Building Power System -> powerdata -> statistics.power
  - powermon -> powercollect -> statistics.power
  - Firewall SNMP -> bandwidth_feeder -> statistics.bandwidth
  - WiFi Occupancy Sensors -> occupancy_collector -> statistics.occupancy
  - statssignd -> sign1
  - powergraph -> HackLab AMQP Graphs
  - occupancygraph -> HackLab AMQP Graphs
