# shipping has paid orders packed, and tells the storefront of each parcel that is scanned out. It uses Bunny.
require "bunny"

channel = Bunny.new(ENV.fetch("AMQP_URL")).start.create_channel
channel.queue("shipping.payments", passive: true).subscribe do |_, _, order|
  channel.basic_publish(order, "amq.topic", "parcel.wanted")
end
channel.queue("shipping.scans", passive: true).subscribe do |_, _, parcel|
  channel.basic_publish(parcel, "shipping", "shipment.dispatched")
end
puts "ready"
$stdout.flush
sleep
