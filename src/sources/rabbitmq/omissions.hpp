#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// Notes what a definitions file leaves out. We read such a file with defaults, where a broker may refuse it.
class OmissionList {
 public:
  void note_row(std::string_view section, const Json& row, const FilePlace& place);

  /// `vhost` is that of the rows that name none.
  std::vector<Omission> finish(const std::string& vhost) &&;

 private:
  struct Names {
    std::set<std::string> declared;
    std::map<std::string, FilePlace> used;  ///< With the first row that does.
  };

  std::vector<Omission> omissions_;
  Names vhosts_;
  Names users_;
};

}  // namespace rabbitmq_graph
