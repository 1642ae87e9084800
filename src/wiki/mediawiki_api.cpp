#include "wiki/mediawiki_api.hpp"

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::string_view entry_script = "/index.php";

std::string title_in(const Url& page, const Json& site) {
  for (const std::string_view parameter : split(page.query, '&')) {
    if (parameter.starts_with("title=")) return percent_decode(replace_all(parameter.substr(6), "+", " "));
  }
  const std::string path = percent_decode(page.path);
  const std::string article = text_of(site, "articlepath");
  for (const std::string& prefix : {text_of(site, "script") + "/", article.substr(0, article.find("$1"))}) {
    if (path.starts_with(prefix) && path.size() > prefix.size() && !path.ends_with(entry_script)) {
      return path.substr(prefix.size());
    }
  }
  throw Error("{}{} names no page; this wiki's pages are at {}", page.origin(), page.path,
              replace_all(article, "$1", "TITLE"));
}

std::string advice_for(std::string_view code) {
  if (code == "readapidenied") return "; set MEDIAWIKI_USER and MEDIAWIKI_PASSWORD to a bot password";
  if (code == "permissiondenied" || code == "protectedpage" || code == "fileexists-forbidden") {
    return "; check the bot password's grants at Special:BotPasswords";
  }
  if (code == "uploaddisabled") return "; set $wgEnableUploads, or use another --format";
  if (code == "filetype-banned") return "; use --format=png";
  return "";
}

}  // namespace

MediaWikiApi::MediaWikiApi(const Url& page, const TransportOptions& transport, const Credentials& bot)
    : client_(transport, {}), endpoint_(find_endpoint(page)) {
  if (!bot.user.empty()) log_in(bot);
  const Json reply = read({{"action", "query"}, {"meta", "siteinfo"}}, "read the wiki");
  const Json& site = member(member(reply, "query"), "general");
  // An older one ignores `baserevid`, and would let us save over someone's edit.
  if (Pattern(R"(^MediaWiki 1\.([12]?\d|3[0-4])\b)").matches(text_of(site, "generator"))) {
    throw Error("{} is {}; 1.35 or later is needed", endpoint_, text_of(site, "generator"));
  }
  title_ = title_in(page, site);
}

std::string MediaWikiApi::find_endpoint(const Url& page) {
  if (const std::size_t script = page.path.find(entry_script); script != std::string::npos) {
    return page.origin() + page.path.substr(0, script) + "/api.php";
  }
  // Every page links to the API, even one that is missing or asks for a login.
  const HttpReply reply = client_.send({page.origin() + replace_all(page.path, " ", "_")});
  const auto link = Pattern(R"re(rel="EditURI"[^<>]* href="(?:[a-z]*:?//[^/"]*)?(/[^"?]*)\?action=rsd)re")
                        .groups(reply.body);
  if (!link) {
    throw Error(
        "{}{} is not a MediaWiki page (HTTP {}); for a GitHub or GitLab wiki, give a file in its repository",
        page.origin(), page.path, reply.status);
  }
  return page.origin() + link->at(1);
}

void MediaWikiApi::log_in(const Credentials& bot) {
  const Json reply = call(
      {{"action", "login"}, {"lgname", bot.user}, {"lgpassword", bot.password}, {"lgtoken", token("login")}},
      "log in", false, {});
  const Json& login = member(reply, "login");
  if (text_of(login, "result") == "Success") return;
  throw Error("cannot log in to {}: {} (MEDIAWIKI_USER is USER@BOT, as Special:BotPasswords gives it)",
              endpoint_, text_of(login, "reason", "refused"));
}

std::string MediaWikiApi::token(const std::string& type) {
  const Json reply = read({{"action", "query"}, {"meta", "tokens"}, {"type", type}}, "get a token");
  return text_of(member(member(reply, "query"), "tokens"), type + "token");
}

Json MediaWikiApi::read(std::vector<FormPart> form, const std::string& purpose) {
  return call(std::move(form), purpose, true, {});
}

bool MediaWikiApi::write(std::vector<FormPart> form, const std::string& purpose, std::string_view expected) {
  // The token goes last, so that a request that is cut short is refused.
  form.insert(form.end(), {{"assert", "user"}, {"token", token("csrf")}});
  const std::string action = form.front().data;
  const Json reply = call(std::move(form), purpose, false, expected);
  if (reply.contains("error")) return false;
  if (text_of(member(reply, action), "result") != "Success") {
    throw Error("cannot {}: the wiki held it back, as a CAPTCHA or an abuse filter does", purpose);
  }
  return true;
}

Json MediaWikiApi::call(std::vector<FormPart> form, const std::string& purpose, bool repeatable,
                        std::string_view expected) {
  form.insert(form.begin(), {{"format", "json"}, {"formatversion", "2"}});
  HttpReply reply =
      client_.send({.url = endpoint_, .method = "POST", .form = std::move(form), .repeatable = repeatable});
  if (reply.status != 200 || !trim(reply.body).starts_with('{')) {
    throw Error("cannot {}: {} does not answer as a MediaWiki API does (HTTP {})", purpose, endpoint_,
                reply.status);
  }
  Json answer = parse_json({endpoint_, std::move(reply.body)});
  const Json& error = member(answer, "error");
  const std::string code = text_of(error, "code", "unknown");
  if (!error.is_null() && code != expected) {
    throw Error("cannot {} at {}: {} ({}){}", purpose, endpoint_, text_of(error, "info"), code,
                advice_for(code));
  }
  return answer;
}

}  // namespace rabbitmq_graph
