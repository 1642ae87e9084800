#include "tap/publisher_names.hpp"

namespace rabbitmq_graph {
namespace {

using namespace std::chrono_literals;

/// A connection that is not listed this long after it published has closed.
constexpr auto listing_delay = 300ms;

/// Bounds memory, and lets another client have the same port later.
constexpr auto idle_limit = 30s;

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
    entry.is_settled = name_from_listing(sender, entry.row);
    if (!entry.is_settled) {
      name(sender, entry.row, {});
      ++waiting_;
    }
  }
  entry.last_seen = now;
  return entry.row;
}

bool PublisherNames::name_from_listing(const MessageSender& sender, std::int64_t row) {
  const auto listed = connections_.find(sender.connection);
  if (listed == connections_.end()) return false;
  const std::optional<Client>& client = listed->second;
  if (client) name(sender, row, *client);
  return client.has_value();
}

/// The connection comes first, since it also names the application where it consumes.
void PublisherNames::name(const MessageSender& sender, std::int64_t row, Client client) {
  if (!sender.account.empty()) client.account = sender.account;
  Application application = name_application(client, {});
  if (application.named_by > Naming::connection && !sender.app_id.empty()) {
    application = name_application({.connection_name = sender.app_id, .account = client.account}, {});
    if (client.connection_name.empty()) client.connection_name = sender.app_id;
  }
  store_.name_publisher(row, client.connection_name, application);
}

void PublisherNames::update() {
  if (auto outcome = inquiry_.take()) {
    connections_ = std::move(outcome->answer).value_or(Connections());
    listed_at_ = outcome->asked_at;
  }
  review_senders();
  inquiry_.ask_after(waiting_ > 0 ? 100ms : 1s);
}

void PublisherNames::review_senders() {
  const Clock::time_point now = Clock::now();
  for (auto each = senders_.begin(); each != senders_.end();) {
    Entry& entry = each->second;
    const bool is_idle = now > entry.last_seen + idle_limit;
    if (!entry.is_settled) {
      const bool has_closed =
          listed_at_ > entry.first_seen + listing_delay && !connections_.contains(each->first.connection);
      entry.is_settled = name_from_listing(each->first, entry.row) || has_closed || is_idle;
      if (entry.is_settled) --waiting_;
    }
    each = is_idle ? senders_.erase(each) : std::next(each);
  }
}

}  // namespace rabbitmq_graph
