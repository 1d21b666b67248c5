// Makes rows of a file that brings its own schema: its values go into the reader's columns, or into the rescued data.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/columns/cast.hpp"
#include "widen/convert/converter.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TypedConverter {
 public:
  /// The options must outlive it.
  TypedConverter(const Schema& schema, const Options& options, Source source)
      : options_(options),
        source_(std::move(source)),
        data_(data_fields(schema, options)),
        schema_(std::make_shared<const Schema>(row_schema(schema, options))),
        conformer_(options) {}

  RecordBatch convert(RecordBatch in, bool lists_rescued_values) {
    const std::size_t rows = in.rows();
    RecordBatch out{schema_, {}, {}, conformer_.conform(in.schema->fields, std::move(in.columns), data_)};
    std::vector<Array>& columns = out.columns.children;
    if (options_.include_metadata) columns.emplace_back(metadata_type()).append_copies(metadata_of(source_), rows);

    std::vector<Entry> entries;
    for (const Unfit& unfit : conformer_.unfit) {
      for (const auto& [row, json] : unfit.values) entries.push_back({row, &unfit, &json});
      const bool has_hint = unfit.reason == RescueReason::type_mismatch || unfit.reason == RescueReason::unknown_column;
      out.summary.misfits[{unfit.path, unfit.reason}] = {unfit.values.size(), has_hint ? unfit.type : Type(),
                                                         source_.name, 0};
    }
    std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.row < b.row; });
    const bool rescues = !rescue_column(options_).empty();
    out.summary.rows = rows;
    (rescues ? out.summary.rescued : out.summary.dropped) = entries.size();
    if (rescues) columns.push_back(rescued_data(entries, rows));
    for (const Entry& entry : lists_rescued_values ? std::span(entries) : std::span<Entry>())
      out.rescued.push_back({entry.row, entry.unfit->path, *entry.json, entry.unfit->reason});
    return out;
  }

 private:
  struct Entry {
    std::size_t row;
    const Unfit* unfit;
    const std::string* json;
  };

  Array rescued_data(std::span<const Entry> entries, std::size_t rows) const {
    Array texts(string);
    while (!entries.empty()) {
      const std::size_t row = entries.front().row;
      texts.append_nulls(row - texts.size());
      std::string text;
      write_members(text, take_while(entries, [row](const Entry& entry) { return entry.row == row; }), 0);
      texts.append_text(text + "," + json_string(file_path_key) + ":" + json_string(source_.full_path()) + "}");
    }
    texts.append_nulls(rows - texts.size());
    return texts;
  }

  template <class Test>
  static std::span<const Entry> take_while(std::span<const Entry>& entries, Test test) {
    const auto count =
        static_cast<std::size_t>(std::find_if_not(entries.begin(), entries.end(), test) - entries.begin());
    return std::exchange(entries, entries.subspan(count)).first(count);
  }

  /// Leaves the object open.
  static void write_members(std::string& out, std::span<const Entry> entries, std::size_t depth) {
    KeyWriter keys;
    out += '{';
    while (!entries.empty()) {
      const Path& path = entries.front().unfit->path;
      keys.write(out, path[depth]);
      if (path.size() == depth + 1) {
        out += *std::exchange(entries, entries.subspan(1)).front().json;
        continue;
      }
      const auto is_below = [&](const Entry& entry) {
        return entry.unfit->path.size() > depth + 1 && entry.unfit->path[depth] == path[depth];
      };
      write_members(out, take_while(entries, is_below), depth + 1);
      out += '}';
    }
  }

  const Options& options_;
  Source source_;
  std::vector<Field> data_;
  std::shared_ptr<const Schema> schema_;
  Conformer conformer_;
};

}}}  // namespace widen
