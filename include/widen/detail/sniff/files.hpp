// The step of sniffing that judges whole files: whether they have a header, and whether they belong with the others.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/infer/profile_data.hpp"
#include "widen/detail/sniff/odd_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline const FileFacts* first_file_with(const ProfileData& data, Sign sign) {
  const auto found =
      std::find_if(data.files.begin(), data.files.end(), [&](const auto& entry) { return entry.second.has(sign); });
  return found == data.files.end() ? nullptr : &found->second;
}

/// Tells whether the feed's columns are `_c0`, `_c1` and so on, as those of files without a header are.
inline bool has_positional_names(const Schema& known) {
  return !known.fields.empty() && known.fields[0].name == "_c0" &&
         (known.fields.size() == 1 || known.fields[1].name == "_c1");
}

/// Each file has been judged by its own first rows. What one proves holds for those that prove nothing.
inline std::optional<Advice> advise_header(const ProfileData& data, const Schema& known, const Options& options,
                                           bool is_new_feed) {
  if (options.header || !options.column_names.empty()) return std::nullopt;
  const FileFacts* const bare = first_file_with(data, Sign::values_first);
  const bool may_all_be_bare = !data.layout.has(Sign::names_first) && (is_new_feed || has_positional_names(known));
  const Recipe no_header{{"header", "false"}};
  if (may_all_be_bare && bare != nullptr)
    return Advice{{},
                  "the first row holds values such as " + cited(bare->clues.first_value) + ", and no names",
                  {no_header},
                  options.infer_column_types,
                  true};
  if (may_all_be_bare && !is_new_feed && avoids_misreadings(options))
    return Advice{{}, "the feed's files have no header", {no_header}, true, true};
  const FileFacts* const doubtful = bare != nullptr ? bare : first_file_with(data, Sign::year_first);
  if (doubtful == nullptr || (bare != nullptr && avoids_misreadings(options))) return std::nullopt;
  const std::string what = "the first row" + (doubtful->name.empty() ? "" : " of " + doubtful->name) +
                           " is read as names, but " + cited(doubtful->clues.first_value);
  if (bare != nullptr)
    return Advice{{}, what + " looks like a value. Read that file by itself, with header=false", {}, false, true};
  return may_all_be_bare ? std::optional(Advice{{}, what + " may be a value", {no_header}}) : std::nullopt;
}

inline constexpr const char* remedy_for_foreign_files =
    "Take it away or, if it is meant, read it with allowForeignFiles=true";

inline Status check_belongs(const FileFacts& file, const ProfileData& data, const Options& options, bool is_new_feed) {
  const auto refuse = [&](const char* error_class, const std::string& message, const std::string& remedy) {
    return input_error(error_class, message, remedy, file.name);
  };
  if (file.has(Sign::values_first) && avoids_misreadings(options) &&
      (!is_new_feed || data.layout.has(Sign::names_first))) {
    return refuse(errors::file_contradicts_feed,
                  "The file has no header, though the others have: its first row holds values such as " +
                      cited(file.clues.first_value),
                  "Give it the header or, if that row does hold names, set header=true");
  }
  if (!options.sniff) return {};
  if (file.has(Sign::names_first) && options.header.origin() == Origin::recipe)
    return refuse(errors::file_contradicts_feed, "The file has a header, though the feed's files have none",
                  "If its columns are in the feed's order, take the header out");
  if (file.has(Sign::lacks_row_tag))
    return refuse(errors::foreign_file, "The document has records, but no element " + cited(options.row_tag),
                  remedy_for_foreign_files);
  const bool has_content =
      file.spoiled != 0 || (!data.root.children.empty() && (file.rows != 0 || file.has(Sign::commas)));
  if (!is_new_feed && has_content && !file.has(Sign::known_column))
    return refuse(errors::foreign_file, "The file has none of the feed's columns", remedy_for_foreign_files);
  return {};
}

inline const FileFacts* first_file_with_malformed(const ProfileData& data) {
  const auto found = std::find_if(data.files.begin(), data.files.end(),
                                  [](const auto& entry) { return entry.second.first_malformed.line != 0; });
  return found == data.files.end() ? nullptr : &found->second;
}

/// Gives an error whose place is the file's first malformed record.
inline Error malformed_in(const FileFacts& file, const std::string& message, const std::string& remedy) {
  Error error = input_error(errors::malformed_record, message, remedy, file.name);
  error.line = file.first_malformed.line;
  error.column = 1;
  return error;
}

inline std::string account_of_malformed(const ProfileData& data) {
  std::string text =
      std::to_string(data.malformed) + (data.malformed == 1 ? " record is" : " records are") + " malformed";
  if (const FileFacts* const file = first_file_with_malformed(data))
    text += ", the first at " + place_text(file->first_malformed) + ": " + file->first_malformed.value;
  return text;
}

/// Gives the error for the first file that cannot be read with the others, or of which most rows would be in doubt.
inline Status check_each_file(const ProfileData& data, const Options& options, bool is_new_feed) {
  for (const auto& entry : data.files) {
    const FileFacts& file = entry.second;
    if (options.sniff && !options.mode.is_chosen() && file.spoiled > 1 && 2 * file.spoiled > file.rows) {
      return malformed_in(
          file,
          std::to_string(file.spoiled) + " of " + std::to_string(file.rows) +
              " records are malformed. Of the first: " + file.first_malformed.value,
          "Look at format and, in CSV, at sep, quote, escape and skipRows. mode=PERMISSIVE keeps such records as text");
    }
    if (!options.allow_foreign_files) WIDEN_TRY(check_belongs(file, data, options, is_new_feed));
  }
  return {};
}

}}}  // namespace widen
