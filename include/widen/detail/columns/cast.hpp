// Does a typed column go into another type? This is the one answer, for files that bring their own types, for tables
// and for SQL. It judges each value with the functions of scalar_store.hpp, as the builders of text do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/columns/exact_cast.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/columns/scalar_store.hpp"
#include "widen/detail/types/fields.hpp"
#include "widen/detail/values/spark_text.hpp"
#include "widen/summary.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct CastPolicy {
  /// Without this the rule is that of reading: a value fits if it would as a token of a JSON file. With it the rule is
  /// that of INSERT, where a STRING is read as a CSV cell, `3.0` is an integer, dates and times convert in UTC, and
  /// nothing is rounded.
  bool assigns = false;
  /// A field that the type lacks is left out, and is no misfit.
  bool drops_unknown_fields = false;
  /// A name in another letter case is a misfit.
  bool matches_case = false;
  /// It is false where misfits are not kept. Giving up a whole array for an unknown field in it would then only lose
  /// more.
  bool gives_up_lists = true;
  /// A TIMESTAMP and a TIMESTAMP_NTZ are one count of microseconds. A table's files may have either for the other,
  /// since Parquet's INT96 has no word for the difference.
  bool ignores_zones = false;
};

/// The values of one path that did not fit, for one reason.
struct ColumnMisfits {
  Path path;  ///< The path has the input's names.
  RescueReason reason = RescueReason::type_mismatch;
  Type type;                                                  ///< The input's.
  std::vector<std::pair<std::size_t, std::string>> values{};  ///< These are the values as JSON, by their row.
};

struct CastColumn {
  Array column;  ///< It is null where a value did not fit. An array or a map with a misfit anywhere is null as a whole.
  std::vector<ColumnMisfits> misfits;  ///< They are in the order of the input's fields.
};

class Caster {
 public:
  /// The options say how text spells numbers and times, and in which zone a time is placed.
  explicit Caster(CastPolicy policy, Options options = {})
      : policy_(policy), options_(std::move(options)), classifier_(options_) {}
  Caster(const Caster&) = delete;
  Caster& operator=(const Caster&) = delete;

  Status status() const { return classifier_.status(); }

  /// Fields match by name. Of two that go to one field the later wins, and the earlier is a misfit where it differs.
  CastColumn cast(const Type& from, Array column, const Field& to, Path path = {}) {
    path_ = std::move(path);
    cause_.reset();
    Array out = cast_column(from, column, to, true);
    return {std::move(out), std::exchange(misfits_, {})};
  }

  /// Casts for a table, which has nowhere to put a misfit. A number that a number cannot hold has the class `overflow`.
  Result<Array> cast_or_fail(const Type& from, Array column, const Field& to, Path path = {},
                             const char* overflow = errors::cast_overflow_in_table_insert) {
    CastColumn result = cast(from, std::move(column), to, std::move(path));
    if (result.misfits.empty()) return std::move(result.column);
    const std::string name = path_text(cause_->path);
    if (!cause_->to)
      return input_error(errors::unresolved_column_with_suggestion, "The table has no place for " + name,
                         "Add the column, or leave it out");
    return input_error(
        is_number(cause_->from) && is_number(cause_->to->scalar) ? overflow : errors::cast_invalid_input,
        "The column " + name + " is " + to_ddl(*cause_->to) + ", and cannot hold " + cited(cause_->text) + " unchanged",
        "Mend the value, cast it yourself, or widen the column");
  }

 private:
  /// The first misfit at its own depth, before any list around it is given up.
  struct Cause {
    Path path;
    Scalar from;
    std::optional<Type> to;
    std::string text;
  };

  /// `to` is null for values that have no field to go to.
  template <class IsMisfit>
  void set_aside(const Type& from, const Array& in, const Type* to, RescueReason reason, IsMisfit is_misfit) {
    ColumnMisfits found{path_, reason, from};
    const JsonPrinter printer(from, in);
    for (std::size_t row = 0; row < in.size(); ++row) {
      if (!in.validity[row] || !is_misfit(row)) continue;
      if (!cause_) cause_ = {path_, from.scalar, to == nullptr ? std::nullopt : std::optional(*to), printer.text(row)};
      found.values.emplace_back(row, printer.json(row));
    }
    if (!found.values.empty()) misfits_.push_back(std::move(found));
  }

  /// `in` is left as it is unless it `may_move`: a list that is given up is printed from its own items.
  Array cast_column(const Type& from, Array& in, const Field& to, bool may_move, bool is_key = false) {
    if (are_alike(from, to.type)) return may_move ? std::move(in) : in.copy();
    if (from.id() == TypeId::structure && to.type.id() == from.id())
      return cast_struct(from.fields, in, to.type.fields, may_move);
    if (from.is_nested() && to.type.id() == from.id()) return cast_list(from, in, to.type);
    if (takes_single_value(to) && (policy_.gives_up_lists || !from.is_nested()))
      return cast_to_arrays_of_one(from, in, to);
    Array out = cast_values(from, in, to, is_key);
    set_aside(from, in, &to.type, RescueReason::type_mismatch, [&](std::size_t row) { return !out.validity[row]; });
    return out;
  }

  Array cast_to_arrays_of_one(const Type& from, const Array& in, const Field& to) {
    Array lists = arrays_of_one(in);
    std::vector<ColumnMisfits> outside = std::exchange(misfits_, {});
    Array out = cast_list(Type::array(from), lists, to.type);
    // A value that does not fit is set aside as it came, without brackets.
    misfits_ = std::move(outside);
    set_aside(from, in, &to.type, RescueReason::type_mismatch, [&](std::size_t row) { return !out.validity[row]; });
    return out;
  }

  Array cast_struct(const std::vector<Field>& from, Array& in, const std::vector<Field>& to, bool may_move) {
    constexpr std::size_t none = SIZE_MAX;
    const TextMap<std::size_t> index = index_fields(to);
    std::vector<std::size_t> targets(from.size(), none);
    std::vector<std::size_t> sources(to.size(), none);
    for (std::size_t i = 0; i < from.size(); ++i) {
      const auto found = index.find(fold_case(from[i].name));
      if (found == index.end() || (policy_.matches_case && to[found->second].name != from[i].name)) continue;
      targets[i] = found->second;
      sources[found->second] = i;
    }
    Array out(TypeId::structure, to);
    out.validity.append(in.validity, 0, in.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
      const PathStep step(path_, from[i].name);
      if (const std::size_t target = targets[i]; target != none && sources[target] == i) {
        out.children[target] = cast_column(from[i].type, in.children[i], to[target], may_move);
      } else if (target != none) {
        const std::size_t later = sources[target];
        set_aside_unless_equal(from[i].type, in.children[i], from[later].type, in.children[later]);
      } else if (!policy_.drops_unknown_fields) {
        const RescueReason reason =
            index.contains(fold_case(from[i].name)) ? RescueReason::other_case : RescueReason::unknown_column;
        set_aside(from[i].type, in.children[i], nullptr, reason, [](std::size_t) { return true; });
      }
    }
    for (Array& child : out.children) child.append_nulls(out.size() - child.size());
    return out;
  }

  /// The INT 1 is equal to the DECIMAL 1.00.
  void set_aside_unless_equal(const Type& type, const Array& in, const Type& later_type, const Array& later) {
    const Array alike = later_type.is_nested() ? Array() : cast_values(type, in, {"", later_type}, false);
    const JsonPrinter own = later_type.is_nested() ? JsonPrinter(type, in) : JsonPrinter(later_type, alike);
    const JsonPrinter other(later_type, later);
    set_aside(type, in, nullptr, RescueReason::duplicate,
              [&](std::size_t row) { return !later.validity[row] || own.json(row) != other.json(row); });
  }

  Array cast_list(const Type& from, Array& in, const Type& to) {
    std::vector<ColumnMisfits> outside = std::exchange(misfits_, {});
    std::vector<Array> parts;
    for (std::size_t i = 0; i < to.fields.size(); ++i) {
      const PathStep step(path_, from.fields[i].name);
      parts.push_back(cast_column(from.fields[i].type, in.children[i], to.fields[i], false, i + 1 < to.fields.size()));
    }
    std::vector<ColumnMisfits> inside = std::exchange(misfits_, std::move(outside));

    // Why each list is given up, if it is. From here on a misfit has the row of its list.
    std::vector<std::optional<RescueReason>> reasons(in.size());
    for (ColumnMisfits& found : inside) {
      for (auto& [row, json] : found.values) {
        const auto item = static_cast<std::int32_t>(row);
        row = static_cast<std::size_t>(std::upper_bound(in.offsets.begin(), in.offsets.end(), item) -
                                       in.offsets.begin() - 1);
        if (policy_.gives_up_lists || found.reason == RescueReason::type_mismatch)
          reasons[row] = std::min(reasons[row].value_or(found.reason), found.reason);
      }
    }
    const bool keys_may_clash = to.id() == TypeId::map && !are_alike(from.fields[0].type, to.fields[0].type);
    Array out(to);
    for (std::size_t row = 0; row < in.size(); ++row) {
      if (keys_may_clash && has_equal_keys(parts[0], in.offset(row), in.offset(row + 1)))
        reasons[row] = RescueReason::type_mismatch;
      if (!in.validity[row] || reasons[row]) {
        out.append_nulls(1);
        continue;
      }
      for (std::size_t i = 0; i < parts.size(); ++i)
        out.children[i].append_rows(parts[i], in.offset(row), in.offset(row + 1) - in.offset(row));
      out.end_list();
    }
    for (const RescueReason reason :
         {RescueReason::type_mismatch, RescueReason::unknown_column, RescueReason::other_case, RescueReason::duplicate})
      set_aside(from, in, &to, reason, [&](std::size_t row) { return reasons[row] == reason; });
    for (ColumnMisfits& found : inside) {
      std::erase_if(found.values, [&](const auto& value) { return reasons[value.first].has_value(); });
      if (!found.values.empty()) misfits_.push_back(std::move(found));
    }
    return out;
  }

  /// A misfit becomes null.
  Array cast_values(const Type& from, const Array& in, const Field& to, bool is_key) {
    const Scalar type = to.type.scalar;
    const JsonPrinter printer(from, in);
    const bool widens = !from.is_nested() && widens_to(from.scalar, type);
    if (std::optional<Array> whole = widens ? cast_exactly(from.scalar, in, type) : std::nullopt)
      return *std::move(whole);
    // Any value has a text, but an assignment takes only a scalar's, and only as a STRING.
    const bool takes_text = (type == string || type == binary) &&
                            (!policy_.assigns || from == string || (type == string && !from.is_nested()));
    // A declared type reads more forms. It would also round, which an assignment never does.
    const bool declared = policy_.assigns ? !is_floating(type) : to.declared;
    Array out(to.type);
    for (std::size_t row = 0; row < in.size(); ++row) {
      if (!in.validity[row]) {
        out.append_nulls(1);
      } else if (takes_text) {
        const std::string text = from == binary    ? std::string(in.text(row))
                                 : policy_.assigns ? assigned_text(in, row, printer)
                                                   : printer.text(row);
        const bool is_text = from != binary || type == binary || valid_utf8_prefix(text) == text.size();
        out.append_text(is_text ? text : "", is_text);
      } else {
        append_stored(out, [&](char* slot) {
          if (widens) return store_widened(from.scalar, in, row, type, slot);
          if (from == string) return store_text(in.text(row), policy_.assigns || is_key, type, declared, slot);
          if (is_number(from.scalar) && is_number(type))
            return store_as_number(from.scalar, in, row, printer, type, declared, slot);
          return is_temporal(from.scalar) && is_temporal(type) &&
                 store_as_time(from.scalar, in.units(row), type, declared, slot);
        });
      }
    }
    return out;
  }

  static bool store_widened(Scalar from, const Array& in, std::size_t row, Scalar to, char* slot) {
    if (from == to) {
      const char truth = to == boolean && in.truths[row] ? 1 : 0;
      std::memcpy(slot, to == boolean ? &truth : in.bytes_at(row).data(), to == boolean ? 1 : value_width(to.id));
    } else if (from == date) {
      return store_micros(in.units(row) * micros_per_day, slot);
    } else if (to == float64) {
      store(slot, from == float32 ? double{in.at<float>(row)} : static_cast<double>(in.units(row)));
    } else {
      store(slot, in.units(row) * static_cast<Int128>(power_of_ten(to.scale - from.scale)));  // The lowest bytes count.
    }
    return true;
  }

  static bool store_micros(Int128 micros, char* slot) {
    store(slot, static_cast<std::int64_t>(micros));
    return micros >= INT64_MIN && micros <= INT64_MAX;
  }

  /// A JSON string is no number unless its column is declared. A CSV cell and the key of a map may be one.
  bool store_text(std::string_view text, bool is_cell, Scalar to, bool declared, char* slot) {
    const Token token = is_cell ? Token{trim(text)} : Token{text, Syntax::json, true};
    return !token.text.empty() && store_scalar(token, to, declared, classifier_, slot);
  }

  bool store_as_number(Scalar from, const Array& in, std::size_t row, const JsonPrinter& printer, Scalar to,
                       bool declared, char* slot) {
    if (is_exact_number(from))
      return store_number(number_of(in.units(row), from.scale, declared), to, declared && classifier_.may_round(),
                          slot);
    // A FLOAT or a DOUBLE stands for the shortest number that rounds to it, and printing is how that is found.
    return store_scalar({printer.text(row), Syntax::json}, to, declared, classifier_, slot);
  }

  bool store_as_time(Scalar from, Int128 units, Scalar to, bool declared, char* slot) const {
    const Int128 micros = from == date ? units * micros_per_day : units;
    const Int128 of_day = (micros % micros_per_day + micros_per_day) % micros_per_day;
    const auto days = static_cast<std::int32_t>((micros - of_day) / micros_per_day);
    if ((policy_.assigns || (policy_.ignores_zones && from != date)) && to != date) return store_micros(micros, slot);
    const Kind kind = from == date || (policy_.assigns && of_day == 0) ? Kind::date
                      : from == timestamp                              ? Kind::zoned_time
                                                                       : Kind::local_time;
    const DateTime value{kind, days, static_cast<std::int32_t>(of_day / micros_per_second),
                         static_cast<std::int32_t>(of_day % micros_per_second)};
    return (policy_.assigns || value.is_in_range()) &&
           store_date_time(kind == Kind::local_time ? classifier_.placed(value) : value, to, declared, classifier_,
                           slot);
  }

  /// Other writers of the table spell a number or a time in this way, so a key in a STRING column matches theirs.
  static std::string assigned_text(const Array& in, std::size_t row, const JsonPrinter& printer) {
    if (in.id == TypeId::float64) return spark_floating_text(in.at<double>(row));
    if (in.id == TypeId::float32) return spark_floating_text(in.at<float>(row));
    const bool is_time = is_among(in.id, TypeId::timestamp, TypeId::timestamp_ntz);
    return is_time ? spark_time_text(in.at<std::int64_t>(row)) : printer.text(row);
  }

  CastPolicy policy_;
  Options options_;
  Classifier classifier_;
  Path path_;
  std::vector<ColumnMisfits> misfits_;
  std::optional<Cause> cause_;
};

}}}  // namespace widen
