#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/declared/files.hpp"

namespace rabbitmq_graph {

/// A queue's binding, as `--format=asyncapi` writes it.
struct StatedBinding {
  std::string exchange;
  std::string exchange_type;
  std::string key;
};

/// One thing that an application sends or receives, as far as its document tells.
struct Operation {
  bool sends = false;
  std::string exchange;  ///< Empty for none, and for the default exchange.
  std::string exchange_type;
  std::string queue;
  std::string vhost;              ///< Empty if the document does not say.
  std::vector<std::string> keys;  ///< Topic patterns. None if the key is unknown.
  /// Set if the document gives no better than this for the key, or even for the exchange or queue. Only a
  /// broker can tell what it stands for.
  std::optional<std::string> address;
  bool is_short_lived = false;  ///< The queue is there only while the application is.
  std::vector<StatedBinding> bindings;
  FilePlace place;
};

/// What an AsyncAPI document says of its application's use of AMQP.
struct Contract {
  Component application;
  std::vector<Operation> operations;
  std::vector<std::string> queues;  ///< All that its channels name, with an operation or without.
  bool is_springwolf = false;
};

Contract read_contract(const InputFile& file);

}  // namespace rabbitmq_graph
