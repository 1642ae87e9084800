#include "layout/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rabbitmq_graph {
namespace {

constexpr double slope = 10;
constexpr double oval_radius = 16;
constexpr double sheet_offset = 3;
constexpr double arrow_length = 8;

double radius_of(const Rect& rect) { return std::min(oval_radius, rect.height / 2); }

/// Clockwise and convex. An oval gets the octagon that lies just inside it.
std::vector<Point> corners_of(Shape shape, const Rect& rect) {
  const double left = rect.at.x;
  const double top = rect.at.y;
  const double right = rect.right();
  const double bottom = rect.bottom();
  const Point middle = rect.centre();
  if (shape == Shape::trapezium)
    return {{left + slope, top}, {right - slope, top}, {right, bottom}, {left, bottom}};
  if (shape == Shape::parallelogram) {
    return {{left + slope, top}, {right, top}, {right - slope, bottom}, {left, bottom}};
  }
  if (shape == Shape::box3d) {
    const double depth = slope * 0.7;
    return {{left, top + depth},     {left + depth, top},     {right, top},
            {right, bottom - depth}, {right - depth, bottom}, {left, bottom}};
  }
  if (shape == Shape::house) {
    return {{left, top + slope}, {middle.x, top}, {right, top + slope}, {right, bottom}, {left, bottom}};
  }
  if (shape == Shape::hexagon) {
    return {{left, middle.y},  {left + slope, top},     {right - slope, top},
            {right, middle.y}, {right - slope, bottom}, {left + slope, bottom}};
  }
  if (shape == Shape::box) return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
  const double cut = shape == Shape::oval ? radius_of(rect) * 0.6 : slope * 0.8;
  return {{left, top + cut},     {left + cut, top},     {right - cut, top},   {right, top + cut},
          {right, bottom - cut}, {right - cut, bottom}, {left + cut, bottom}, {left, bottom - cut}};
}

Path outline_of(Shape shape, const Rect& rect) {
  if (shape == Shape::oval) return rounded_rectangle(rect, radius_of(rect));
  return {corners_of(shape, rect)};
}

double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

}  // namespace

Padding padding_of(Shape shape) {
  if (shape == Shape::box) return {9, 5, 5};
  if (shape == Shape::house) return {9, slope + 2, 5};
  return {slope + 4, 5, 5};
}

Path rounded_rectangle(const Rect& rect, double radius) {
  constexpr double bulge = 0.5523;  // Makes a Bézier curve a quarter circle.
  const std::vector<Point> corners = corners_of(Shape::box, rect);
  Path path{{{rect.at.x, rect.at.y + radius}}, true};
  const auto line_to = [&](Point end) {
    const Point start = path.points.back();
    const Point middle = (start + end) * 0.5;
    if (start != end) path.points.insert(path.points.end(), {middle, middle, end});
  };
  Point arriving{0, -radius};
  for (const Point corner : corners) {
    const Point leaving{-arriving.y, arriving.x};
    const Point start = corner - arriving;
    const Point end = corner + leaving;
    line_to(start);
    path.points.insert(path.points.end(), {start + arriving * bulge, end - leaving * bulge, end});
    arriving = leaving;
  }
  line_to(path.points.front());
  return path;
}

std::vector<Path> outlines_of(const Box& box) {
  std::vector<Path> outlines;
  for (int sheet = box.nodes.size() > 1 ? 2 : 0; sheet >= 0; --sheet) {
    Rect rect = box.rect;
    rect.at = rect.at + Point{sheet_offset, sheet_offset} * sheet;
    outlines.push_back(outline_of(box.style.shape, rect));
  }
  return outlines;
}

std::optional<Path> list_area_of(const Box& box) {
  if (box.list_top == 0 || (box.style.shape != Shape::box && box.style.shape != Shape::oval))
    return std::nullopt;
  const double border = box.style.pen_width;
  Path area = outline_of(box.style.shape, {box.rect.at + Point{border, border} * 0.5, box.rect.width - border,
                                           box.rect.height - border});
  for (Point& point : area.points) point.y = std::max(point.y, box.rect.at.y + box.list_top);
  return area;
}

Point touch(const Box& box, Point outside) {
  const Point centre = box.rect.centre();
  const Point ray = outside - centre;
  const std::vector<Point> corners = corners_of(box.style.shape, box.rect);
  double reach = 1;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Point side = corners[(i + 1) % corners.size()] - corners[i];
    const double approach = cross(ray, side);
    if (approach > 0) reach = std::min(reach, cross(corners[i] - centre, side) / approach);
  }
  return centre + ray * reach;
}

std::vector<Text> hidden_texts_of(const Box& box) {
  std::vector<Text> texts;
  for (const std::string& name : box.searchable) {
    const double size = std::floor(box.rect.width / std::max(1.0, text_width(name, {1})));
    texts.push_back({name, box.rect.centre() - box.rect.at, {std::clamp(size, 1.0, 9.0)}, true});
  }
  return texts;
}

std::string short_number(double value) {
  // Several times faster than formatting a double, which would be most of the time of a large picture.
  const long tenths = std::lround(std::abs(value) * 10);
  std::string text = (value < 0 ? "-" : "") + std::to_string(tenths / 10);
  if (tenths % 10 != 0) text += {'.', static_cast<char>('0' + tenths % 10)};
  return text;
}

Stroke stroke_of(const Wire& wire) {
  Stroke stroke{wire.path};
  if (wire.style.arrow == Arrow::none) return stroke;
  std::vector<Point>& points = stroke.line.points;
  const Point tip = points.back();
  const auto before = std::find_if(points.rbegin(), points.rend(), [&](Point point) { return point != tip; });
  if (before == points.rend()) return stroke;
  const Point step = tip - *before;
  const Point along = step * (arrow_length / std::hypot(step.x, step.y));
  const Point across = Point{-along.y, along.x} * 0.4;
  const Point base = tip - along;
  points.back() = base;
  stroke.head.points = {tip, base + across, base - across};
  return stroke;
}

}  // namespace rabbitmq_graph
