#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/io/http.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/sources/source_options.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {

/// One of an ActiveMQ broker's MBeans.
struct Bean {  // NOLINT(bugprone-exception-escape): a null Json throws nothing
  std::string broker;
  /// The parts of its name. They classify it; names in them have lost their punctuation.
  std::map<std::string, std::string, std::less<>> keys;
  Json attributes;

  /// Empty if the name has no such part.
  std::string_view key(std::string_view name) const;
};

/// Those in the URL, else ACTIVEMQ_USER and ACTIVEMQ_PASSWORD.
Credentials activemq_credentials(const Url& url);

/// The Jolokia endpoint that `options.activemq_url` names. Failures throw Error with advice.
class Jolokia {
 public:
  explicit Jolokia(const SourceOptions& options);

  /// Every MBean of every broker, with those of the attributes that it has, in one request.
  std::vector<Bean> read(std::vector<std::string> attributes);

 private:
  Url url_;
  HttpClient http_;
};

}  // namespace rabbitmq_graph
