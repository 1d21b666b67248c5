// Puts values that are in no column, and are kept as JSON, into the null places of rows.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/convert/column_builder.hpp"
#include "widen/detail/convert/json_texts.hpp"
#include "widen/detail/types/fields.hpp"
#include "widen/retype.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A value outside the columns.
struct LooseValue {
  std::size_t row = 0;
  Path path;  ///< It is empty for the whole of a row's rescued data.
  std::string json;
  bool was_rescued = false;      ///< Otherwise it has just left its column.
  const Field* field = nullptr;  ///< It is to go there, if it has a place.
  std::string read_as{};         ///< Other JSON that is read in its place.
};

/// Holds what a row's rescued data says of itself.
struct RescuedRow {
  std::optional<std::string> file{};
  FileFormat format = FileFormat::parquet;
  bool has_changed = false;
};

template <class Test>
bool has_part(const Field& field, Test test) {
  return test(field) || std::any_of(field.type.fields.begin(), field.type.fields.end(),
                                    [&](const Field& part) { return has_part(part, test); });
}

/// A BINARY value is base64 in JSON, which cannot be told from text.
inline bool has_binary(const Field& field) {
  return has_part(field, [](const Field& part) { return part.type == binary; });
}

class Placement {
 public:
  /// `rows` has the type of `row`, whose dotted name is `name`. All must outlive it.
  Placement(const Field& row, const std::optional<std::string>& name, Array& rows, const Options& options,
            const RetypeContext& context)
      : context_(context), rows_(rows), values_(options), log_(values_, context.file), builder_(values_, log_) {
    root_.prepare(row, nullptr, options, name);
    list_places({&root_, &rows_});
  }

  std::vector<LooseValue> left;               ///< These values have found no place.
  std::map<std::size_t, RescuedRow> rescued;  ///< These are listed by row.
  RetypeCounts counts;
  std::map<const Field*, std::vector<std::size_t>>
      taken_back;  ///< The rows, for each top-level column that is no struct.
  /// These are the rows' own fields, if rescued values are offered.
  const std::vector<Field>* fields_before = nullptr;

  /// Of two values for one place, the one that is offered first is tried.
  Status offer(std::vector<LooseValue> offers) {
    while (!offers.empty()) {
      JsonTexts texts(values_);
      for (const LooseValue& offer : offers) texts.add(offer.read_as.empty() ? offer.json : offer.read_as);
      WIDEN_TRY(texts.parse([&](std::span<const std::pair<std::size_t, Run>> found) {
        for (const auto& [position, run] : found) start(offers[position], run);
        for (Leaf* const leaf : order_) fill(*leaf);
      }));
      offers = std::exchange(later_, {});
    }
    return {};
  }

  /// Writes what was taken into the rows.
  void finish() {
    counts.null_markers += std::exchange(values_.null_markers, 0);
    write(root_, rows_);
  }

 private:
  /// A value of the batch of cells on its way to a field.
  struct Candidate {
    std::size_t row;
    Path path;
    Run run;
    bool was_rescued;
    const std::string* as_written;  ///< It is set if the run is what is read in the place of this JSON.
  };

  struct Place {
    FieldTarget* target;
    const Array* column;
  };

  /// A field that is no struct, and so takes a value whole or not at all.
  struct Leaf {
    FieldTarget* target = nullptr;
    std::array<std::vector<Candidate>, 2> waiting{};  ///< They are kept apart by whether their strings are cells.
    std::vector<bool> is_claimed{};
    Array taken{};
    std::vector<std::pair<std::size_t, std::size_t>> places{};  ///< The row of each value, and its place in `taken`.
  };

  void list_places(const Place& place) {
    places_.emplace(place.target->field, place);
    for (std::size_t i = 0; i < place.target->parts.size() && place.column->id == TypeId::structure; ++i)
      list_places({&place.target->parts[i], &place.column->children[i]});
  }

  void start(LooseValue& value, const Run& run) {
    if (value.path.empty()) return start_row(value, run);
    const auto place = places_.find(value.field);
    const std::string* const as_written = value.read_as.empty() ? nullptr : &value.json;
    if (place != places_.end() && run.column != nullptr)
      return walk(place->second, {value.row, value.path, run, value.was_rescued, as_written});
    left.push_back(std::move(value));
  }

  void start_row(const LooseValue& whole, const Run& run) {
    RescuedRow& row = rescued[whole.row];
    if (run.column == nullptr || !run.first().is_object()) {
      // Somebody has written other text into the rescue column.
      left.push_back({whole.row, {default_rescue_column}, json_string(whole.json), true});
      return;
    }
    for_each_member(values_, run, [&](const std::string& name, const Run& value) {
      if (name == file_path_key && !value.first().is_nested()) row.file = values_.text(value.first());
    });
    row.format = context_.format_of ? context_.format_of(row.file.value_or("")) : FileFormat::csv;
    walk_members({&root_, &rows_}, {whole.row, {}, run, true, nullptr});
  }

  static std::optional<Place> child_of(const Place& parent, const std::string& name) {
    const std::size_t position = parent.target->index.find(name, Role::member).field;
    if (position == FieldIndex::none) return std::nullopt;
    return Place{&parent.target->parts[position], &parent.column->children[position]};
  }

  /// Tells whether a key of the rescued data may be a name that widen made up, and so not that of the field which has
  /// it: `a_2` for a second value of `a`, or `_c1` for a surplus cell. `keys` are those beside it.
  bool may_be_made_up(const Place& place, const Candidate& member, const Field& field,
                      const std::set<std::string>& keys) {
    const std::string& name = member.path.back();
    const auto has_value = [&](const std::string& key) {
      const std::optional<Place> other = child_of(place, key);
      return other && other->column->validity[member.row];
    };
    const std::string& corrupt = values_.options.corrupt_record_column;
    const std::string plain(without_number(name));
    const bool is_surplus = plain == "_c" && member.path.size() == 1 && (keys.contains(corrupt) || has_value(corrupt));
    const std::string first = plain.substr(0, plain.size() - 1);
    // A key that has a value and a rescued one came twice. Otherwise the two may be the input's own, as `line` and
    // `line_2` often are, and naming the field settles it.
    const bool is_repeated = plain.ends_with('_') && keys.contains(first) && (has_value(first) || !field.declared);
    // A field that is added now is asked for to take these very values.
    Path path = member.path;
    return (is_surplus || is_repeated) && (fields_before == nullptr || find_path(*fields_before, path) != nullptr);
  }

  void walk_members(const Place& place, const Candidate& object) {
    std::set<std::string> keys;
    const auto is_numbered = [&](const std::string& name) { return object.was_rescued && is_numbered_name(name); };
    bool has_numbered = false;
    for_each_member(values_, object.run,
                    [&](const std::string& name, const Run&) { has_numbered |= is_numbered(name); });
    if (has_numbered)
      for_each_member(values_, object.run, [&](const std::string& name, const Run&) { keys.insert(name); });

    for_each_member(values_, object.run, [&](const std::string& name, const Run& value) {
      if (object.path.empty() && name == file_path_key && !value.first().is_nested()) return;
      Candidate member{object.row, object.path, value, object.was_rescued, nullptr};
      member.path.push_back(name);
      const std::optional<Place> child = child_of(place, name);
      const bool has_place =
          child && !(is_numbered(name) && may_be_made_up(place, member, *child->target->field, keys));
      has_place ? walk(*child, std::move(member)) : leave(member);
    });
  }

  void walk(const Place& place, Candidate value) {
    const Field& field = *place.target->field;
    const Cell cell = value.run.first();
    const bool is_struct = field.type.id() == TypeId::structure;
    if (is_struct && cell.is_object()) {
      // An object of only nulls is no null.
      bool is_hollow = true;
      for_each_member(values_, value.run, [&](const std::string&, const Run&) { is_hollow = false; });
      if (is_hollow || !value.was_rescued) made_[place.target].push_back(value.row);
      if (is_hollow) count_as_placed(value);
      return walk_members(place, value);
    }
    const FileFormat format = value.was_rescued ? rescued[value.row].format : FileFormat::parquet;
    const bool is_declared = has_part(field, [](const Field& part) { return part.declared; });
    const bool has_cells = is_declared || format == FileFormat::csv || format == FileFormat::xml;
    const bool is_string = cell.kind == CellKind::json_string || cell.kind == CellKind::json_escaped;
    if (place.column->validity[value.row] || is_undecided(field) || (!is_struct && has_binary(field)))
      return leave(value);
    if (is_string && field.type.is_nested() && has_cells && holds_json(field.type, values_.text(cell))) {
      later_.push_back(loose(value));
      later_.back().read_as = values_.text(cell);
      later_.back().field = &field;
    } else if (is_struct) {
      // Plain text of XML is the `_VALUE` of a struct.
      const std::optional<Place> text = cell.is_nested() ? std::nullopt : child_of(place, values_.options.value_tag);
      text ? walk(*text, std::move(value)) : leave(value);
    } else if (is_string && field.type == string && !may_take_text(*place.target, value, is_typed(format))) {
      leave(value);
    } else {
      enqueue(*place.target, std::move(value), has_cells);
    }
  }

  static bool holds_json(const Type& type, std::string_view text) {
    if (type.id() == TypeId::array && type.fields[0].type.is_nested() && trim(text).starts_with('{')) return true;
    return type.id() == TypeId::array ? is_bracketed(text) : trim(text).starts_with('{');
  }

  /// What a typed file had rescued from a STRING column is the base64 of bytes that are no text.
  bool may_take_text(const FieldTarget& target, const Candidate& value, bool is_of_typed_file) {
    if (value.was_rescued && is_of_typed_file && !target.field->declared) return false;
    return target.parent != &root_ || !context_.can_store ||
           context_.can_store(*target.field, values_.text(value.run.first()));
  }

  void enqueue(FieldTarget& target, Candidate value, bool has_cells) {
    Leaf& leaf = leaves_[&target];
    if (leaf.target == nullptr) {
      leaf = {&target, {}, std::vector<bool>(rows_.size()), Array(target.field->type)};
      order_.push_back(&leaf);
    }
    if (leaf.is_claimed[value.row]) return leave(value);
    leaf.is_claimed[value.row] = true;
    leaf.waiting[has_cells ? 1 : 0].push_back(std::move(value));
  }

  void fill(Leaf& leaf) {
    for (const bool has_cells : {false, true}) {
      const std::vector<Candidate> waiting = std::exchange(leaf.waiting[has_cells ? 1 : 0], {});
      if (waiting.empty()) continue;
      std::vector<Run> runs;
      runs.reserve(waiting.size());
      for (const Candidate& value : waiting) runs.push_back(value.run);
      const std::size_t first = leaf.taken.size();
      values_.strings_are_cells = has_cells;
      log_.start_batch();
      builder_.fill(*leaf.target, CellSelection(runs), leaf.taken);
      std::vector<bool> is_misfit(waiting.size());
      for (const Misfit& misfit : log_.misfits) is_misfit[misfit.slot] = true;
      for (std::size_t i = 0; i < waiting.size(); ++i) {
        leaf.is_claimed[waiting[i].row] = !is_misfit[i] && leaf.taken.validity[first + i];
        if (leaf.is_claimed[waiting[i].row]) leaf.places.emplace_back(waiting[i].row, first + i);
        is_misfit[i] ? leave(waiting[i]) : count_as_placed(waiting[i]);
        if (!is_misfit[i] && waiting[i].was_rescued && leaf.target->parent == &root_)
          taken_back[leaf.target->field].push_back(waiting[i].row);
      }
    }
  }

  LooseValue loose(const Candidate& value) const {
    return {value.row, value.path, value.as_written != nullptr ? *value.as_written : json_text_of(values_, value.run),
            value.was_rescued};
  }

  void leave(const Candidate& value) { left.push_back(loose(value)); }

  void count_as_placed(const Candidate& value) {
    if (!value.was_rescued) return;
    ++counts.taken_back;
    rescued[value.row].has_changed = true;
  }

  /// Returns the rows in which the column got a value.
  std::vector<std::size_t> write(const FieldTarget& target, Array& column) {
    if (const auto leaf = leaves_.find(&target); leaf != leaves_.end()) return write_leaf(leaf->second, column);
    if (column.id != TypeId::structure) return {};
    std::vector<std::size_t> rows = std::move(made_[&target]);
    for (std::size_t i = 0; i < target.parts.size(); ++i) {
      const std::vector<std::size_t> filled = write(target.parts[i], column.children[i]);
      rows.insert(rows.end(), filled.begin(), filled.end());
    }
    for (const std::size_t row : rows) column.validity.set(row);
    return rows;
  }

  static std::vector<std::size_t> write_leaf(Leaf& leaf, Array& column) {
    std::sort(leaf.places.begin(), leaf.places.end());
    std::vector<std::size_t> rows;
    Array all = column.without_rows();
    for (const auto& [row, position] : leaf.places) {
      all.append_rows(column, all.size(), row - all.size());
      all.append_rows(leaf.taken, position, 1);
      rows.push_back(row);
    }
    all.append_rows(column, all.size(), column.size() - all.size());
    column = std::move(all);
    return rows;
  }

  const RetypeContext& context_;
  Array& rows_;
  FieldTarget root_;
  BatchValues values_;
  MisfitLog log_;
  ColumnBuilder builder_;
  std::map<const Field*, Place> places_;
  std::map<const FieldTarget*, Leaf> leaves_;
  /// The paths are in the order in which they were first met, so that the order of `left` does not depend on addresses.
  std::vector<Leaf*> order_;
  std::map<const FieldTarget*, std::vector<std::size_t>> made_;  ///< The rows in which a struct is no longer null.
  std::vector<LooseValue> later_;
};

}}}  // namespace widen
