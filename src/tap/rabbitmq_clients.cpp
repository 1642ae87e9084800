#include "tap/rabbitmq_clients.hpp"

#include <memory>

#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"

namespace rabbitmq_graph {
namespace {

/// `fetch` and `name` take turns, so they need no lock.
class RabbitMqClients {
 public:
  explicit RabbitMqClients(const SourceOptions& options) : api_(options) {}

  void fetch() {
    clients_ = {};
    found_ = {};
    // Only the statistics have a client's properties, and they lag by seconds; this list is current.
    request_open_connections(api_,
                             [this](const Json& row) { found_.open.try_emplace(text_of(row, "name")); });
    clients_.request_connections(api_);
    api_.wait();
    // These come second, so that a connection that is described has its consumers too.
    clients_.request_consumers(api_, ManagementApi::ignore_refusal);
    if (clients_.has_stream_connections()) request_stream_publishers();
    for (const Ref& queue : std::exchange(wanted_, {})) request_bindings(queue);
    api_.wait();
    clients_.request_amqp10_links(api_);
    api_.wait();
  }

  ConnectionListing name() {
    std::vector<Binding> bindings;
    for (const auto& entry : bindings_)
      bindings.insert(bindings.end(), entry.second.begin(), entry.second.end());
    std::map<Ref, std::vector<Binding>> still_needed;
    std::map<std::string, std::string> first_reader_by_account;
    for (const auto& [socket_name, connection] : clients_.name(bindings, {})) {
      const std::size_t wanted_before = wanted_.size();
      for (const Subscription& subscription : connection.subscriptions) {
        note_reader(first_reader_by_account, connection.client.account, subscription.application);
        if (!is_known_by_bindings(subscription) || still_needed.contains(subscription.queue)) continue;
        if (!still_needed.insert(bindings_.extract(subscription.queue)).inserted)
          wanted_.insert(subscription.queue);
      }
      if (clients_.is_listed(socket_name) && wanted_.size() == wanted_before)
        found_.open[socket_name] = connection;
    }
    bindings_ = std::move(still_needed);
    if (misses_stream_publishers_ && !std::exchange(has_warned_, true))
      notice(
          "publishers that use the stream protocol are not seen: enable the plugin "
          "rabbitmq_stream_management");
    return std::move(found_);
  }

 private:
  void note_reader(std::map<std::string, std::string>& first_by_account, const std::string& account,
                   const Application& reader) {
    if (first_by_account.try_emplace(account, reader.name).first->second != reader.name)
      found_.shared_accounts.insert(account);
  }

  void request_stream_publishers() {
    const auto add = [this](const Json& row) {
      const Json& queue = member(row, "queue");
      const Json& connection = member(row, "connection_details");
      if (!member(connection, "name").is_string()) return;
      found_.stream_publishers.insert(
          {{text_of(queue, "vhost"), text_of(connection, "name"), text_of(connection, "user")},
           text_of(queue, "name")});
    };
    api_.list("stream/publishers", add, [this](long) { misses_stream_publishers_ = true; });
  }

  /// One queue at a time, since all of a large broker's bindings are too much to ask for again and again.
  void request_bindings(const Ref& queue) {
    const auto add = [queue, &bindings = bindings_[queue]](const Json& row) {
      if (const std::string source = text_of(row, "source"); !source.empty())
        bindings.push_back(
            {queue.vhost, source, Kind::queue, queue.name, "", arguments_of(row, "arguments")});
    };
    api_.list(fmt::format("queues/{}/{}/bindings", percent_encode(queue.vhost), percent_encode(queue.name)),
              add, ManagementApi::ignore_refusal);
  }

  ManagementApi api_;
  LiveClients clients_;
  ConnectionListing found_;
  std::map<Ref, std::vector<Binding>> bindings_;  ///< Of the queues whose readers are known by them.
  std::set<Ref> wanted_;                          ///< Such queues that are new.
  bool misses_stream_publishers_ = false;
  bool has_warned_ = false;
};

}  // namespace

ConnectionLister rabbitmq_connection_lister(const SourceOptions& options) {
  return [clients = std::make_shared<RabbitMqClients>(options)] {
    clients->fetch();
    return [clients] { return clients->name(); };
  };
}

}  // namespace rabbitmq_graph
