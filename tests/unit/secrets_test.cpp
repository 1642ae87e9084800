#include "rabbitmq_graph/support/secrets.hpp"

#include "catch.hpp"

using namespace rabbitmq_graph;

TEST_CASE("a secret goes, and what is around it stays") {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"amqp://app:PASS@host/v", "amqp://[secret]@host/v"},
           {"amqp://app:p#@/(,x@host:5672", "amqp://[secret]@host:5672"},
           {"amqp://app:PASS", "amqp://[secret]"},
           {"redis://:PASS@cache", "redis://[secret]@cache"},
           {"tcp://u:p@a:1,tcp://u:p@b:2", "tcp://[secret]@a:1,tcp://[secret]@b:2"},
           {"https://0a1b2c@errors.example/42", "https://[secret]@errors.example/42"},
           {"app:PASS@tcp(db:3306)/shop", "[secret]@tcp(db:3306)/shop"},
           {"host=mq;password=PA SS;product=x", "host=mq;password=[secret];product=x"},
           {"Server=db;Pwd={a;b};", "Server=db;Pwd=[secret];"},
           {"host=db password='a b' dbname=shop", "host=db password=[secret] dbname=shop"},
           {"Endpoint=sb://x/;SharedAccessKey=abc=", "Endpoint=sb://x/;SharedAccessKey=[secret]"},
           {R"({"user":"a","password":"b"})", R"({"user":"a","password":[secret]})"},
           {"Bearer abc.def", "Bearer [secret]"},
           {"Basic dXNlcjpwYXNz", "Basic [secret]"},
           {"eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln", "[secret]"},
           {"https://h/x?v=2&sig=abc", "https://h/x?v=2&sig=[secret]"},
           {"https://hooks.example.org/services/T0/B0/abc", "https://hooks.example.org/[secret]"},
           {"https://chat.example/in/9f8a7b6c5d4e3f2a1b0c", "https://chat.example/[secret]"},
       }) {
    CHECK(without_secrets(text) == expected);
    CHECK(without_secrets(expected) == expected);
  }
}

TEST_CASE("what only resembles a secret stays") {
  for (const std::string text :
       {"celery@host", "orders@web01:4121", "amqp://host:5672/v", "amqp://[::1]:5672", "tcp://host:${port}",
        "amqp://host?hostname=vhost:shop", "https://schemas.example/order-created/v2?draft=7",
        "https://host:8443/@team", "password-reset", "Basic settings", "mailto:ops@example.org",
        "federation: events -> rabbit@eu", "Shop.Contracts:OrderCreated", "token=*.#"}) {
    CHECK(without_secrets(text) == text);
  }
  for (const std::string name : {"auth:token:refresh", "app:worker@host", "Resets the password: by mail"})
    CHECK(without_evident_secrets(name) == name);
}

TEST_CASE("an argument's name can make its value a secret") {
  const Value removed{std::string(removed_secret)};
  for (const char* name : {"x-password", "x-api-key", "apiKey", "Authorization", "client_secret", "x-auth"})
    CHECK(without_secrets(name, {"word"}) == removed);
  for (const char* name : {"x-dead-letter-routing-key", "token-type", "bypass", "author"})
    CHECK(without_secrets(name, {"word"}) == Value{"word"});
  CHECK(without_secrets("password", {"1234", false}) == removed);
  CHECK(without_secrets("auth", {"true", false}) == Value{"true", false});
  CHECK(without_secrets("x-webhook", {"https://h/abc"}).text == "https://h/[secret]");
  CHECK(without_secrets("db", {R"([{"pwd":"a","port":1}])", false}).text ==
        R"([{"port":1,"pwd":"[secret]"}])");
}

TEST_CASE("long text does not make the patterns run away") {
  for (const std::string unit : {"a://b:", "password=\"", "http://h/a", "x:", "token: "}) {
    std::string text;
    while (text.size() < 20'000) text += unit;
    CHECK_NOTHROW(without_secrets(text));
  }
}
