#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/flow/impact.hpp"
#include "rabbitmq_graph/support/json_lines.hpp"
#include "rabbitmq_graph/support/paint.hpp"

namespace rabbitmq_graph {

/// One hurt party as reports show it, in plain text that outlives the graphs.
struct Affected {
  /// What it gets from, or sends to, one other party.
  struct Exchanged {
    std::string peer;
    std::vector<std::string> keys;
    std::vector<std::string> queues;
    bool is_guess = false;  ///< Only a key's first word or a permission suggests it.
  };

  std::string application;  ///< Or `the readers of queue X`, where the source cannot tell who they are.
  bool is_unknown = false;
  std::string owner;
  Effect effect = Effect::loses;
  bool direct = true;
  std::vector<Exchanged> flows;
  Ref place;  ///< The party itself or, for one without a name, the object that it touches.
};

std::vector<Affected> affected_of(const Impact& impact);

/// Reads on from the application's name.
std::string harm_words(const Affected& affected, const Affected::Exchanged& flow);

/// A sentence for each, the direct ones first. Empty if there is nobody.
std::string affected_text(const std::vector<Affected>& affected, Painter paint);

/// The same as a list that takes at most so many bytes, and counts the rest.
std::string affected_markdown(const std::vector<Affected>& affected,
                              std::size_t most_bytes = std::string::npos);

/// Adds the list `affected`.
void write_affected(JsonLines& out, const std::vector<Affected>& affected);

}  // namespace rabbitmq_graph
