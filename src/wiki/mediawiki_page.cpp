#include <cstdint>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/wiki/page.hpp"
#include "wiki/mediawiki_api.hpp"

namespace rabbitmq_graph {
namespace {

const Json& first_of(const Json& object, std::string_view key) {
  static const Json none;
  const Json& list = member(object, key);
  return list.is_array() && !list.empty() ? list.front() : none;
}

/// The upload's comment holds an FNV-1a hash, so that a later run can tell the picture without fetching it.
std::string upload_comment(const Attachment& picture) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : picture.bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("rabbitmq-graph regenerated the picture ({:016x})", hash);
}

class MediaWikiPage : public Page {
 public:
  MediaWikiPage(const Url& url, const TransportOptions& transport, const Credentials& bot)
      : api_(url, transport, bot), title_(api_.title()) {}

  std::string name() const override { return title_; }
  Markup markup() const override { return Markup::wikitext; }

  std::string read() override {
    if (title_.find('|') != std::string::npos)
      throw Error(R"("{}" is not a title that a page can have)", title_);
    const Json reply = api_.read({{"action", "query"},
                                  {"titles", title_},
                                  {"redirects", "1"},
                                  {"prop", "revisions"},
                                  {"rvprop", "ids|content"},
                                  {"rvslots", "main"},
                                  {"curtimestamp", "1"}},
                                 "read " + title_);
    const Json& page = first_of(member(reply, "query"), "pages");
    const Json& revision = first_of(page, "revisions");
    if (revision.is_null()) throw Error(R"(the wiki has no page "{}"; create it, with markers)", title_);
    title_ = required_text(page, "title");
    page_id_ = integer_of(page, "pageid");
    revision_id_ = integer_of(revision, "revid");
    read_at_ = required_text(reply, "curtimestamp");
    return required_text(member(member(revision, "slots"), "main"), "content");
  }

  /// MediaWiki normalises Unicode and white space.
  std::string as_stored(std::string text) override {
    const Json reply =
        api_.read({{"action", "parse"}, {"onlypst", "1"}, {"title", title_}, {"text", std::move(text)}},
                  "preview " + title_);
    return required_text(member(reply, "parse"), "text");
  }

  /// A file's name is shorter than a title and has no `:` or `/`. The id keeps such pages apart.
  std::string picture_prefix() const override {
    const std::string prefix = Pattern(R"([:/\\]|(?<=^.{50}).+)").replace(title_, "-");
    return prefix == title_ ? prefix : fmt::format("{}-{}", prefix, page_id_);
  }

  bool has(const Attachment& picture) override {
    const Json reply = api_.read({{"action", "query"},
                                  {"titles", "File:" + picture.name},
                                  {"prop", "imageinfo"},
                                  {"iiprop", "comment"}},
                                 "look up " + picture.name);
    const Json& upload = first_of(first_of(member(reply, "query"), "pages"), "imageinfo");
    return text_of(upload, "comment") == upload_comment(picture);
  }

  void prepare(Revision revision) override { revision_ = std::move(revision); }

  bool commit() override {
    for (const Attachment& picture : revision_.pictures) {
      api_.write({{"action", "upload"},
                  {"filename", picture.name},
                  {"comment", upload_comment(picture)},
                  {"text", fmt::format("Drawn by rabbitmq-graph for [[:{}]].", title_)},
                  {"ignorewarnings", "1"},
                  {"file", picture.bytes, "picture"}},
                 "upload " + picture.name, "fileexists-no-change");
    }
    if (!revision_.text) return true;
    // With `basetimestamp` MediaWiki would overlook an edit by the person whose bot password this is.
    const std::vector<FormPart> edit{{"action", "edit"},
                                     {"title", title_},
                                     {"text", *revision_.text},
                                     {"summary", revision_.summary},
                                     {"baserevid", std::to_string(revision_id_)},
                                     {"starttimestamp", read_at_},
                                     {"nocreate", "1"},
                                     {"bot", "1"},
                                     {"watchlist", "nochange"}};
    return api_.write(edit, "edit " + title_, "editconflict");
  }

 private:
  MediaWikiApi api_;
  std::string title_;
  std::int64_t page_id_ = 0;
  std::int64_t revision_id_ = 0;
  std::string read_at_;
  Revision revision_;
};

}  // namespace

std::unique_ptr<Page> open_mediawiki_page(const std::string& url, const TransportOptions& transport,
                                          bool to_edit) {
  const auto parsed = parse_http_url(url);
  if (!parsed) {
    throw Error("a PAGE is not a valid http or https URL; write an @ in a title as %40");
  }
  if (parsed->user) throw Error("a PAGE holds a login; put it in MEDIAWIKI_USER and MEDIAWIKI_PASSWORD");
  const Credentials bot{environment("MEDIAWIKI_USER").value_or(""),
                        environment("MEDIAWIKI_PASSWORD").value_or("")};
  if (bot.user.empty() != bot.password.empty() || (to_edit && bot.user.empty())) {
    throw Error("set MEDIAWIKI_USER and MEDIAWIKI_PASSWORD to a bot password from Special:BotPasswords at {}",
                parsed->origin());
  }
  return std::make_unique<MediaWikiPage>(*parsed, transport, bot);
}

}  // namespace rabbitmq_graph
