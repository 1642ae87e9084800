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
  SenderState& state = found->second;
  if (is_new) {
    state.row = store_.add_publisher(sender);
    state.first_seen = now;
    name(sender, state);
    state.is_settled = state.was_described;
    if (!state.is_settled) ++waiting_;
  }
  state.last_seen = now;
  return state.row;
}

void PublisherNames::name(const MessageSender& sender, SenderState& state) {
  const auto listed = connections_.open.find(sender.connection);
  const bool is_described = listed != connections_.open.end() && listed->second;
  if (state.was_described && !is_described) return;
  state.was_described = is_described;
  PublisherDetails details = details_of(sender, is_described ? *listed->second : ClientConnection(),
                                        connections_.shared_accounts.contains(sender.account));
  if (state.stored) {
    // What is known stays known when a process cancels its consumers to stop, or when the others of its
    // account stop and leave it looking like the only one.
    const bool is_stopping = details.consumes.size() < state.stored->consumes.size();
    const bool is_left_alone = state.stored->application.named_by == Naming::queue &&
                               details.application.named_by == Naming::account;
    if (is_stopping || is_left_alone || details == *state.stored) return;
  }
  store_.name_publisher(state.row, details);
  state.stored = std::move(details);
}

void PublisherNames::update() {
  if (const auto outcome = inquiry_.take()) {
    take_listing(outcome->answer ? (*outcome->answer)() : ConnectionListing());
    listed_at_ = outcome->asked_at;
    has_asked_ = true;
  }
  review_senders();
  inquiry_.ask_after(waiting_ > 0 ? 100ms : 1s);
}

void PublisherNames::take_listing(ConnectionListing connections) {
  connections.shared_accounts.merge(connections_.shared_accounts);
  connections_ = std::move(connections);
  for (const auto& [sender, stream] : connections_.stream_publishers) {
    if (store_.runs().contains(sender.vhost)) store_.add_stream_publisher(row_of(sender), stream);
  }
  for (auto& [sender, state] : senders_) {
    if (state.was_described || !state.is_settled) name(sender, state);
  }
}

void PublisherNames::review_senders() {
  const Clock::time_point now = Clock::now();
  for (auto each = senders_.begin(); each != senders_.end();) {
    SenderState& state = each->second;
    const bool is_idle = now > state.last_seen + idle_limit;
    if (!state.is_settled) {
      const bool has_closed = listed_at_ > state.first_seen + listing_delay &&
                              !connections_.open.contains(each->first.connection);
      state.is_settled = state.was_described || has_closed || is_idle;
      if (state.is_settled) --waiting_;
    }
    each = is_idle ? senders_.erase(each) : std::next(each);
  }
}

}  // namespace rabbitmq_graph
