#include "layout/graphviz.hpp"

#include <gvplugin_device.h>
#include <gvplugin_textlayout.h>
#include <xdot.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "layout/png_encoder.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr int reserved_font_size = 99;

// Graphviz's callback carries no pointer of ours.
std::string messages;

int collect_message(char* message) {
  messages += message;
  return 0;
}

[[noreturn]] void fail() { throw Error("{}", trim(split(trim(messages), '\n').front())); }

/// Stands in for Pango. Only reserved labels have a size: their text, at a font size that nothing else uses.
/// The type that it returns differs between versions of Graphviz.
template <typename Boolean>
Boolean measure_text(textspan_t* span, char** /*font_path*/) {
  span->size = {0, 0};
  if (span->font->size == reserved_font_size) std::sscanf(span->str, "%lf %lf", &span->size.x, &span->size.y);
  span->layout = nullptr;
  span->free_layout = nullptr;
  span->yoffset_layout = 0;
  span->yoffset_centerline = 0;
  return true;
}

void encode_pixels(GVJ_t* job) {
  const auto* pixels = reinterpret_cast<const std::uint32_t*>(job->imagedata);
  const std::string png = encode_png({pixels, std::size_t{job->width} * job->height}, job->width);
  std::fwrite(png.data(), 1, png.size(), job->output_file);
}

/// A plugin that outranks those installed, so that they are not even loaded.
GVC_t* context_with(api_t api, const char* type, void* engine, void* features) {
  constexpr int quality = 100;
  static std::array<gvplugin_installed_t, 2> types;
  static std::array<gvplugin_api_t, 2> apis;
  static std::string package = "rabbitmq_graph";
  static gvplugin_library_t library{package.data(), apis.data()};
  static const std::array<lt_symlist_t, 2> symbols{{{"gvplugin_rabbitmq_graph_LTX_library", &library}, {}}};
  types[0] = {0, type, quality, engine, features};
  apis[0] = {api, types.data()};
  return gvContextPlugins(symbols.data(), 1);
}

GVC_t* context_for(Graphviz::Fonts fonts) {
  static gvtextlayout_engine_t ruler{measure_text};
  if (fonts == Graphviz::Fonts::none) return context_with(API_textlayout, "textlayout", &ruler, nullptr);
  // Cairo's own PNG encoder would take nine tenths of the time.
  static gvdevice_engine_t encoder{nullptr, encode_pixels, nullptr};
  static gvdevice_features_t features{GVDEVICE_BINARY_FORMAT | GVDEVICE_DOES_TRUECOLOR, {}, {}, {72, 72}};
  return context_with(API_device, "png:cairo", &encoder, &features);
}

}  // namespace

Graphviz::Graphviz(Fonts fonts) {
  static GVC_t* const shared_context = context_for(fonts);
  context_ = shared_context;
  agseterrf(collect_message);
  graph_ = agopen(std::string("topology").data(), Agdirected, nullptr);
}

void Graphviz::set(void* object, std::string name, std::string value) {
  agsafeset(object, name.data(), value.data(), std::string().data());
}

void Graphviz::reserve_label(void* object, Size size) {
  set(object, "label", fmt::format("{} {}", size.width, size.height));
  set(object, "fontsize", std::to_string(reserved_font_size));
}

void Graphviz::lay_out(const std::string& engine) {
  // Some errors are only reported, and leave the layout unfinished.
  if (gvLayout(context_, graph_, engine.c_str()) != 0 || messages.find("Error") != std::string::npos) fail();
  const auto* drawing = static_cast<const xdot*>(GD_drawing(graph_)->xdots);
  if (drawing != nullptr && (drawing->flags & XDOT_PARSE_ERROR) != 0) throw Error("it read only a part");
}

void Graphviz::render(const std::string& format, std::FILE* stream) {
  if (gvRender(context_, graph_, format.c_str(), stream) != 0) fail();
}

}  // namespace rabbitmq_graph
