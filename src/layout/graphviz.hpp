#pragma once

#include <gvc.h>

#include <cstdio>
#include <string>

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// One graph in the Graphviz library. Use it only inside `run_in_child`: it frees nothing, and all graphs
/// of a process get the fonts of its first.
class Graphviz {
 public:
  enum class Fonts {
    none,   ///< No font is loaded, which is quicker; all that a layout needs.
    pango,  ///< Needed for PNG and PDF.
  };

  explicit Graphviz(Fonts fonts);

  Agraph_t* graph() const { return graph_; }

  /// Sets an attribute of a graph, node or edge.
  static void set(void* object, std::string name, std::string value);

  /// Gives a graph or an edge a label of that size, for a layout to leave room for. Needs `Fonts::none`.
  static void reserve_label(void* object, Size size);

  /// These throw Error with Graphviz's own message.
  void lay_out(const std::string& engine);
  void render(const std::string& format, std::FILE* stream);

 private:
  GVC_t* context_;
  Agraph_t* graph_;
};

}  // namespace rabbitmq_graph
