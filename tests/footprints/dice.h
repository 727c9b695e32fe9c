// The seeded choices from which random programs are written.
#pragma once
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace opcount::test {

using Text = std::string;

class Dice {
 public:
  /// The names that it makes begin with `stem`.
  Dice(unsigned seed, Text stem) : random_(seed), stem_(std::move(stem)) {}

  long between(long least, long most) { return least + static_cast<long>(random_() % (most - least + 1)); }
  bool one_in(long cases) { return between(1, cases) == 1; }
  Text number(long least, long most) { return std::to_string(between(least, most)); }
  Text any(const std::vector<Text>& choices) { return choices[between(0, choices.size() - 1)]; }
  Text new_name() { return stem_ + std::to_string(++names_); }

 private:
  std::mt19937 random_;
  Text stem_;
  unsigned names_ = 0;
};

/// `pattern`, with `value` in the place of each `key`.
inline Text filled(Text pattern, const Text& key, const Text& value) {
  for (std::size_t at = 0; (at = pattern.find(key, at)) != Text::npos; at += value.size())
    pattern.replace(at, key.size(), value);
  return pattern;
}

}  // namespace opcount::test
