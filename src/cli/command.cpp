#include "cli/command.hpp"

namespace rabbitmq_graph {

std::function<void(const std::string&)> into(std::string& variable) {
  return [&variable](const std::string& value) { variable = value; };
}

std::function<void(const std::string&)> into(std::vector<std::string>& variable) {
  return [&variable](const std::string& value) { variable.push_back(value); };
}

std::function<void(const std::string&)> into(bool& variable) {
  return [&variable](const std::string&) { variable = true; };
}

std::vector<Option> in_group(const std::string& group, std::vector<Option> options) {
  for (Option& option : options) option.group = group;
  return options;
}

}  // namespace rabbitmq_graph
