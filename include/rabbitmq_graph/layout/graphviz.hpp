#pragma once

#include <gvc.h>

#include <string>
#include <string_view>

namespace rabbitmq_graph {

/// One graph in the Graphviz library. Use it only inside `run_in_child`: it frees nothing.
class Graphviz {
 public:
  enum class Fonts {
    table,  ///< Text is measured by `text_width`, and no font is loaded.
    pango,  ///< Needed for PNG and PDF.
  };

  explicit Graphviz(Fonts fonts);

  Agraph_t* graph() const { return graph_; }

  /// Sets an attribute of a graph, node or edge.
  static void set(void* object, std::string_view name, std::string_view value);

  /// These throw Error with Graphviz's own message.
  void lay_out(const std::string& engine);
  std::string render(const std::string& format);

 private:
  GVC_t* context_;
  Agraph_t* graph_;
};

}  // namespace rabbitmq_graph
