# Wishbone 2.x: every event that comes in over TCP is copied to a collector in each of three zones.
modules:
  receiver:
    module: wishbone.input.tcp
    arguments: {address: 0.0.0.0, port: 7400}
  copy:
    module: wishbone.flow.fanout
  north:
    module: wishbone.output.tcp
    arguments: {host: collector.north.example, port: 7400}
  south:
    module: wishbone.output.tcp
    arguments: {host: collector.south.example, port: 7400}
  west:
    module: wishbone.output.tcp
    arguments: {host: collector.west.example, port: 7400}

routingtable:
  - receiver.outbox -> copy.inbox
  - copy.north      -> north.inbox
  - copy.south      -> south.inbox
  - copy.west       -> west.inbox
