// Makes a failing document smaller, by making the decisions behind it fewer and smaller.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/testing/choices.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Shrinker {
 public:
  struct Outcome {
    bool fails = false;
    std::size_t size = 0;  ///< This counts the bytes of the document.
  };
  /// Makes a document by these choices. It need try it only if it is no larger than the size that it is given.
  using Attempt = std::function<Outcome(Choices&, std::size_t largest)>;

  Shrinker(Attempt attempt, Decisions failing, std::size_t size)
      : attempt_(std::move(attempt)), best_(std::move(failing)), size_(size) {}

  /// Gives decisions of which no part can go, and none be lowered, unless the work is used up first.
  std::vector<std::size_t> run() {
    for (std::size_t before = SIZE_MAX; before != gains_;) {
      before = gains_;
      // Outer parts come last, and gain the most.
      for (std::size_t i = best_.parts.size(); i-- > 0;) {
        if (i < best_.parts.size()) remove_part(i);
      }
      for (std::size_t i = 0; i < best_.values.size(); ++i) lower(i);
    }
    return std::move(best_.values);
  }

 private:
  using Values = std::vector<std::size_t>;

  /// A failure is to be reported within seconds, also where its document stays large.
  static constexpr std::size_t most_work = 60'000'000;

  bool take_if_better(Values values) {
    if (work_ > most_work) return false;
    Choices choices(std::move(values));
    const Outcome outcome = attempt_(choices, size_);
    const Values& used = choices.made().values;
    work_ += 1000 + outcome.size + 10 * used.size();
    const auto rank = [](std::size_t size, const Values& all) {
      return std::tuple<std::size_t, std::size_t, const Values&>(size, all.size(), all);
    };
    if (!outcome.fails || !(rank(outcome.size, used) < rank(size_, best_.values))) return false;
    best_ = choices.made();
    size_ = outcome.size;
    ++gains_;
    return true;
  }

  Values range(std::size_t first, std::size_t end) const {
    return {best_.values.data() + first, best_.values.data() + end};
  }

  bool replace(std::size_t first, std::size_t end, const Values& with) {
    if (work_ > most_work) return false;
    Values values = range(0, first);
    values.insert(values.end(), with.begin(), with.end());
    values.insert(values.end(), best_.values.data() + end, best_.values.data() + best_.values.size());
    return take_if_better(std::move(values));
  }

  /// A part may be left out of its list, be declined, become the whole document, or give its place to a part inside it.
  void remove_part(std::size_t position) {
    const auto [first, end] = best_.parts[position];
    if (replace(first, end, {}) || replace(first, end, {0})) return;
    // A document begins with a few decisions about its whole, and then has its root.
    for (Values alone = range(first, end); alone.size() < end - first + 6;) {
      alone.insert(alone.begin(), 0);
      if (take_if_better(alone)) return;
    }
    constexpr std::size_t most_inner = 40;
    for (std::size_t i = position; i-- > 0 && position - i <= most_inner && best_.parts[i].first >= first;) {
      if (replace(first, end, range(best_.parts[i].first, best_.parts[i].second))) return;
    }
  }

  void lower(std::size_t at) {
    // Now and then it is the second way that is shorter, as with a last line that lacks its end.
    if (best_.values[at] == 0) return void(replace(at, at + 1, {1}));
    // Another kind of item takes other decisions, so the next few may have to go with it.
    for (std::size_t end = at + 1; end <= std::min(at + 4, best_.values.size()) && best_.values[at] != 0; ++end)
      replace(at, end, {0});
    for (std::size_t low = 0; at < best_.values.size() && low + 1 < best_.values[at];) {
      const std::size_t middle = best_.values[at] <= 8 ? low + 1 : (low + best_.values[at]) / 2;
      if (!replace(at, at + 1, {middle})) low = middle;
    }
  }

  Attempt attempt_;
  Decisions best_;
  std::size_t size_;
  std::size_t gains_ = 0;
  std::size_t work_ = 0;
};

}}}  // namespace widen
