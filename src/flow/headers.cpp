#include "rabbitmq_graph/flow/headers.hpp"

#include <nlohmann/json.hpp>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/secrets.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_header_bytes = 4096;

Json parse(const std::string& text) { return Json::parse(text, nullptr, false); }

std::optional<bool> value_matches(const Value& wanted, const Value& given) {
  if (has_removed_secret(wanted.text)) return std::nullopt;
  // A void value asks only that the header be there. RabbitMQ lists it as null or as "undefined".
  if (wanted == Value{"null", false}) return true;
  if (wanted == Value{"undefined", true} && wanted != given) return std::nullopt;
  if (wanted.is_string || given.is_string) return wanted == given;
  const Json a = parse(wanted.text);
  const Json b = parse(given.text);
  if (a != b) return false;
  // RabbitMQ 3 takes 5 for 5.0 and compares lists and tables; RabbitMQ 4 does neither.
  if (a.is_structured() || a.is_number_float() != b.is_number_float()) return std::nullopt;
  return true;
}

struct Tally {
  bool any = false;  ///< The mode: one header is enough.
  std::size_t met = 0;
  std::size_t unmet = 0;
  std::size_t open = 0;
};

Tally tally(const Arguments& binding, const Arguments& headers) {
  const auto found = binding.find("x-match");
  const std::string_view mode = found == binding.end() ? std::string_view() : found->second.text;
  Tally result{.any = mode.starts_with("any")};
  for (const auto& [name, wanted] : binding) {
    if (name == "x-match" || (name.starts_with("x-") && !mode.ends_with("-with-x"))) continue;
    const auto given = headers.find(name);
    const auto matches = given == headers.end() ? false : value_matches(wanted, given->second);
    ++(!matches ? result.open : *matches ? result.met : result.unmet);
  }
  return result;
}

}  // namespace

void add_header(Arguments& headers, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string::npos) throw Error("--header takes NAME=VALUE, as in format=pdf");
  if (assignment.size() > max_header_bytes) throw Error("a --header is at most {} bytes", max_header_bytes);
  const std::string text = assignment.substr(equals + 1);
  const Json json = parse(text);
  headers[assignment.substr(0, equals)] = json.is_discarded() ? Value{text}
                                          : json.is_string()  ? Value{json.get<std::string>()}
                                                              : Value{json.dump(), false};
}

std::vector<std::string> copied_keys(const Arguments& headers) {
  std::vector<std::string> keys;
  for (const std::string_view name : {"CC", "BCC"}) {
    const auto header = headers.find(name);
    if (header == headers.end()) continue;
    const Json list = header->second.is_string ? Json() : parse(header->second.text);
    if (!list.is_array()) throw Error(R"(the {0} header is a list of keys: --header='{0}=["a","b"]')", name);
    for (const Json& key : list) {
      if (key.is_string()) keys.push_back(key.get<std::string>());
    }
  }
  return keys;
}

std::optional<bool> headers_match(const Arguments& binding, const Arguments& headers) {
  const Tally count = tally(binding, headers);
  if ((count.any ? count.met : count.unmet) > 0) return count.any;
  if (count.open > 0) return std::nullopt;
  return !count.any;
}

std::size_t unmet_headers(const Arguments& binding, const Arguments& headers) {
  return tally(binding, headers).unmet;
}

}  // namespace rabbitmq_graph
