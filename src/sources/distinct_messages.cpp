#include "sources/distinct_messages.hpp"

#include <cstdint>
#include <cstring>
#include <unordered_set>
#include <utility>
#include <vector>

#include "rabbitmq_graph/support/sort_keys.hpp"

namespace rabbitmq_graph {
namespace {

/// Leads the texts of a record. SQLite holds no text of over 2 GB.
struct Header {
  std::uint32_t sender;
  std::uint32_t exchange_size;
  std::uint32_t key_size;
  std::uint32_t queues_size;
};

/// Takes the first message off `records`.
StoredMessage take(std::string_view& records) {
  Header header{};
  std::memcpy(&header, records.data(), sizeof header);
  records.remove_prefix(sizeof header);
  const auto text = [&](std::size_t size) {
    return std::exchange(records, records.substr(size)).substr(0, size);
  };
  return {header.sender, text(header.exchange_size), text(header.key_size), text(header.queues_size)};
}

}  // namespace

void DistinctMessages::add(const StoredMessage& message) {
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  const Header header{narrow(message.sender), narrow(message.exchange.size()), narrow(message.key.size()),
                      narrow(message.queues.size())};
  record_.assign(reinterpret_cast<const char*>(&header), sizeof header);
  record_.append(message.exchange).append(message.key).append(message.queues);
  Pile& pile = piles_[std::hash<std::string>()(record_) % piles_.size()];
  pile.records += record_;
  bytes_ += record_.size();
  if (pile.records.size() > 3 * pile.thinned_size) thin(pile);
}

void DistinctMessages::thin(Pile& pile) {
  std::unordered_set<std::string_view> seen;
  std::string kept;
  for (std::string_view rest = pile.records; !rest.empty();) {
    std::string_view record = rest;
    take(rest);
    record.remove_suffix(rest.size());
    if (seen.insert(record).second) kept += record;
  }
  bytes_ -= pile.records.size() - kept.size();
  pile.records.assign(kept);
  pile.thinned_size = kept.size();
}

void DistinctMessages::drain(const std::function<void(const StoredMessage&)>& visit) {
  std::vector<StoredMessage> messages;
  SortKeys keys;
  for (Pile& pile : piles_) {
    thin(pile);
    for (std::string_view rest = pile.records; !rest.empty();) {
      const StoredMessage& message = messages.emplace_back(take(rest));
      keys.add({message.exchange, message.key});
    }
  }
  for (const std::size_t index : keys.order()) visit(messages[index]);
  piles_ = {};
  bytes_ = 0;
}

}  // namespace rabbitmq_graph
