#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/io/http.hpp"
#include "rabbitmq_graph/wiki/markers.hpp"

namespace rabbitmq_graph {

struct Attachment {
  std::string name;
  std::string bytes;
};

/// What is to change on one page.
struct Revision {
  std::optional<std::string> text;
  std::vector<Attachment> pictures;
  std::string summary;
};

/// A file, or a page of a MediaWiki.
class Page {
 public:
  virtual ~Page() = default;

  /// For messages.
  virtual std::string name() const = 0;
  virtual Markup markup() const = 0;
  virtual std::string read() = 0;

  /// `text` as `read` would give it back after it was written.
  virtual std::string as_stored(std::string text) = 0;

  /// How the names of its pictures start.
  virtual std::string picture_prefix() const = 0;
  virtual bool has(const Attachment& picture) = 0;

  /// Does all that can be done without changing the page.
  virtual void prepare(Revision revision) = 0;

  /// False, with the text left alone, if someone has changed it since `read`.
  virtual bool commit() = 0;
};

std::unique_ptr<Page> open_file_page(const std::string& path);

/// Logs in with the bot password in the environment, which is required if `to_edit`.
std::unique_ptr<Page> open_mediawiki_page(const std::string& url, const TransportOptions& transport,
                                          bool to_edit);

}  // namespace rabbitmq_graph
