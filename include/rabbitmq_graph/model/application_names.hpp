#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

/// What a broker knows of one client. Any part may be empty.
struct Client {
  std::string consumer_tag;
  std::string connection_name;  ///< The one that the client chose, not the socket's.
  std::string account;
  std::map<std::string, std::string, std::less<>> properties;  ///< Client properties that are text.
  std::string vhost;
  std::string queue;  ///< The one that it reads under `consumer_tag`.
  std::string peer_host;

  /// Its library, if it says.
  std::string_view product() const;
};

/// Something about a client that the notes can match.
struct ClientTrait {
  std::string_view key;
  std::string_view (*text_in)(const Client&);
};

std::span<const ClientTrait> client_traits();

/// An `applications` entry of the notes.
struct ApplicationRule {
  std::string name;
  std::vector<std::pair<const ClientTrait*, Pattern>> patterns;

  /// Whether every pattern matches.
  bool applies_to(const Client& client) const;
};

using ApplicationRules = std::vector<ApplicationRule>;

/// Tries the rules, the tag, the connection's name and properties, then the account. Where all of a
/// broker's clients are known, `name_connections` guesses better.
Application name_application(const Client& client, const ApplicationRules& rules);

/// Whether neither the client nor the notes gave the name.
inline bool is_guess(const Application& application) { return application.named_by >= Naming::account; }

/// The application that a tag, a connection name or an account stands for; nothing for a default.
std::optional<std::string> application_in_tag(std::string_view consumer_tag);
std::optional<std::string> application_in_connection_name(std::string_view connection_name);
std::optional<std::string> application_in_account(std::string_view account);

/// An account's name, without the UUID that a secrets manager gives each lease.
std::string stable_account(std::string_view account);

}  // namespace rabbitmq_graph
