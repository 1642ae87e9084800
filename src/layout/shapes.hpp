#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// The room that a shape needs around its text. Slopes have a fixed size, so that a wide box stays compact.
struct Padding {
  double side = 0;
  double top = 0;
  double bottom = 0;
};

Padding padding_of(Shape shape);

/// The closed paths to fill and stroke, back to front. A folded box is a stack of sheets.
std::vector<Path> outlines_of(const Box& box);

/// The part of a box with upright sides that is paler, to set its list off from its name.
std::optional<Path> list_area_of(const Box& box);

/// Where a line from `outside` towards the centre of a box meets its shape.
Point touch(const Box& box, Point outside);

/// A wire as it is painted: the line stops where the arrowhead, a triangle or nothing, begins.
struct Stroke {
  Path line;
  Path head;
};

Stroke stroke_of(const Wire& wire);

inline bool has_hollow_head(const EdgeStyle& style) { return style.arrow == Arrow::empty; }

Path rounded_rectangle(const Rect& rect, double radius);

/// A box's `searchable` names, to be drawn unseen over it so that a viewer's search finds them.
std::vector<Text> hidden_texts_of(const Box& box);

/// A coordinate, to a tenth of a point.
std::string short_number(double value);

}  // namespace rabbitmq_graph
