// Takes the columns of rows to their new types. A value that must be read again leaves its column as JSON.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/columns/cast.hpp"
#include "widen/detail/convert/placement.hpp"
#include "widen/detail/convert/printed_type.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The position of the field that an old one goes to, in the struct with the dotted name `parent` and these fields.
inline std::optional<std::size_t> successor_of(const Field& old, const TextMap<std::size_t>& fields,
                                               const std::optional<std::string>& parent, const Options& options) {
  auto found = fields.find(fold_case(old.name));
  const std::optional<std::string> name = found == fields.end() ? renamed(old.name, parent, options) : std::nullopt;
  if (name) found = fields.find(fold_case(*name));
  return found == fields.end() ? std::nullopt : std::optional(found->second);
}

/// Nothing may be dropped here, whatever a reader would do under these options.
inline Options for_retype(Options options) {
  options.rescued_data_column = retype_rescue_column(options);
  options.headroom = false;
  options.drop_field_if_all_null = options.include_metadata = false;
  options.rounds_to_declared_type = false;
  options.encoding.clear();
  return options;
}

/// Tells whether a field was given a type, with options that say how to read its values.
inline bool has_own_spelling(const Field& field, const std::string& name, const Options& options) {
  const Recipe* const own = field.declared ? options_of_column(options, name) : nullptr;
  return own != nullptr && std::any_of(own->begin(), own->end(),
                                       [](const Setting& setting) { return plain_option(setting.name) != "rename"; });
}

/// Tells whether the values of a field stay as they are.
inline bool stays(const Type& old, const Field& field, const std::string& name, const Options& options) {
  if (old.scalar != field.type.scalar || old.fields.size() != field.type.fields.size()) return false;
  if (!old.is_nested()) return is_temporal(old.scalar) || old == binary || !has_own_spelling(field, name, options);
  return std::equal(
      old.fields.begin(), old.fields.end(), field.type.fields.begin(), [&](const Field& before, const Field& after) {
        return before.name == after.name && stays(before.type, after, dotted(name, after.name, options), options);
      });
}

class Recast {
 public:
  Recast(const Options& options, RetypeCounts& counts) : options_(options), counts_(counts), caster_({}, options) {}

  std::vector<LooseValue> unread;       ///< These are still to be read under the new type.
  std::vector<LooseValue> misfits;      ///< Known not to fit.
  std::map<Path, RetypedField> reread;  ///< Of these only the values are counted.
  /// This is asked about a top-level column with a `printed_type`.
  std::function<TextOrigin(const Field&)> origin_of;

  /// The values that widen would have printed as these texts, from that type. The other rows are null.
  static Result<Array> unprinted(const Array& texts, const Type& former) {
    Field field{"v", former};
    declare(field);
    WIDEN_ASSIGN(const Array values, read_texts(texts, field, std::nullopt, for_retype(Options::automatic())));
    const JsonPrinter printer(former, values);
    return only_rows(values, [&](std::size_t row) { return printer.text(row) == texts.text(row); });
  }

  /// `name` is the dotted name of the struct, and none for the row.
  Result<Array> run(const std::vector<Field>& from, Array in, const std::vector<Field>& to,
                    const std::optional<std::string>& name) {
    Array out(TypeId::structure, to);
    out.validity.append(in.validity, 0, in.size());
    std::vector<bool> is_filled(to.size());
    const TextMap<std::size_t> index = index_fields(to);
    // A field's own values come before those of a field that is renamed to it.
    for (const bool is_renamed : {false, true}) {
      for (std::size_t i = 0; i < from.size(); ++i) {
        if (index.contains(fold_case(from[i].name)) == is_renamed) continue;
        const PathStep step(path_, from[i].name);
        const std::optional<std::size_t> successor = successor_of(from[i], index, name, options_);
        const std::size_t position = successor.value_or(0);
        if (!successor || is_filled[position]) {
          take_out(from[i], in.children[i], successor ? &to[position] : nullptr);
          continue;
        }
        WIDEN_ASSIGN(Array column, recast_field(from[i], std::move(in.children[i]), to[position], name));
        out.children[position] = std::move(column);
        is_filled[position] = true;
      }
    }
    for (Array& child : out.children) child.append_nulls(out.size() - child.size());
    return out;
  }

 private:
  /// Gives the same column, but null in the rows that are not kept.
  template <class IsKept>
  static Array only_rows(const Array& in, IsKept is_kept) {
    Array out = in.without_rows();
    for (std::size_t row = 0; row < in.size(); ++row)
      in.validity[row] && is_kept(row) ? out.append_rows(in, row, 1) : out.append_nulls(1);
    return out;
  }

  /// Texts as the values of a field in the struct with the dotted name `parent`; null where they do not fit.
  static Result<Array> read_texts(const Array& texts, const Field& field, const std::optional<std::string>& parent,
                                  const Options& options) {
    const Field row{"", Type::structure({field})};
    Array rows(TypeId::structure, row.type.fields);
    rows.validity.append_ones(texts.size());
    rows.children[0].append_nulls(texts.size());
    std::vector<LooseValue> values;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (texts.validity[i])
        values.push_back({i, {field.name}, json_string(texts.text(i)), false, row.type.fields.data()});
    }
    const RetypeContext unlimited;
    Placement placement(row, parent, rows, options, unlimited);
    WIDEN_TRY(placement.offer(std::move(values)));
    placement.finish();
    return std::move(rows.children[0]);
  }

  Result<Array> recast_field(Field from, Array in, const Field& to, const std::optional<std::string>& parent) {
    const std::string name = dotted(parent, to.name, options_);
    if (stays(from.type, to, name, options_)) return in;
    if (from.type.id() != TypeId::structure || to.type.id() != TypeId::structure) count_values(from, in);
    std::optional<Type> former = printed_type(from);
    if (former && !parent) {
      origin_ = origin_of ? origin_of(from) : TextOrigin::printed;
      spread_printed_type(from, *former);
    }
    if (!former || from.type != string || to.type == string || to.type == binary || origin_ == TextOrigin::input)
      return recast(from, std::move(in), to, name);
    return recast_printed({from.name, *std::move(former)}, in, to, parent);
  }

  void count_values(const Field& from, const Array& in) {
    std::uint64_t& values = reread[path_].values;
    for (std::size_t row = 0; row < in.size(); ++row)
      values += in.validity[row] && (from.type != string || !trim(in.text(row)).empty()) ? 1U : 0U;
  }

  /// Tells whether values of one type mean the same in the other, as far as they fit. The number 20250309 can be a date
  /// too, but only as a text that a pattern reads.
  static bool are_of_one_kind(const Type& from, const Type& to) {
    if (to.id() == TypeId::array && from.id() != TypeId::array) return are_of_one_kind(from, to.fields[0].type);
    return from.id() == to.id() || (is_number(from.scalar) && is_number(to.scalar)) ||
           (is_temporal(from.scalar) && is_temporal(to.scalar));
  }

  /// The texts that widen has printed go on as the values that they were. Only the others are read by the options.
  Result<Array> recast_printed(const Field& former, const Array& texts, const Field& to,
                               const std::optional<std::string>& parent) {
    WIDEN_ASSIGN(Array values, unprinted(texts, former.type));
    take_out({former.name, string}, only_rows(texts, [&](std::size_t row) { return !values.validity[row]; }), &to);
    if (origin_ == TextOrigin::unknown) WIDEN_TRY(check_one_reading(texts, values, to, parent));
    if (are_of_one_kind(former.type, to.type))
      return recast(former, std::move(values), to, dotted(parent, to.name, options_));
    // One that does not fit is rescued as a value too, so that it is not misread when it is taken back.
    const JsonPrinter printer(former.type, values);
    for (std::size_t row = 0; row < texts.size(); ++row) {
      if (values.validity[row])
        unread.push_back({row, path_, printer.json(row), false, &to, json_string(texts.text(row))});
    }
    return Array(to.type);
  }

  Status check_one_reading(const Array& texts, const Array& printed, const Field& to,
                           const std::optional<std::string>& parent) const {
    const Array doubtful = only_rows(texts, [&](std::size_t row) { return printed.validity[row]; });
    WIDEN_ASSIGN(const Array as_input, read_texts(doubtful, to, parent, options_));
    WIDEN_ASSIGN(const Array as_printed, read_texts(doubtful, to, parent, for_retype(Options::automatic())));
    const JsonPrinter input_printer(to.type, as_input);
    const JsonPrinter own_printer(to.type, as_printed);
    for (std::size_t row = 0; row < texts.size(); ++row) {
      if (!as_input.validity[row] || (as_printed.validity[row] && input_printer.json(row) == own_printer.json(row)))
        continue;
      return input_error(errors::ambiguous_text,
                         printable(path_text(path_)) + " has " + cited(texts.text(row)) + ", which is " +
                             printable(input_printer.text(row)) +
                             " as the feed spells it, and another value if an earlier retype has printed it",
                         "Say which it is, with -o unknownTexts=printed or -o unknownTexts=input");
    }
    return {};
  }

  Result<Array> recast(const Field& from, Array in, const Field& to, const std::string& name) {
    const TypeId id = to.type.id();
    if (stays(from.type, to, name, options_)) return in;
    if (id == TypeId::structure && from.type.id() == id)
      return run(from.type.fields, std::move(in), to.type.fields, name);
    if (to.type.is_nested() && from.type.id() == id) return recast_lists(from, in, in.copy(), to, name);
    if (id == TypeId::array && from.type != string) return recast_lists(from, in, arrays_of_one(in), to, name);
    // Text is parsed, and so is a value whose column has options such as `epochSeconds` or `nullValue`.
    const bool is_parsed =
        from.type == string || (!is_temporal(from.type.scalar) && has_own_spelling(to, name, options_));
    if (!has_binary(from) && to.type != binary && (to.type.is_nested() || is_parsed)) {
      take_out(from, in, &to);
      return Array(to.type);
    }
    CastColumn cast = caster_.cast(from.type, std::move(in), to, path_);
    for (const ColumnMisfits& found : cast.misfits) {
      for (const auto& [row, json] : found.values) misfits.push_back({row, found.path, json});
    }
    return std::move(cast.column);
  }

  /// The items are retyped as rows of their own. A list with a misfit anywhere is given up, as `original` has it.
  Result<Array> recast_lists(const Field& from, const Array& original, Array lists, const Field& to,
                             const std::string& name) {
    Array items(TypeId::structure, {});
    items.validity.append_ones(lists.children[0].size());
    items.children = std::move(lists.children);
    const Type type = from.type.id() == to.type.id() ? from.type : Type::array(from.type);
    const Field item{"", Type::structure(to.type.fields)};
    Recast inner(options_, counts_);
    inner.origin_ = origin_;
    WIDEN_ASSIGN(Array parts, inner.run(type.fields, std::move(items), item.type.fields, name));

    const RetypeContext unlimited;
    Placement placement(item, name, parts, options_, unlimited);
    WIDEN_TRY(placement.offer(std::move(inner.unread)));
    placement.finish();
    counts_.merge(placement.counts);

    std::vector<bool> is_misfit(parts.size());
    for (const LooseValue& value : inner.misfits) is_misfit[value.row] = true;
    for (const LooseValue& value : placement.left) is_misfit[value.row] = true;
    const bool is_map = to.type.id() == TypeId::map;
    const JsonPrinter printer(from.type, original);
    Array out(to.type);
    for (std::size_t row = 0; row < lists.size(); ++row) {
      const std::size_t first = lists.offset(row);
      const std::size_t end = lists.offset(row + 1);
      bool fits = !is_map || !has_equal_keys(parts.children[0], first, end);
      for (std::size_t i = first; i < end; ++i)
        fits = fits && !is_misfit[i] && (!is_map || parts.children[0].validity[i]);
      if (!lists.validity[row] || !fits) {
        if (lists.validity[row]) misfits.push_back({row, path_, printer.json(row)});
        out.append_nulls(1);
        continue;
      }
      for (std::size_t i = 0; i < out.children.size(); ++i)
        out.children[i].append_rows(parts.children[i], first, end - first);
      out.end_list();
    }
    return out;
  }

  /// `to` is null if the values have no field to go to.
  void take_out(const Field& from, const Array& in, const Field* to) {
    std::vector<LooseValue>& list = to == nullptr || has_binary(from) ? misfits : unread;
    const JsonPrinter printer(from.type, in);
    for (std::size_t row = 0; row < in.size(); ++row) {
      if (in.validity[row]) list.push_back({row, path_, printer.json(row), false, to});
    }
  }

  const Options& options_;
  RetypeCounts& counts_;
  Caster caster_;
  Path path_;
  TextOrigin origin_ = TextOrigin::printed;  ///< This is the origin of the top-level column that is being walked.
};

}}}  // namespace widen
