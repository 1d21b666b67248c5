// Sorts the misfits of a batch of cells by row, and writes or lists them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "widen/detail/convert/field_target.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class RescueWriter {
 public:
  RescueWriter(BatchValues& values, const std::string& file, const std::vector<Field>& columns)
      : values_(values), object_(values.options, file), columns_(columns) {}

  /// The values of key=value folders that fit no column, and so belong to every row.
  std::vector<RescuedValue> constants;

  void name_file(const std::string& file) { object_.name_file(file); }

  /// Puts the misfits in the order of the input.
  void sort(const std::vector<Misfit>& misfits) {
    starts_.assign(values_.batch().rows() + 2, 0);
    for (const Misfit& misfit : misfits) ++starts_[misfit.slot + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(misfits.size());
    plain_keys_.clear();
    const Column* column = nullptr;
    PlainKey* key = nullptr;
    for (const Misfit& misfit : misfits) {
      if (column != misfit.run.column) key = &plain_key_of(*(column = misfit.run.column));
      sorted_[starts_[misfit.slot + 1]++] = {misfit.run.as_cell(), &misfit, key};
    }
    for (std::size_t row = 0; row + 2 < starts_.size(); ++row) {
      const auto first = sorted_.begin() + static_cast<std::ptrdiff_t>(starts_[row]);
      const auto last = sorted_.begin() + static_cast<std::ptrdiff_t>(starts_[row + 1]);
      const auto by_place = [](const Entry& a, const Entry& b) {
        return std::pair(a.cell.begin, a.misfit) < std::pair(b.cell.begin, b.misfit);
      };
      if (last - first > 1 && !std::is_sorted(first, last, by_place)) std::sort(first, last, by_place);
    }
  }

  /// Writes the rescue column. Call `sort` first. `corrupt` has the malformed records whose text has no column of its
  /// own.
  void write(std::span<const MalformedRecord> corrupt, Array& out) {
    const Batch& batch = values_.batch();
    for (std::uint32_t row = 0; row < batch.rows(); ++row) {
      const bool is_corrupt = !corrupt.empty() && corrupt.front().row == row;
      if (starts_[row] == starts_[row + 1] && !is_corrupt && constants.empty()) {
        out.append_text({}, false);
        continue;
      }
      if (!is_corrupt && constants.empty() && batch.window.kernels->fast_lanes && write_plain(row, out)) continue;
      if (!std::exchange(avoids_columns_, true)) object_.avoid_names_of(columns_);
      object_.start();
      open_.clear();
      for (std::uint32_t i = starts_[row]; i < starts_[row + 1]; ++i) add(*sorted_[i].misfit);
      object_.close_to(0);
      for (const RescuedValue& constant : constants) append_json_string(object_.member(constant.path[0]), constant.raw);
      if (is_corrupt) {
        append_json_string(object_.corrupt_record(), batch.raw({corrupt.front().begin, corrupt.front().end}));
        corrupt = corrupt.subspan(1);
      }
      out.append_text(object_.finish());
    }
  }

  /// Lists the rescued values. Call `sort` first. The same values as entries.
  void list(std::uint64_t first_row, std::vector<RescuedValue>& out) {
    for (std::size_t row = 0; row + 2 < starts_.size(); ++row) {
      for (std::uint32_t i = starts_[row]; i < starts_[row + 1]; ++i)
        out.push_back(entry_for(*sorted_[i].misfit, first_row));
      for (const RescuedValue& constant : constants) out.emplace_back(constant).row = first_row + row;
    }
  }

 private:
  /// The key of a column's misfits as JSON, such as `"id":`. It is empty if the column is nested, or if its name could
  /// meet one of widen's own; such a row takes the general path.
  struct PlainKey {
    std::string text;
    std::uint32_t last_row = UINT32_MAX;
  };

  struct Entry {
    Cell cell;
    const Misfit* misfit;
    PlainKey* key;
  };

  PlainKey& plain_key_of(const Column& column) {
    const auto [found, is_new] = plain_keys_.try_emplace(&column);
    const std::string& name = column.name();
    if (is_new && column.role() == Role::member && column.parent() == &values_.batch().root() &&
        object_.is_free(name)) {
      found->second.text = json_string(name) + ":";
    }
    return found->second;
  }

  /// The lane for a row whose misfits are top-level scalars that need no escape. False, and nothing written, for
  /// another.
  bool write_plain(std::uint32_t row, Array& out) {
    const std::size_t start = out.values.size();
    char opening = '{';
    for (const Entry& entry : std::span(sorted_).subspan(starts_[row], starts_[row + 1] - starts_[row])) {
      const std::string_view raw = values_.batch().raw(entry.cell);
      const std::string& key = entry.key->text;
      const bool needs_quotes = entry.cell.kind == CellKind::text;
      const bool is_json = entry.cell.kind == CellKind::json_string ||
                           (entry.cell.kind == CellKind::json_token && raw.back() != 'N' && raw.back() != 'y');
      char* to = out.values.room(key.size() + raw.size() + padding);
      *to++ = std::exchange(opening, ',');
      to = std::copy(key.begin(), key.end(), to);
      *to = '"';
      to += needs_quotes ? 1 : 0;
      bool needs_escape = false;
      for (const char c : raw) needs_escape |= is_escaped_in_json(*to++ = c);
      if (key.empty() || std::exchange(entry.key->last_row, row) == row || (needs_quotes ? needs_escape : !is_json)) {
        out.values.truncate(start);
        return false;
      }
      *to = '"';
      out.values.advance(static_cast<std::size_t>(to - out.values.end()) + (needs_quotes ? 1 : 0));
    }
    out.append_text(object_.ending());
    return true;
  }

  static bool is_row(const Run& run) { return run.column->parent() == nullptr; }
  const std::string& name_of(const Run& run) const {
    return is_row(run) ? values_.options.value_tag : run.column->name();
  }

  /// Only the inner XML of an element is needed, since its attributes are in their columns.
  static bool is_inner_xml(const Misfit& misfit) {
    return misfit.reason == RescueReason::mixed_content && misfit.run.as_cell().kind == CellKind::xml_mixed;
  }

  /// The objects between the row and a value, outermost first.
  const std::vector<Run>& parents_of(Run run) {
    parents_.clear();
    while (!is_row(run) && run.column->parent()->parent() != nullptr) {
      run = {run.column->parent(), run.first().parent, 1};
      parents_.push_back(run);
    }
    std::reverse(parents_.begin(), parents_.end());
    return parents_;
  }

  RescuedValue entry_for(const Misfit& misfit, std::uint64_t first_row) {
    RescuedValue entry{first_row + misfit.slot, {}, {}, misfit.reason};
    for (const Run& parent : parents_of(misfit.run)) entry.path.push_back(name_of(parent));
    entry.path.push_back(name_of(misfit.run));
    const Cell cell = misfit.run.as_cell();
    if (is_inner_xml(misfit)) {
      entry.raw = inner_xml(values_.batch().raw(cell));
    } else if (cell.is_nested()) {
      values_.append_nested_text(entry.raw, misfit.run);
    } else {
      entry.raw = values_.batch().syntax() == Syntax::json ? values_.batch().raw(cell) : values_.text(cell);
    }
    return entry;
  }

  void add(const Misfit& misfit) {
    const std::vector<Run>& parents = parents_of(misfit.run);
    const auto is_same = [](const Run& a, const Run& b) { return a.column == b.column && a.index == b.index; };
    open_.erase(std::mismatch(open_.begin(), open_.end(), parents.begin(), parents.end(), is_same).first, open_.end());
    object_.close_to(open_.size());
    while (open_.size() < parents.size()) object_.open(name_of(open_.emplace_back(parents[open_.size()])));
    std::string& text = object_.member(name_of(misfit.run));
    if (is_inner_xml(misfit)) {
      append_json_string(text, inner_xml(values_.batch().raw(misfit.run.first())));
    } else {
      values_.append_json(text, misfit.run);
    }
  }

  BatchValues& values_;
  RescuedObject object_;
  const std::vector<Field>& columns_;
  bool avoids_columns_ = false;
  std::vector<std::uint32_t> starts_;  ///< This tells where each row's misfits begin in `sorted_`.
  std::vector<Entry> sorted_;
  std::unordered_map<const Column*, PlainKey> plain_keys_;
  std::vector<Run> parents_;
  std::vector<Run> open_;  ///< The nested values whose objects are open.
};

}}}  // namespace widen
