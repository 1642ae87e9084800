#include "sources/activemq/xml.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/activemq/rules.hpp"

namespace rabbitmq_graph {
namespace {

using Element = pugi::xml_node;

/// Without its namespace prefix.
std::string_view tag(Element element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

/// The elements inside each child with that tag: Spring wraps every list in an element named after the
/// property.
std::vector<Element> items(Element parent, std::string_view list) {
  std::vector<Element> found;
  for (const Element wrapper : parent.children()) {
    if (tag(wrapper) != list) continue;
    std::copy_if(wrapper.begin(), wrapper.end(), std::back_inserter(found),
                 [](Element child) { return child.type() == pugi::node_element; });
  }
  return found;
}

/// Spring also takes `on`, `yes` and `1`, in any case.
bool flag(Element element, const char* attribute, bool fallback) {
  const std::string value = lower_case(trim(element.attribute(attribute).value()));
  if (value == "true" || value == "on" || value == "yes" || value == "1") return true;
  return value == "false" || value == "off" || value == "no" || value == "0" ? false : fallback;
}

std::string place(const Document& document, Element element) {
  return document.place(static_cast<std::size_t>(std::max<std::ptrdiff_t>(element.offset_debug() - 1, 0)));
}

/// The hosts in a network connector's URI, whose other parts may hold passwords.
std::string remote_hosts(std::string_view uri) {
  static const Pattern address(R"(^[^?]*?://(?:[^?]*@)?([\w.${}\[\]:-]+?:(?:\d+|\$\{[\w.]+\}))(?:[/?)]|$))");
  std::vector<std::string> hosts;
  for (const std::string_view part : split(uri, ',')) {
    if (const auto groups = address.groups(trim(part))) hosts.push_back((*groups)[1]);
  }
  return join(hosts, ", ");
}

/// Collects the `broker` elements, and refuses what cannot be read faithfully.
class BrokerFinder : public pugi::xml_tree_walker {
 public:
  explicit BrokerFinder(const Document& document) : document_(document) {}

  bool for_each(Element& node) override {
    if (node.type() == pugi::node_doctype &&
        std::string_view(node.value()).find("<!ENTITY") != std::string_view::npos) {
      throw Error("{}: XML entities are never expanded or fetched; put their text in the file itself",
                  place(document_, node));
    }
    if (static_cast<std::size_t>(depth()) >= max_nesting) {
      throw Error("{}: nested deeper than {} levels", place(document_, node), max_nesting);
    }
    if (node.type() == pugi::node_element && tag(node) == "broker") brokers.push_back(node);
    return true;
  }

  std::vector<Element> brokers;

 private:
  const Document& document_;
};

class BrokerReader {
 public:
  BrokerReader(const Document& document, Element element, std::string name)
      : document_(document), element_(element), name_(std::move(name)) {}

  void add_to(Topology& topology, bool discovered) {
    for (const Queue& queue : topology.queues) {
      if (queue.vhost == name_) destinations_.add({Kind::queue, name_, queue.name});
    }
    for (const Topic& topic : topology.topics) {
      if (topic.vhost == name_) destinations_.add({Kind::topic, name_, topic.name});
    }
    for (const Element each : items(element_, "destinations")) {
      for (const Ref& destination : destinations_in(each)) destinations_.add(destination);
    }
    if (!discovered) {
      for (const Element connector : items(element_, "networkConnectors")) add_connector(topology, connector);
    }
    read_interceptors();
    const std::vector<Link> links = apply_rules(rules_, name_, discovered, destinations_);
    topology.links.insert(topology.links.end(), links.begin(), links.end());
    destinations_.append_to(topology, Destinations::Patterns::placeholders);

    topology.vhosts.push_back(name_);
    std::erase_if(topology.unseen, [&](const Unseen& each) {
      return each.aspect == Aspect::forwarding && each.vhost == name_;
    });
    if (!unread_.empty()) topology.unseen.push_back({Aspect::forwarding, name_, unread_});
    if (discovered) return;
    for (const Aspect aspect : {Aspect::objects, Aspect::consumers, Aspect::links}) {
      topology.unseen.push_back({aspect, name_});
    }
  }

 private:
  /// Beans of the user's own, references and included files may forward anything.
  void skip(Element element) {
    if (!unread_.empty()) return;
    unread_ = fmt::format("{}: <{}> is not understood, so some forwarding may not be shown",
                          place(document_, element), tag(element));
  }

  std::vector<Ref> named_by(Element element, Kind kind, const char* attribute) const {
    const std::string_view name = element.attribute(attribute).value();
    if (trim(name).empty()) {
      throw Error("{}: <{}> needs the attribute {}", place(document_, element), tag(element), attribute);
    }
    return parse_destinations(kind, name_, name);
  }

  std::vector<Ref> destinations_in(Element element) {
    if (tag(element) == "filteredDestination") {
      return element.attribute("topic") ? named_by(element, Kind::topic, "topic")
                                        : named_by(element, Kind::queue, "queue");
    }
    if (tag(element) != "queue" && tag(element) != "topic") {
      skip(element);
      return {};
    }
    const bool short_form = element.attribute("name") && !element.attribute("physicalName");
    return named_by(element, tag(element) == "queue" ? Kind::queue : Kind::topic,
                    short_form ? "name" : "physicalName");
  }

  void add_connector(Topology& topology, Element connector) {
    const std::string hosts = remote_hosts(connector.attribute("uri").value());
    const Ref remote{Kind::broker, "",
                     hosts.empty() ? connector.attribute("name").as_string("unnamed broker") : hosts};
    topology.components.push_back({.ref = remote, .captions = {"network bridge"}});
    for (const Element each : items(connector, "staticallyIncludedDestinations")) {
      for (const Ref& destination : destinations_in(each)) {
        destinations_.add(destination);
        topology.links.push_back({ConnectionKind::federation, destination, remote, "network bridge"});
      }
    }
  }

  /// Declared interceptors replace the broker's defaults.
  void read_interceptors() {
    const auto declared = [](Element child) { return tag(child) == "destinationInterceptors"; };
    if (const Element included = element_.find_child([](Element child) { return tag(child) == "include"; })) {
      skip(included);
    }
    if (!element_.find_child(declared)) {
      if (flag(element_, "useVirtualTopics", true)) {
        rules_.virtual_topics.push_back({.name = "VirtualTopic.>", .implied = true});
      }
      if (flag(element_, "useMirroredQueues", false)) rules_.mirrors.emplace_back();
    }
    std::size_t position = 0;
    for (const Element interceptor : items(element_, "destinationInterceptors")) {
      ++position;
      if (tag(interceptor) == "mirroredQueue") {
        rules_.mirrors.push_back({interceptor.attribute("prefix").as_string(MirrorRule().prefix.c_str()),
                                  interceptor.attribute("postfix").value(), position});
      } else if (tag(interceptor) == "virtualDestinationInterceptor") {
        for (const Element rule : items(interceptor, "virtualDestinations")) read_virtual(rule, position);
      } else {
        skip(interceptor);
      }
    }
  }

  void read_virtual(Element rule, std::size_t position) {
    if (tag(rule) == "virtualTopic") {
      const VirtualTopicRule defaults;
      for (const Ref& topic :
           parse_destinations(Kind::topic, name_, rule.attribute("name").as_string(defaults.name.c_str()))) {
        rules_.virtual_topics.push_back(
            {topic.name, rule.attribute("prefix").as_string(defaults.prefix.c_str()),
             rule.attribute("postfix").value(), flag(rule, "selectorAware", false)});
      }
    } else if (tag(rule) == "compositeQueue" || tag(rule) == "compositeTopic") {
      std::vector<CompositeRule::Target> targets;
      for (const Element target : items(rule, "forwardTo")) {
        for (const Ref& to : destinations_in(target))
          targets.push_back({to, target.attribute("selector").value()});
      }
      const bool may_match_none = std::none_of(targets.begin(), targets.end(),
                                               [](const auto& target) { return target.selector.empty(); });
      const bool keeps =
          !flag(rule, "forwardOnly", true) || (may_match_none && flag(rule, "sendWhenNotMatched", false));
      for (const Ref& source :
           named_by(rule, tag(rule) == "compositeQueue" ? Kind::queue : Kind::topic, "name")) {
        rules_.composites.push_back({source, targets, keeps, position});
      }
    } else {
      skip(rule);
    }
  }

  const Document& document_;
  Element element_;
  std::string name_;
  Destinations destinations_;
  ForwardingRules rules_;
  std::string unread_;
};

}  // namespace

void add_activemq_xml(Topology& topology, const Document& document) {
  pugi::xml_document xml;
  const pugi::xml_parse_result parsed =
      xml.load_buffer(document.text.data(), document.text.size(), pugi::parse_default | pugi::parse_doctype);
  if (!parsed) {
    throw Error("{}: malformed XML: {}", document.place(static_cast<std::size_t>(parsed.offset)),
                lower_case(parsed.description()));
  }
  BrokerFinder finder(document);
  xml.traverse(finder);
  if (finder.brokers.empty()) {
    throw Error("{}: no <broker> element, so this is not an ActiveMQ Classic configuration", document.name);
  }

  const std::vector<std::string> running =
      topology.origin == Origin::activemq ? topology.vhosts : std::vector<std::string>();
  for (const Element element : finder.brokers) {
    std::string name = element.attribute("brokerName").value();
    if (name.empty()) name = default_broker_name;
    // Hosted brokers and containers get their real names when they start.
    const bool is_provisional = name == default_broker_name || name.find("${") != std::string::npos;
    if (is_provisional && running.size() == 1 && finder.brokers.size() == 1) name = running.front();
    const bool discovered = std::binary_search(running.begin(), running.end(), name);
    if (!running.empty() && !discovered) {
      topology.unseen.push_back({Aspect::objects, name,
                                 fmt::format(R"({} configures the broker "{}", not "{}", and is drawn apart)",
                                             document.name, name, join(running, "\" or \""))});
    }
    BrokerReader(document, element, name).add_to(topology, discovered);
  }
}

}  // namespace rabbitmq_graph
