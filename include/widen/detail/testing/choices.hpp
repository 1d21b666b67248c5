// The source of a generator's decisions: a seed in a test, the input in a fuzzer, or the decisions of an earlier run.
// In the generators of documents 0 is always the simplest decision, so that smaller numbers give a smaller document.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/hash.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds the decisions that made one document.
struct Decisions {
  std::vector<std::size_t> values;
  /// Each range of the values made one part, such as a cell or an element. A part comes after those inside it.
  std::vector<std::pair<std::size_t, std::size_t>> parts{};
};

class Choices {
 public:
  /// Each decision takes two of the bytes, and the seed decides once they have run out.
  explicit Choices(unsigned seed, std::string_view bytes = {}) : bytes_(bytes), random_(seed) {}

  /// Decides as these values say, and with 0 once they have run out.
  explicit Choices(std::vector<std::size_t> values) : replayed_(std::move(values)) {}

  /// A few bytes, such as a number in digits, would fix the first decisions and no others. So they are only a seed.
  static Choices from_entropy(std::string_view entropy) {
    const std::uint64_t hash = stable_hash(entropy);
    return Choices(static_cast<unsigned>(hash ^ hash >> 32U), entropy.size() < 32 ? std::string_view() : entropy);
  }

  std::size_t below(std::size_t limit) { return decided(limit, draw(limit)); }

  /// Gives both ends of the range far more often than `below` does.
  std::size_t below_with_edges(std::size_t limit) {
    const std::size_t way = draw(8);
    return decided(limit, way < 2 ? way : way == 2 ? limit - 1 : draw(limit));
  }

  /// Gives a position among the weights, each as often as its weight says.
  std::size_t weighted(std::initializer_list<std::size_t> weights) {
    std::size_t sum = 0;
    for (const std::size_t weight : weights) sum += weight;
    std::size_t position = 0;
    for (std::size_t left = draw(sum); left >= weights.begin()[position];) left -= weights.begin()[position++];
    return decided(weights.size(), position);
  }

  bool chance(std::size_t percent) { return weighted({100 - percent, percent}) == 1; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  std::string one_of(std::initializer_list<std::string> texts) { return texts.begin()[below(texts.size())]; }

  /// Notes that the decisions of the call make one part.
  template <class Make>
  void part(const Make& make) {
    const std::size_t first = made_.values.size();
    make();
    made_.parts.emplace_back(first, made_.values.size());
  }

  /// Makes one more item of a list with this chance, and tells whether it has.
  template <class Make>
  bool maybe(std::size_t percent, const Make& make) {
    const std::size_t first = made_.values.size();
    if (!chance(percent)) return false;
    make();
    made_.parts.emplace_back(first, made_.values.size());
    return true;
  }

  const Decisions& made() const { return made_; }

 private:
  std::size_t draw(std::size_t limit) {
    if (replayed_) return 0;
    if (bytes_.size() < 2) return random_() % limit;
    const std::size_t drawn = static_cast<unsigned char>(bytes_[0]) + 256U * static_cast<unsigned char>(bytes_[1]);
    bytes_.remove_prefix(2);
    return (limit > 65'536 ? drawn * (limit / 65'536) + drawn % 1000 : drawn) % limit;
  }

  std::size_t decided(std::size_t limit, std::size_t drawn) {
    const std::size_t at = made_.values.size();
    if (replayed_) drawn = at < replayed_->size() ? (*replayed_)[at] : 0;
    return made_.values.emplace_back(std::min(drawn, limit - 1));
  }

  std::string_view bytes_;
  std::mt19937 random_;
  std::optional<std::vector<std::size_t>> replayed_;
  Decisions made_;
};

}}}  // namespace widen
