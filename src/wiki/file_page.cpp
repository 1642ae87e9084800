#include <filesystem>
#include <list>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/files.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/wiki/page.hpp"

namespace rabbitmq_graph {
namespace {

namespace fs = std::filesystem;

class FilePage : public Page {
 public:
  explicit FilePage(const std::string& path)
      : path_(path), extension_(lower_case(path_.extension().string())) {}

  std::string name() const override { return path_.string(); }

  Markup markup() const override {
    return extension_ == ".wiki" || extension_ == ".mediawiki" ? Markup::wikitext : Markup::markdown;
  }

  std::string read() override { return text_ = read_file(name(), FileRole::page); }

  std::string as_stored(std::string text) override { return text; }

  /// Only one extension is dropped, so that no two pages in a folder share a prefix.
  std::string picture_prefix() const override {
    return (path_.extension() == ".md" ? path_.stem() : path_.filename()).string();
  }

  bool has(const Attachment& picture) override {
    std::error_code unreadable;
    return fs::is_regular_file(path_of(picture), unreadable) &&
           read_file(path_of(picture), FileRole::picture) == picture.bytes;
  }

  void prepare(Revision revision) override {
    staged_.clear();
    for (const Attachment& picture : revision.pictures) {
      // Anyone who can commit to a wiki's repository could point such a link at any file.
      std::error_code absent;
      if (fs::is_symlink(path_of(picture), absent))
        throw Error("{} is a symbolic link; remove it", path_of(picture));
      staged_.emplace_back(path_of(picture), picture.bytes, FileRole::picture);
    }
    if (revision.text) staged_.emplace_back(name(), *revision.text, FileRole::page);
  }

  bool commit() override {
    if (read_file(name(), FileRole::page) != text_) return false;
    for (StagedFile& file : staged_) file.commit();
    return true;
  }

 private:
  std::string path_of(const Attachment& picture) const {
    return (path_.parent_path() / picture.name).string();
  }

  fs::path path_;
  std::string extension_;
  std::string text_;
  std::list<StagedFile> staged_;
};

}  // namespace

std::unique_ptr<Page> open_file_page(const std::string& path) {
  std::error_code unreadable;
  if (path == "-" || fs::is_other(path, unreadable)) {
    throw Error("{} cannot be a page: a page is a regular file, or the URL of a MediaWiki page", path);
  }
  return std::make_unique<FilePage>(path);
}

}  // namespace rabbitmq_graph
