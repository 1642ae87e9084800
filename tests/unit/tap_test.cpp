#include "rabbitmq_graph/tap/tap.hpp"

#include <random>

#include "catch.hpp"
#include "tap/stomp_frame.hpp"

using namespace rabbitmq_graph;
using namespace std::chrono_literals;
using namespace std::string_literals;

TEST_CASE("durations are read as people type them") {
  CHECK(parse_duration("30s") == 30s);
  CHECK(parse_duration("30") == 30s);
  CHECK(parse_duration("1.5m") == 90s);
  CHECK(parse_duration("5 MIN") == 5min);
  CHECK(parse_duration("1h30m") == 90min);
  CHECK(parse_duration("250ms") == 250ms);
  for (const char* bad : {"", "0", "-5s", "s", "5x", "1e9", "1 2", "999999999999d"}) {
    CHECK_THROWS_WITH(parse_duration(bad), has_text("such as 30s"));
  }
}

TEST_CASE("a mirror's name gives its queue and a subscription to topics only") {
  CHECK(mirrored_queue(usual_mirror_names(), "a.b.qmirror") == "a.b");
  CHECK(mirrored_queue(usual_mirror_names(), "VirtualTopic.Mirror.a") == "a");
  CHECK(mirrored_queue(usual_mirror_names(), "VirtualTopic.Mirror.a.qmirror") == "a");
  CHECK_FALSE(mirrored_queue(usual_mirror_names(), ".qmirror"));
  CHECK_FALSE(mirrored_queue(usual_mirror_names(), "ActiveMQ.Advisory.Consumer.Topic.a.qmirror"));
  CHECK(mirror_subscription({parse_mirror_name("copy.of_*")}) == "/topic/copy.>");
  CHECK_THAT(mirror_subscription({parse_mirror_name("*_x.m")}), has_text("/topic/*.*.m,/topic/*.m"));
  for (const char* bad : {"plain", "*.*", "a,/queue/b*", "*,queue://b", "*.>", "*\n"}) {
    CHECK_THROWS_WITH(parse_mirror_name(bad), has_text("--mirror"));
  }
}

TEST_CASE("STOMP frames survive any cut of the stream") {
  std::mt19937 random(7);
  const auto text = [&](const std::string& letters) {
    std::string result(random() % 12, ' ');
    for (char& letter : result) letter = letters[random() % letters.size()];
    return result;
  };
  std::vector<StompFrame> sent;
  std::string stream;
  for (int i = 0; i < 300; ++i) {
    const bool counted = i % 2 == 0;
    StompFrame frame{
        "MESSAGE", {{"k" + text("a:\\\n\r"), text("a:\\\n\rc")}}, text(counted ? "a\n\0"s : "a\n")};
    if (counted) frame.headers["content-length"] = std::to_string(frame.body.size());
    stream += frame.bytes() + std::string(random() % 3, '\n');
    sent.push_back(frame);
  }
  StompParser parser;
  std::size_t received = 0;
  for (std::size_t at = 0; at < stream.size();) {
    const std::string part = stream.substr(at, 1 + random() % 40);
    at += part.size();
    parser.append(part);
    while (const auto frame = parser.next()) {
      CHECK(frame->headers == sent.at(received).headers);
      CHECK(frame->body == sent.at(received).body);
      ++received;
    }
  }
  CHECK(received == sent.size());
}

TEST_CASE("what is not STOMP is refused at once") {
  const auto parse = [](const std::string& bytes) {
    StompParser parser;
    parser.append(bytes);
    return parser.next();
  };
  CHECK(parse("RECEIPT\r\nid:1\r\nid:2\r\n\r\n\0"s).value_or(StompFrame()).header("id") == "1");
  CHECK_THROWS_WITH(parse("HTTP/1.1 400"), has_text("not STOMP"));
  CHECK_THROWS_WITH(parse("MESSAGE\ncontent-length:-1\n\n"), has_text("content-length"));
  CHECK_THROWS_WITH(parse("MESSAGE\ncontent-length:99999999999\n\n"), has_text("512 MiB"));
  CHECK_THROWS_WITH(parse("MESSAGE\ncontent-length:1\n\nab\0"s), has_text("longer"));
  const StompFrame connect{"CONNECT", {{"passcode", "a\nlogin:b"}}};
  CHECK_THROWS_WITH(connect.bytes(), has_text("line break"));
}
