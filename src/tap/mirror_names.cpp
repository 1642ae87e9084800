#include "rabbitmq_graph/tap/mirror_names.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// No wildcard stands for several words before a postfix, so each length of name needs a pattern of its own.
constexpr int max_words_before_postfix = 12;

}  // namespace

MirrorName parse_mirror_name(std::string_view text) {
  // A comma would begin another destination, which might be a real queue.
  const auto parts = Pattern(R"(^([^*>,?[:cntrl:]]*)\*([^*>,?[:cntrl:]]*)\z)").groups(text);
  if (!parts) {
    throw Error(R"(--mirror takes the prefix and the postfix around one "*", as in "*.qmirror", not "{}")",
                text);
  }
  return {(*parts)[1], (*parts)[2]};
}

std::vector<MirrorName> usual_mirror_names() {
  return {{"VirtualTopic.Mirror.", ".qmirror"}, {"VirtualTopic.Mirror.", ""}, {"", ".qmirror"}};
}

std::optional<std::string> mirrored_queue(const std::vector<MirrorName>& names, std::string_view topic) {
  if (topic.starts_with("ActiveMQ.Advisory.")) return std::nullopt;
  for (const MirrorName& name : names) {
    const std::size_t affixes = name.prefix.size() + name.postfix.size();
    if (topic.size() > affixes && topic.starts_with(name.prefix) && topic.ends_with(name.postfix)) {
      return std::string(topic.substr(name.prefix.size(), topic.size() - affixes));
    }
  }
  return std::nullopt;
}

std::string mirror_subscription(const std::vector<MirrorName>& names) {
  std::set<std::string> patterns;
  for (const MirrorName& name : names) {
    // Wildcards stand for whole words, so they also take the letters that share a word with the queue's name.
    std::string start = "/topic/" + name.prefix.substr(0, name.prefix.rfind('.') + 1);
    const std::string end = name.postfix.substr(std::min(name.postfix.find('.'), name.postfix.size()));
    if (end.empty()) {
      patterns.insert(start + ">");
      continue;
    }
    for (int words = 1; words <= max_words_before_postfix; ++words) {
      start += words == 1 ? "*" : ".*";
      patterns.insert(start + end);
    }
  }
  return join({patterns.begin(), patterns.end()}, ",");
}

}  // namespace rabbitmq_graph
