// Results, and the small sort.
#include <algorithm>
#include <memory>
#include <random>

#include "support.hpp"
#include "widen/detail/base/sorting.hpp"

namespace widen::test { namespace {

Result<int> doubled(Result<std::unique_ptr<int>> given) {
  WIDEN_ASSIGN(const std::unique_ptr<int> number, std::move(given));
  return 2 * *number;
}

TEST_CASE("WIDEN_ASSIGN takes the value of a result, or passes its error on") {
  CHECK(doubled(std::make_unique<int>(21)).value() == 42);
  CHECK(class_of(doubled(Error{ErrorKind::bad_input, errors::io_error})) == errors::io_error);
}

TEST_CASE("a result owns its value exactly once, through copies, moves and errors") {
  const auto owned = std::make_shared<int>();
  Result<std::shared_ptr<int>> first = owned;
  Result<std::shared_ptr<int>> second = first;
  CHECK(owned.use_count() == 3);
  first = Error{ErrorKind::bad_input, errors::io_error};
  CHECK((owned.use_count() == 2 && !first));
  std::swap(first, second);
  CHECK((first.value() == owned && class_of(second) == errors::io_error));
  first = second;
  CHECK(owned.use_count() == 1);
}

TEST_CASE("the small sort gives the order of std::stable_sort") {
  std::minstd_rand random(1);
  const auto by_key = [](const auto& a, const auto& b) { return a.first < b.first; };
  for (std::size_t size = 0; size < 200; ++size) {
    std::vector<std::pair<std::size_t, std::string>> items;
    items.reserve(size);
    for (std::size_t i = 0; i < size; ++i) items.emplace_back(random() % 20, std::to_string(i));
    auto expected = items;
    std::stable_sort(expected.begin(), expected.end(), by_key);
    detail::sort_stably(items, by_key);
    REQUIRE(items == expected);
  }
}

}}  // namespace widen::test
