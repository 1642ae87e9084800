#include "rabbitmq_graph/sources/document.hpp"

#include <iconv.h>

#include <algorithm>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/files.hpp"

namespace rabbitmq_graph {
namespace {

/// Windows PowerShell's `>` writes UTF-16.
std::string from_utf16(Document& document) {
  std::string converted(document.text.size() / 2 * 3, '\0');
  char* in = document.text.data();
  char* out = converted.data();
  std::size_t in_left = document.text.size();
  std::size_t out_left = converted.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) throw Error("{} is damaged UTF-16; save it as UTF-8", document.name);
  converted.resize(converted.size() - out_left);
  return converted;
}

}  // namespace

std::string Document::place(std::size_t offset) const {
  const std::string_view before = std::string_view(text).substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; };
  return fmt::format("{}:{}:{}", name, std::ranges::count(before, '\n') + 1,
                     std::ranges::count_if(line, starts_character) + 1);
}

Document read_document(const std::string& path) {
  Document document{path == "-" ? "stdin" : path, read_file(path)};
  if (document.text.starts_with("\xFF\xFE") || document.text.starts_with("\xFE\xFF")) {
    document.text = from_utf16(document);
  }
  if (document.text.starts_with("\xEF\xBB\xBF")) document.text.erase(0, 3);
  return document;
}

}  // namespace rabbitmq_graph
