#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

/// Collects routing keys, and writes `*` for the ids in keys such as `order.kxqzw.paid`. An id is a word that
/// takes many values after the same beginning. The result does not depend on the order of the keys, and
/// memory does not grow with the number of ids.
class KeyFolder {
 public:
  using Words = std::set<std::string, std::less<>>;

  /// More values than a vocabulary of events or regions is likely to have.
  static constexpr std::size_t most_values = 50;

  /// Values with a digit are taken for ids sooner.
  static constexpr std::size_t most_numbered_values = 10;

  /// So few keys of one shape are kept as they are.
  static constexpr std::size_t most_keys_of_one_shape = 10;

  /// `meaningful` words are never ids. They must outlive the folder.
  explicit KeyFolder(const Words& meaningful) : meaningful_(meaningful) {}

  void add(std::string_view key);
  std::vector<std::string> keys() const;

 private:
  /// The keys that share a beginning. Each set stops growing once it is past its limit.
  struct Branch {
    std::map<std::string, Branch, std::less<>> next;  ///< By the next word; ids are under `*`.
    Words values;                                     ///< That the next word has taken.
    std::size_t numbered_values = 0;
    Words keys;  ///< Those that end here.
  };

  void add_to_tree(std::string_view key);
  bool is_id(const Branch& branch, std::string_view word) const;
  Branch& follow(Branch& branch, std::string_view word);
  void count_value(Branch& branch, std::string_view word);
  void merge(Branch& into, const Branch& from);
  static void collect(const Branch& branch, const std::string& beginning, std::vector<std::string>& keys);

  const Words& meaningful_;
  Words first_keys_;  ///< Most folders get too few keys to fold any, and need no tree.
  Branch root_;
};

}  // namespace rabbitmq_graph
