// A user's format must find in a text the records that it was written from.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/testing/judging.hpp"
#include "widen/detail/testing/records.hpp"
#include "widen/detail/testing/ways.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Shows the format F each window without the padding around it.
template <Format F>
class WithoutPadding {
 public:
  static constexpr Syntax syntax = F::syntax;

  explicit WithoutPadding(const Options& options) : format_(options) {}

  /// Cells are offsets, so they hold for the padded text too.
  Result<Parsed> parse(Batch& batch) {
    const ExactCopy copy(batch.window.text);
    const std::string_view padded = std::exchange(batch.window.text, copy.text());
    Result<Parsed> parsed = format_.parse(batch);
    batch.window.text = padded;
    return parsed;
  }

 private:
  F format_;
};

/// An empty cell counts as an absent one, since CSV cannot tell them apart.
inline std::vector<testing::Record> flat_records(const Records& found) {
  std::vector<testing::Record> records;
  for (const Value& row : found.rows) {
    testing::Record& record = records.emplace_back();
    for (const Value& field : row.parts) {
      if (!field.text.empty() || !field.parts.empty()) record.emplace_back(field.name, field.text);
    }
  }
  return records;
}

/// `unpadded` runs only with the reference kernels, since the others read the padding themselves.
inline std::string round_trip_fault(Parser parser, Parser unpadded,
                                    const testing::Document<std::vector<testing::Record>>& document,
                                    const testing::Rules& rules, const Options& options) {
  std::vector<Way> ways = ways_for({document.text, options});
  ways.push_back(ways.back());
  ways.back().options.tuning.kernels = &reference_kernels();
  for (const Way& way : ways) {
    Records found;
    const Status read =
        way.parse(way.options.tuning.kernels == &reference_kernels() ? unpadded : parser, document.text, found.sink());
    const std::string fault =
        !read ? refusal("refuses it: " + printable(read.error().to_string()), document.content)
        : !found.malformed.empty()
            ? refusal("finds it malformed: " + printable(found.malformed[0].reason), document.content)
            : misreading(document.content, flat_records(found), rules);
    if (!fault.empty()) return &way == ways.data() ? fault : fault + "\n  only with " + way.name();
  }
  // Most reads past the end need an input that is cut short. It may be refused, so only a sanitizer judges here.
  const std::size_t size = document.text.size();
  Records ignored;
  for (const std::size_t cut : {size - 1, static_cast<std::size_t>(stable_hash(document.text) % (size + 1))})
    static_cast<void>(ways[0].parse(unpadded, utf8_prefix(document.text, cut), ignored.sink()));
  return {};
}

}}}  // namespace widen
