#include "rabbitmq_graph/parse/document.hpp"

#include <algorithm>
#include <filesystem>

#include "parse/stray_text.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/files.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Windows PowerShell's `>` writes UTF-16.
std::string from_utf16(const Document& document) try {
  const std::string& bytes = document.text;
  const std::size_t high = bytes[0] == '\xFE' ? 0 : 1;
  std::u16string units;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[i + high]) << 8U |
                                   static_cast<unsigned char>(bytes[i + 1 - high]));
  }
  // The standard library's one conversion to UTF-8 that is not deprecated.
  return std::filesystem::path(units).string();
} catch (const std::filesystem::filesystem_error&) {
  throw Error("{} is damaged UTF-16; save it as UTF-8", document.name);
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
  const std::string_view text = trim(document.text);
  if (text.starts_with("PK\x03\x04") && text.find("tfplan") != std::string_view::npos)
    throw Error("{} is a saved plan; run: terraform show -json {} > plan.json", document.name,
                shell_word(path == "-" ? "PLAN" : path));
  if (text.starts_with("\x1F\x8B") || text.starts_with("PK\x03\x04"))
    throw Error("{} is compressed; unpack it, as with gunzip or unzip", document.name);
  refuse_stray_text(document);
  return document;
}

}  // namespace rabbitmq_graph
