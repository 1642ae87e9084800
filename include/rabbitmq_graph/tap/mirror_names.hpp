#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

/// How ActiveMQ names the topic that mirrors a queue.
struct MirrorName {
  std::string prefix;
  std::string postfix;
};

/// Reads `PREFIX*POSTFIX`.
MirrorName parse_mirror_name(std::string_view text);

/// The broker's default, the `.qmirror` of its manual, and both at once.
std::vector<MirrorName> usual_mirror_names();

/// The queue that a topic mirrors, by the first name that fits.
std::optional<std::string> mirrored_queue(const std::vector<MirrorName>& names, std::string_view topic);

/// One STOMP destination, of topics only, that covers all of the mirrors. It may cover other topics too.
std::string mirror_subscription(const std::vector<MirrorName>& names);

}  // namespace rabbitmq_graph
