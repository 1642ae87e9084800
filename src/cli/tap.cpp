#include "rabbitmq_graph/tap/tap.hpp"

#include <memory>

#include "cli/command.hpp"
#include "cli/source_arguments.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/files.hpp"

namespace rabbitmq_graph {
namespace {

std::vector<Option> rabbitmq_options(TapOptions& tap) {
  return in_group(
      "RabbitMQ",
      {{"--amqp-url", "URL", "amqp:// or amqps://; else RABBITMQ_URI, else the host and login of --url",
        into(tap.amqp_url)},
       {.names = "--vhost",
        .value = "NAME",
        .help = "A vhost to watch; repeatable; else the one in the AMQP URL, else /",
        .take = into(tap.source.vhosts),
        .repeatable = true},
       {"--all-vhosts", "", "Watch every vhost that the account may use", into(tap.all_vhosts)},
       {"--enable-tracing", "", "Turn tracing on for this run; needs an administrator",
        into(tap.enable_tracing)}});
}

std::vector<Option> activemq_options(TapOptions& tap) {
  return in_group(
      "ActiveMQ",
      {{"--stomp-url", "URL",
        "stomp:// or stomp+ssl://; the login may be in ACTIVEMQ_USER and ACTIVEMQ_PASSWORD",
        into(tap.stomp_url)},
       {"--activemq-url", "URL", "The broker's Jolokia endpoint, which names the publishers",
        into(tap.source.activemq_url)},
       {.names = "--mirror",
        .value = "PREFIX*POSTFIX",
        .help = "How mirror topics are named; by default VirtualTopic.Mirror.* and *.qmirror",
        .take = [&tap](const std::string& value) { tap.mirrors.push_back(parse_mirror_name(value)); },
        .repeatable = true},
       {"--durable", "NAME", "Subscribe durably, so that the broker keeps copies between runs",
        into(tap.durable)}});
}

int run_tap(const TapOptions& tap) {
  const bool for_activemq = !tap.stomp_url.empty();
  if (!for_activemq && (!tap.source.activemq_url.empty() || !tap.mirrors.empty() || !tap.durable.empty())) {
    throw Error("--activemq-url, --mirror and --durable are for ActiveMQ, where a tap needs --stomp-url");
  }
  if (for_activemq && (!tap.source.url.empty() || !tap.amqp_url.empty() || !tap.source.vhosts.empty() ||
                       tap.all_vhosts || tap.enable_tracing)) {
    throw Error(
        "--url, --amqp-url, --vhost, --all-vhosts and --enable-tracing are for RabbitMQ, and --stomp-url is "
        "for ActiveMQ");
  }
  if (tap.all_vhosts && !tap.source.vhosts.empty()) throw Error("give --vhost or --all-vhosts, not both");
  write_summary(for_activemq ? tap_activemq(tap) : tap_rabbitmq(tap));
  return exit_fine;
}

}  // namespace

Command tap_command() {
  const auto tap = std::make_shared<TapOptions>();
  Command command{.name = "tap",
                  .summary = "Record who really publishes what",
                  .examples = {"rabbitmq-graph tap --store=tap.db --for=30s --enable-tracing",
                               "rabbitmq-graph tap --store=tap.db --stomp-url=stomp://localhost:61613",
                               "rabbitmq-graph --with=tap.db -o publishers.svg"},
                  .run = [tap] { return run_tap(*tap); }};
  command.add({{.names = "--store",
                .value = "FILE",
                .help = "The SQLite file to record into; a second run appends",
                .take = into(tap->store),
                .required = true},
               {"--for", "TIME", "Stop after 30s, 5m, 1h...; by default, on Ctrl-C",
                [tap](const std::string& value) { tap->duration = parse_duration(value); }},
               {"--bodies", "", "Also store each message's body and headers", into(tap->bodies)}});
  command.add(rabbitmq_options(*tap));
  command.add(activemq_options(*tap));
  command.add(broker_options(tap->source));
  return command;
}

}  // namespace rabbitmq_graph
