#include "rabbitmq_graph/parse/parsed_values.hpp"

#include "catch.hpp"
#include "sources/declared/kubernetes.hpp"

using namespace rabbitmq_graph;

TEST_CASE("plain YAML scalars are typed as Kubernetes types them") {
  const auto values = parse_yaml_values(
      {"a", R"([5, "5", 1_000, 0x10, 010, -2, 1.5, 8.64e+07, 1.2.3, 5s, Yes, 'no', ~, !!str 7])"});
  CHECK(values.documents.at(0).dump() ==
        R"([5,"5",1000,16,8,-2,1.5,86400000,"1.2.3","5s",true,"no",null,"7"])");
}

TEST_CASE("a merge key replaces none of a mapping's own") {
  const auto values =
      parse_yaml_values({"a", "x: &x {a: 1, b: 1, c: 1}\ny: {a: 2, <<: [*x, {c: 3, d: 3}], b: 2}"});
  CHECK(values.documents.at(0)["y"].dump() == R"({"a":2,"b":2,"c":1,"d":3})");
}

TEST_CASE("objects and blocks of text keep their lines as the lists around them grow") {
  const auto yaml = parse_yaml_values({"a", "---\n---\n- a: 1\n- b: |\n    text\n- {}\n- {}\n- {}\n"});
  const Json& list = yaml.documents.at(0);
  CHECK(yaml.line_of(list[0]) == 3);
  CHECK(yaml.line_of(list[1]["b"]) == 5);
  const auto json = parse_json_values({"a", "[\n{},\n\n{}, {}, {}]"});
  CHECK(json.line_of(json.documents.at(0)[0]) == 2);
  CHECK(json.line_of(json.documents.at(0)[1]) == 4);
}

TEST_CASE("aliases cannot nest a value deeper than the limit") {
  const std::string deep = std::string(40, '[') + "*a" + std::string(40, ']');
  const std::string text = "a: &a " + std::string(40, '[') + std::string(40, ']') + "\nb: " + deep;
  CHECK_THROWS_WITH(parse_yaml_values({"a", text}), has_text("64 levels"));
}

TEST_CASE("base64 decodes with any padding") {
  CHECK(from_base64("YQ==") == "a");
  CHECK(from_base64("YWI=") == "ab");
  CHECK(from_base64("YWJj\n/+8=") == "abc\xFF\xEF");
  CHECK(!from_base64("{}"));
}
