#include "rabbitmq_graph/model/secret_removal.hpp"

#include "rabbitmq_graph/support/secrets.hpp"

namespace rabbitmq_graph {
namespace {

/// Each overload lists the parts of one type that hold outside text.
class SecretRemover {
 public:
  bool changed() const { return changed_; }

  template <typename... Parts>
  void clean_all(Parts&... parts) {
    (clean(parts), ...);
  }

 private:
  template <typename Part>
  void set(Part& part, Part cleaned) {
    changed_ = changed_ || part != cleaned;
    part = std::move(cleaned);
  }

  void clean(std::string& text) {
    if (!may_hold_secret(text)) return;
    // The name of a per-instance queue ends with its owner's, as in `amq.gen-* (dashboard)`.
    const std::size_t owner = text.ends_with(')') ? text.find(" (", text.find('*')) : std::string::npos;
    if (owner == std::string::npos) return set(text, without_evident_secrets(text));
    set(text, without_evident_secrets(text.substr(0, owner)) + " (" +
                  without_secrets(text.substr(owner + 2, text.size() - owner - 3)) + ")");
  }

  void clean(Arguments& arguments) {
    for (auto& [name, value] : arguments) set(value, without_secrets(name, value));
  }

  void clean(Application& application) {
    if (application.named_by == Naming::tag || application.named_by == Naming::connection)
      return set(application.name, without_secrets(application.name));
    clean(application.name);
  }

  void clean(Ref& ref) { clean(ref.name); }
  void clean(Exchange& exchange) { clean_all(exchange.name, exchange.arguments); }
  void clean(Queue& queue) { clean_all(queue.name, queue.arguments); }
  void clean(Topic& topic) { clean(topic.name); }
  void clean(Policy& policy) { clean(policy.definition); }
  void clean(Consumer& consumer) { clean_all(consumer.source, consumer.application, consumer.label); }
  void clean(Link& link) { clean_all(link.from, link.to, link.label, link.settings); }

  void clean(Binding& binding) {
    clean_all(binding.source, binding.destination, binding.routing_key, binding.arguments);
  }

  void clean(Publisher& publisher) {
    clean_all(publisher.target, publisher.application);
    if (publisher.routing_key) clean(*publisher.routing_key);
  }

  void clean(Component& component) {
    clean_all(component.ref, component.label, component.description, component.captions);
  }

  template <typename Item>
  void clean(std::vector<Item>& items) {
    for (Item& item : items) clean(item);
  }

  bool changed_ = false;
};

}  // namespace

void remove_secrets(Topology& topology) {
  SecretRemover remover;
  remover.clean_all(topology.exchanges, topology.queues, topology.topics, topology.bindings,
                    topology.policies, topology.operator_policies, topology.consumers, topology.publishers,
                    topology.links, topology.components);
  if (remover.changed()) topology.normalise();
}

}  // namespace rabbitmq_graph
