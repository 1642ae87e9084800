#include "tap/publisher_names.hpp"

#include "rabbitmq_graph/support/secrets.hpp"

namespace rabbitmq_graph {
namespace {

using namespace std::chrono_literals;

/// A connection that is not listed this long after it published has closed.
constexpr auto listing_delay = 300ms;

/// Bounds memory, and lets another client have the same port later.
constexpr auto idle_limit = 30s;

/// The connection's own name comes first, since it also names the application where it consumes.
PublisherDetails details_of(const MessageSender& sender, const ClientConnection& connection,
                            bool is_account_shared) {
  const Client& client = connection.client;
  PublisherDetails details{
      without_secrets(client.connection_name.empty() ? sender.app_id : client.connection_name),
      connection.application, std::string(client.product())};
  for (const Subscription& subscription : connection.subscriptions)
    details.consumes.insert(subscription.queue.name);
  if (!is_guess(details.application)) return details;
  if (const auto name = application_in_connection_name(sender.app_id)) {
    details.application = {*name, Naming::connection};
  } else if (client.account.empty() && !is_account_shared) {
    details.application = name_application({.account = sender.account}, {});
  }
  return details;
}

}  // namespace

PublisherNames::PublisherNames(TapStore& store, ConnectionLister list)
    : store_(store), inquiry_(std::move(list), "some publishers may go unnamed") {}

std::int64_t PublisherNames::row_of(const MessageSender& sender) {
  const Clock::time_point now = Clock::now();
  const auto [found, is_new] = senders_.try_emplace(sender);
  Entry& entry = found->second;
  if (is_new) {
    entry.row = store_.add_publisher(sender);
    entry.first_seen = now;
    name(sender, entry);
    entry.is_settled = entry.was_described;
    if (!entry.is_settled) ++waiting_;
  }
  entry.last_seen = now;
  return entry.row;
}

void PublisherNames::name(const MessageSender& sender, Entry& entry) {
  const auto listed = connections_.open.find(sender.connection);
  const bool is_described = listed != connections_.open.end() && listed->second;
  if (entry.was_described && !is_described) return;
  entry.was_described = is_described;
  PublisherDetails details = details_of(sender, is_described ? *listed->second : ClientConnection(),
                                        connections_.shared_accounts.contains(sender.account));
  if (entry.stored) {
    // What is known stays known when a process cancels its consumers to stop, or when the others of its
    // account stop and leave it looking like the only one.
    const bool is_stopping = details.consumes.size() < entry.stored->consumes.size();
    const bool is_left_alone = entry.stored->application.named_by == Naming::queue &&
                               details.application.named_by == Naming::account;
    if (is_stopping || is_left_alone || details == *entry.stored) return;
  }
  store_.name_publisher(entry.row, details);
  entry.stored = std::move(details);
}

void PublisherNames::update() {
  if (const auto outcome = inquiry_.take()) {
    take_listing(outcome->answer ? (*outcome->answer)() : Connections());
    listed_at_ = outcome->asked_at;
    has_asked_ = true;
  }
  review_senders();
  inquiry_.ask_after(waiting_ > 0 ? 100ms : 1s);
}

void PublisherNames::take_listing(Connections connections) {
  connections.shared_accounts.merge(connections_.shared_accounts);
  connections_ = std::move(connections);
  for (const auto& [sender, stream] : connections_.stream_publishers) {
    if (store_.runs().contains(sender.vhost)) store_.add_stream_publisher(row_of(sender), stream);
  }
  for (auto& [sender, entry] : senders_) {
    if (entry.was_described || !entry.is_settled) name(sender, entry);
  }
}

void PublisherNames::review_senders() {
  const Clock::time_point now = Clock::now();
  for (auto each = senders_.begin(); each != senders_.end();) {
    Entry& entry = each->second;
    const bool is_idle = now > entry.last_seen + idle_limit;
    if (!entry.is_settled) {
      const bool has_closed = listed_at_ > entry.first_seen + listing_delay &&
                              !connections_.open.contains(each->first.connection);
      entry.is_settled = entry.was_described || has_closed || is_idle;
      if (entry.is_settled) --waiting_;
    }
    each = is_idle ? senders_.erase(each) : std::next(each);
  }
}

}  // namespace rabbitmq_graph
