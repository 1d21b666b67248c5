// Writes the rescued data of rows again, after values have come and gone.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/convert/placement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class RescuedDataWriter {
 public:
  RescuedDataWriter(const Options& options, const std::string& file, const std::vector<Field>& columns)
      : options_(options), file_(file), columns_(columns) {}

  /// The rescue column, with the rows that have changed written anew.
  Result<Array> write(const Array& old, std::vector<LooseValue> left, std::map<std::size_t, RescuedRow>& rows) {
    for (const LooseValue& value : left) {
      if (!value.was_rescued) rows[value.row].has_changed = true;
    }
    sort_stably(left, [](const LooseValue& a, const LooseValue& b) { return a.row < b.row; });
    Array out(string);
    auto next = left.begin();
    for (const auto& [row, about] : rows) {
      const auto first = next;
      while (next != left.end() && next->row == row) ++next;
      if (!about.has_changed) continue;
      out.append_rows(old, out.size(), row - out.size());
      std::vector<LooseValue> values(std::make_move_iterator(first), std::make_move_iterator(next));
      WIDEN_TRY(join_objects(values));
      values.empty() ? out.append_nulls(1) : out.append_text(text_of(values, about.file.value_or(file_)));
    }
    out.append_rows(old, out.size(), old.size() - out.size());
    return out;
  }

 private:
  /// A struct that is given up may meet the misfits that were rescued from inside it. The two become one object.
  Status join_objects(std::vector<LooseValue>& values) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto is_its_other_part = [&](const LooseValue& other) {
        return other.was_rescued && other.json[0] == '{' && other.path == values[i].path;
      };
      if (values[i].was_rescued || values[i].json[0] != '{') continue;
      const auto other = std::find_if(values.begin(), values.end(), is_its_other_part);
      if (other == values.end()) continue;
      const std::array<LooseValue, 2> parts{values[i], *other};
      other->json.clear();
      values[i].json.clear();
      BatchValues cells(options_);
      JsonTexts texts(cells);
      for (const LooseValue& part : parts) texts.add(part.json);
      WIDEN_TRY(texts.parse([&](std::span<const std::pair<std::size_t, Run>> found) {
        for (const auto& [position, object] : found) {
          const LooseValue& part = parts[position];
          for_each_member(cells, object, [&](const std::string& name, const Run& member) {
            values.push_back({part.row, part.path, json_text_of(cells, member), part.was_rescued});
            values.back().path.push_back(name);
          });
        }
      }));
    }
    std::erase_if(values, [](const LooseValue& value) { return value.json.empty(); });
    return {};
  }

  const std::string& text_of(std::vector<LooseValue>& values, const std::string& file) {
    if (!object_) object_.emplace(options_, object_file_ = file).avoid_names_of(columns_);
    if (file != object_file_) object_->name_file(object_file_ = file);
    sort_stably(values, [](const LooseValue& a, const LooseValue& b) {
      return std::lexicographical_compare(a.path.begin(), a.path.end() - 1, b.path.begin(), b.path.end() - 1);
    });
    object_->start();
    for (const LooseValue& value : values) {
      const bool is_record = value.was_rescued && value.path == Path{options_.corrupt_record_column};
      (is_record ? object_->corrupt_record() : object_->member_at(value.path)) += value.json;
    }
    return object_->finish();
  }

  const Options& options_;
  const std::string& file_;
  const std::vector<Field>& columns_;
  std::optional<RescuedObject> object_;
  std::string object_file_;
};

}}}  // namespace widen
