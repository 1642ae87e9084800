#pragma once

#include <yaml-cpp/anchor.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>

#include <cstddef>
#include <string>

#include "rabbitmq_graph/parse/document.hpp"

namespace rabbitmq_graph {

/// Aliases let a small file stand for a huge one. These bound what it stands for.
inline constexpr std::size_t most_yaml_values = 2'000'000;
inline constexpr std::size_t most_yaml_text_bytes = 64U << 20U;

/// Takes the parser's events, and by itself ignores them.
class YamlEvents : public YAML::EventHandler {
 public:
  /// `text` is the document's, with plain newlines. Throws Error, with the line, if it is not YAML.
  void parse(const Document& document, const std::string& text);

 protected:
  using Mark = const YAML::Mark&;
  using YamlText = const std::string&;

 private:
  void OnDocumentStart(Mark mark) final;
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, YamlText, YAML::anchor_t, YamlText) override {}
  void OnSequenceStart(Mark, YamlText, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, YamlText, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int start_ = -1;
};

/// Text that was copied from a web page looks right, and YAML reads it as something else. Empty, or the end
/// of an error message.
std::string likely_yaml_cause(const Document& document);

bool is_utf8(const std::string& text);

}  // namespace rabbitmq_graph
