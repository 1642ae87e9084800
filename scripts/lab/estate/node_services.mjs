// The services on amqplib, rhea (AMQP 1.0), MQTT.js and the stream client. The argument names one.
import { once } from "node:events";

const { AMQP_URL, MQTT_URL, STREAM_URL } = process.env;
const PAUSE_MILLISECONDS = 250;
const BODY = Buffer.from("{}");

function loginAt(address) {
  const { hostname, port, username, password } = new URL(address);
  return { hostname, port: Number(port), username, password };
}

async function streamClient() {
  const { connect } = await import("rabbitmq-stream-js-client");
  return connect({ ...loginAt(STREAM_URL), vhost: "/" });
}

async function mqttClient() {
  return (await import("mqtt")).default.connectAsync(MQTT_URL);
}

const services = {
  /** Asks for a price, and then places the order. */
  async storefront() {
    const channel = await (await (await import("amqplib")).connect(AMQP_URL)).createChannel();
    const { queue: replyTo } = await channel.assertQueue("", { exclusive: true });
    await channel.consume(replyTo, () => channel.publish("orders", "order.placed", BODY), { noAck: true });
    await channel.consume("storefront.updates", () => {}, { noAck: true });
    setInterval(() => channel.sendToQueue("pricing.requests", BODY, { replyTo }), PAUSE_MILLISECONDS);
  },

  async fraud() {
    const login = loginAt(AMQP_URL);
    const connection = (await import("rhea")).default.connect({ ...login, host: login.hostname });
    const sender = connection.open_sender("/exchanges/orders/order.flagged");
    await once(sender, "sendable");
    const receiver = connection.open_receiver("/queues/fraud.orders");
    receiver.on("message", () => sender.send({ body: "suspect" }));
    await once(receiver, "receiver_open");
  },

  async scanners() {
    const client = await mqttClient();
    setInterval(() => client.publish("parcel/scanned", BODY), PAUSE_MILLISECONDS);
  },

  async "dock-displays"() {
    await (await mqttClient()).subscribeAsync("parcel/wanted");
  },

  async clickstream() {
    let visitor = 0;
    const client = await streamClient();
    const publisher = await client.declareSuperStreamPublisher({ superStream: "clicks" }, () => `${visitor++}`);
    const click = () => publisher.send(BODY, {});
    await click();
    setInterval(click, PAUSE_MILLISECONDS);
  },

  async analytics() {
    await (await streamClient()).declareSuperStreamConsumer({ superStream: "clicks" }, () => {});
  },
};

await services[process.argv[2]]();
console.log("ready");
