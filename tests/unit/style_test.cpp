#include "rabbitmq_graph/views/style.hpp"

#include <cmath>

#include "catch.hpp"

using namespace rabbitmq_graph;

namespace {

/// As WCAG 2 defines it.
double luminance(std::string_view rgb) {
  const auto channel = [&](std::size_t at) {
    const double value = std::stoi(std::string(rgb.substr(at, 2)), nullptr, 16) / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5);
}

std::vector<std::string_view> text_colours() {
  std::vector<std::string_view> colours{ink, muted_ink, text_colour(style_of(Edge{.dangling = true}))};
  for (const auto name : enum_names<ConnectionKind>)
    colours.push_back(text_colour(style_of(Edge{.kind = *parse_enum<ConnectionKind>(name)})));
  for (const auto name : enum_names<Change>)
    colours.push_back(text_colour(style_of(Edge{.change = *parse_enum<Change>(name)})));
  return colours;
}

}  // namespace

TEST_CASE("a backlog's reason can be read on its colour") {
  for (const Alarm alarm : {Alarm::warning, Alarm::error}) {
    Node queue;
    queue.alarm = alarm;
    CHECK((luminance(style_of(queue, View::flow).fill->rgb) + 0.05) / (luminance(muted_ink) + 0.05) >= 4.5);
  }
}

TEST_CASE("any text on any fill has a contrast of at least 4.5") {
  for (const auto view : enum_names<View>) {
    for (const auto kind : enum_names<Kind>) {
      for (const Status status :
           {Status::normal, Status::missing, Status::unknown, Status::unnamed, Status::absent}) {
        const Node node{.ref = {*parse_enum<Kind>(kind)}, .status = status};
        const std::string_view fill = style_of(node, *parse_enum<View>(view)).fill->rgb;
        for (const std::string_view text : text_colours()) {
          CAPTURE(fill, text);
          CHECK((luminance(fill) + 0.05) / (luminance(text) + 0.05) >= 4.5);
        }
      }
    }
  }
}
