// Parses many small JSON texts in one go, such as the rescued data of a batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/convert/render.hpp"
#include "widen/json_format.hpp"
#include "widen/parse/tokenizer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// This is given the position of each text of a batch of cells, with its value. A text that is no JSON has a Run
/// without a column.
using JsonTextsHandler = std::function<void(std::span<const std::pair<std::size_t, Run>>)>;

class JsonTexts {
 public:
  explicit JsonTexts(BatchValues& values) : values_(values) {}

  /// Each text becomes the one member of a record, since a record must be an object.
  void add(std::string_view text) {
    lines_ += R"({"v":)";
    // A tab is white space wherever a line end is, and as wrong inside a string.
    std::replace_copy_if(text.begin(), text.end(), std::back_inserter(lines_), is_line_end, '\t');
    lines_ += "}\n";
  }

  Status parse(JsonTextsHandler handler) {
    if (lines_.empty()) return {};
    handler_ = std::move(handler);
    Options options;
    options.multi_line = false;
    options.max_nesting_depth = deepest_nesting;
    options.max_record_size = largest_record;
    options.max_columns = values_.options.max_columns;
    options.tuning.kernels = values_.options.tuning.kernels;
    options.tuning.clues = Clues::ignored;
    return tokenize<Json>(std::exchange(lines_, {}), options, *this);
  }

  Status consume(const Batch& batch) {
    values_.open(batch);
    std::vector<std::pair<std::size_t, Run>> found;
    for (std::uint32_t row = 0; row < batch.rows(); ++row) {
      const std::span<const Run> members = values_.contents.of({&batch.root(), row, 1});
      found.emplace_back(parsed_++, members.size() == 1 && members[0].count == 1 ? members[0] : Run{});
    }
    for (const MalformedRecord& record : batch.malformed) found[record.row].second = {};
    handler_(found);
    return {};
  }

 private:
  BatchValues& values_;
  std::string lines_;
  JsonTextsHandler handler_;
  std::size_t parsed_ = 0;
};

/// Calls `visit(name, value)` for each member of an object that is not null.
template <class Visit>
void for_each_member(BatchValues& values, const Run& object, Visit visit) {
  for (const Run& members : values.contents.of(object)) {
    for (std::uint32_t i = 0; i < members.count; ++i) {
      if (members.item(i).first().kind != CellKind::null) visit(members.column->name(), members.item(i));
    }
  }
}

inline std::string json_text_of(const BatchValues& values, const Run& value) {
  std::string text;
  append_compact_json(text, values.batch().raw(value.first()));
  return text;
}

}}}  // namespace widen
