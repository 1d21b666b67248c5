// Which field of a struct an input name belongs to. Evolution and conversion must agree on that.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/cells.hpp"
#include "widen/detail/base/option_rules.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Field metadata: the input name of a field that had to take another.
inline constexpr const char* source_key = "widen.source";

/// Gives JSON text that is equal for input names that are one column, as JSON text. An attribute and an element are
/// two.
inline std::string source_of(std::string_view name, Role role) {
  return json_string((role == Role::attribute ? "attribute:"
                      : role == Role::text    ? "text:"
                                              : "name:") +
                     fold_case(name));
}

/// Gives what a field has under `source_key`, or the empty text.
inline std::string_view source_in(const Field& field) {
  const auto found = field.metadata.find(source_key);
  return found == field.metadata.end() ? std::string_view() : found->second;
}

inline bool is_corrupt_record_column(const Field& field, const Options& options) {
  return field.name == options.corrupt_record_column && !field.metadata.contains(source_key);
}

inline void reserve_own_names(UniqueNames& names, const Options& options) {
  for (const char* name : {default_rescue_column, file_path_key}) names.reserve(name);
  names.reserve(options.corrupt_record_column);
  if (options.rescued_data_column) names.reserve(*options.rescued_data_column);
  if (options.include_metadata) names.reserve(metadata_column);
}

/// Gives each top-level field that has one of widen's own names another: `_file_path_2`.
inline void avoid_own_names(std::vector<Field>& fields, const Options& options) {
  UniqueNames own;
  reserve_own_names(own, options);
  if (std::none_of(fields.begin(), fields.end(), [&](const Field& field) { return own.is_taken(field.name); })) return;
  UniqueNames all = own;
  for (const Field& field : fields) all.reserve(field.name);
  for (Field& field : fields) {
    if (own.is_taken(field.name)) field.name = all.take(field.name);
  }
}

/// Field metadata: the `currencySymbol` of a column of numbers.
inline constexpr const char* currency_key = "widen.currency";

/// Tells whether a field that has had only null, `[]` or `{}` stays out of the schema.
inline bool hollow_field_waits(const Options& options, bool is_top_level_null) {
  return options.drop_field_if_all_null || (has_headroom(options) && !is_top_level_null);
}

/// The column that `rename` sends an input name to, in the struct with the dotted name `parent`.
inline std::optional<std::string> renamed(std::string_view name, const std::optional<std::string>& parent,
                                          const Options& options) {
  if (options.column_options.empty()) return std::nullopt;
  std::vector<std::string> names = values_of(options_of_column(options, dotted(parent, name)), "rename");
  return names.empty() ? std::nullopt : std::optional(std::move(names[0]));
}

/// The name that a new field gets for an input name, unless it is taken.
inline std::string column_name(std::string_view name, const std::optional<std::string>& parent,
                               const Options& options) {
  return renamed(name, parent, options).value_or(cleans_names(options) ? clean_name(name) : std::string(name));
}

class FieldIndex {
 public:
  static constexpr std::size_t none = SIZE_MAX;

  struct Match {
    std::size_t field = none;
    bool other_case = false;    ///< The name has a field, but its spelling keeps it out.
    bool is_respelled = false;  ///< The two differ in spaces or punctuation, which `cleanNames` allows.
  };

  FieldIndex() = default;
  /// `parent` is the dotted name of the struct, and none for the row. The options must outlive it.
  FieldIndex(const std::vector<Field>& fields, std::optional<std::string> parent, const Options& options)
      : options_(&options), parent_(std::move(parent)), matches_case_(matches_case(options)) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const auto source = fields[i].metadata.find(source_key);
      if (source != fields[i].metadata.end()) {
        renamed_.emplace(source->second, i);
      } else if (parent_ || !is_corrupt_record_column(fields[i], options)) {
        exact_.emplace(fields[i].name, i);
        folded_.emplace(fold_case(fields[i].name), i);
        if (cleans_names(options)) respelled_.emplace(name_key(fields[i].name), i);
      }
    }
  }

  Match find(std::string_view name, Role role) const {
    if (!renamed_.empty()) {
      if (const auto found = renamed_.find(source_of(name, role)); found != renamed_.end()) return {found->second};
    }
    const std::optional<std::string> target = options_ == nullptr ? std::nullopt : renamed(name, parent_, *options_);
    if (target) name = *target;
    if (const auto found = exact_.find(name); found != exact_.end()) return {found->second};
    const auto found = folded_.find(fold_case(name));
    if (found == folded_.end()) return target ? Match{} : find_respelled(name);
    return matches_case_ && role != Role::partition ? Match{none, true} : Match{found->second};
  }

 private:
  Match find_respelled(std::string_view name) const {
    if (respelled_.empty()) return {};
    const std::string cleaned = clean_name(name);
    if (const auto found = exact_.find(cleaned); found != exact_.end()) return {found->second, false, true};
    if (const auto found = folded_.find(fold_case(cleaned)); found != folded_.end())
      return {found->second, false, true};
    const auto found = respelled_.find(name_key(name));
    return found == respelled_.end() || is_only_punctuation(found->first) ? Match{} : Match{found->second, false, true};
  }

  const Options* options_ = nullptr;
  std::optional<std::string> parent_;
  TextMap<std::size_t> respelled_;
  TextMap<std::size_t> exact_;
  TextMap<std::size_t> folded_;
  TextMap<std::size_t> renamed_;
  bool matches_case_ = false;
};

}}}  // namespace widen
