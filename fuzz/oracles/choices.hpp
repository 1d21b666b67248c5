// The source of a generator's decisions: a seed in the tests, and the input in a fuzzer.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>

namespace widen::oracles {

class Choices {
 public:
  /// Each decision takes two of the bytes, and the seed decides once they have run out.
  explicit Choices(unsigned seed, std::string_view bytes = {}) : bytes_(bytes), random_(seed) {}

  std::size_t below(std::size_t limit) {
    if (bytes_.size() < 2) return random_() % limit;
    const std::size_t drawn = static_cast<unsigned char>(bytes_[0]) + 256U * static_cast<unsigned char>(bytes_[1]);
    bytes_.remove_prefix(2);
    return (limit > 65'536 ? drawn * (limit / 65'536) + drawn % 1000 : drawn) % limit;
  }

  bool one_in(std::size_t count) { return below(count) == 0; }
  std::string one_of(std::initializer_list<std::string> texts) { return texts.begin()[below(texts.size())]; }

 private:
  std::string_view bytes_;
  std::mt19937 random_;
};

}  // namespace widen::oracles
