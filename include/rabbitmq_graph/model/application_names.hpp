#pragma once

#include <map>
#include <optional>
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
};

/// An `applications` entry of the notes. It applies when every pattern that it has matches.
struct ApplicationRule {
  std::string name;
  std::optional<Pattern> consumer_tag;
  std::optional<Pattern> connection_name;
  std::optional<Pattern> account;
};

using ApplicationRules = std::vector<ApplicationRule>;

/// Tries the rules, the tag, the connection's name and properties, then the account.
Application name_application(const Client& client, const ApplicationRules& rules);

/// The application that a tag or a connection name stands for; nothing for a library's default.
std::optional<std::string> application_in_tag(std::string_view consumer_tag);
std::optional<std::string> application_in_connection_name(std::string_view connection_name);

/// An account's name, without the UUID that a secrets manager gives each lease.
std::string stable_account(std::string_view account);

}  // namespace rabbitmq_graph
