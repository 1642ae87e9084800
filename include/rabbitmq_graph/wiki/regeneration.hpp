#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "rabbitmq_graph/wiki/page.hpp"

namespace rabbitmq_graph {

/// What a marker asks for. `render` is not called before `PageUpdate::draw`.
struct Drawing {
  std::string format;
  std::function<std::string()> render;
};

/// Reads a marker's options, given the formats that its page can show. Throws Error for a bad one.
using MarkerReader =
    std::function<Drawing(const std::string& options, const std::vector<std::string>& formats)>;

/// Brings one page up to date, in steps, so that a run can take each step for all pages before the next.
class PageUpdate {
 public:
  /// Reads the page and its markers. Errors give the line.
  PageUpdate(std::unique_ptr<Page> page, MarkerReader read_marker);

  std::string name() const { return page_->name(); }

  void draw();
  bool is_stale() const { return !stale_.empty(); }

  /// What is stale, with the lines that would change.
  std::string stale_report() const;

  void prepare();

  /// Starts again if someone has changed the page meanwhile, unless that would undo their change.
  /// Returns a line that says what was done.
  std::string commit();

 private:
  struct Stale {
    std::size_t block;
    std::string content;
    std::string picture;  ///< Its name, if it changed.
  };

  void read();
  std::string regenerated() const;

  std::unique_ptr<Page> page_;
  MarkerReader read_marker_;
  std::string text_;
  std::vector<Block> blocks_;
  std::vector<Drawing> drawings_;
  std::vector<Stale> stale_;
  Revision revision_;
};

}  // namespace rabbitmq_graph
