#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/io/http.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {

/// A session with the Action API of the wiki that has a page.
class MediaWikiApi {
 public:
  /// Finds the API at the page's own origin, and logs in if there is a user.
  MediaWikiApi(const Url& page, const TransportOptions& transport, const Credentials& bot);

  /// The title that the URL stands for.
  const std::string& title() const { return title_; }

  /// These throw Error for a refusal, in the wiki's words; `purpose` completes "cannot ...".
  Json read(std::vector<FormPart> form, const std::string& purpose);

  /// False if the wiki answers with the error code `expected`.
  bool write(std::vector<FormPart> form, const std::string& purpose, std::string_view expected);

 private:
  std::string find_endpoint(const Url& page);
  void log_in(const Credentials& bot);
  std::string token(const std::string& type);
  Json call(std::vector<FormPart> form, const std::string& purpose, bool repeatable,
            std::string_view expected);

  HttpClient client_;
  std::string endpoint_;
  std::string title_;
};

}  // namespace rabbitmq_graph
