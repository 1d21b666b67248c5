// Whether the first row of a file holds names or values. Each file is judged by its own first rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/parse/header_names.hpp"
#include "widen/detail/sniff/looks.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds the verdict on a first row.
struct FirstRow {
  enum class Is : std::uint8_t {
    unknown,
    names,
    values,
    perhaps_values,  ///< Its only cells that look like values are names as often, such as `2025` or `true`.
  };

  Is is = Is::unknown;
  std::string example{};  ///< This is a cell that looks like a value.
};

/// Gives what codes, addresses and links of one kind have in common: `AB-123` gives `AA-999`. A word has no form.
inline std::string form_of(std::string_view text) {
  if (text.find("://") != std::string_view::npos) return "link";
  const std::size_t at_sign = text.find('@');
  if (at_sign != 0 && text.find('.', at_sign) != std::string_view::npos && text.find(' ') == std::string_view::npos)
    return "mail";
  if (std::none_of(text.begin(), text.end(), is_digit)) return {};
  std::string form(text);
  for (char& c : form) c = is_digit(c) ? '9' : !is_letter(c) ? c : c == lower(c) ? 'a' : 'A';
  return form;
}

class FirstRowJudge {
 public:
  /// `looks` are those of the columns in `rows`, which stand below the first row.
  FirstRowJudge(const RowTexts& first, std::span<const RowTexts> rows, const std::vector<Look>& looks) : rows_(rows) {
    for (std::size_t column = 0; column < first.size(); ++column) {
      const Look own = look_of(first[column]);
      const Look below = column < looks.size() ? looks[column] : Look::empty;
      if (own == Look::empty || own == Look::marker) continue;
      if (is_value(below) && own != below) {
        ++names_;
        has_label_ = has_label_ || column == 0;
      } else if (is_value(below) || (rows.empty() && is_value(own))) {
        add_value(first[column], own, column);
      } else {
        add_text(first[column], column);
      }
    }
    // pandas leaves the name of its index blank, and numbers the columns that have no names.
    is_numbered_ = first.size() > 1 && first[0].empty();
    for (std::size_t column = 1; column < first.size() && is_numbered_; ++column)
      is_numbered_ = first[column] == std::to_string(column - 1);
  }

  FirstRow verdict() const {
    using Is = FirstRow::Is;
    const std::size_t values = are_years() ? values_ - sure_years_ : values_;
    if (is_numbered_) return {Is::names};
    // A word such as `pending` may stand for a number, but not in most columns, and not as the label of the row.
    if (names_ != 0)
      return has_label_ || values < 2 || values <= names_ ? FirstRow{Is::names} : FirstRow{Is::values, example_};
    if (values != 0) return {Is::values, example_};
    if (are_years() || of_another_kind_ != 0) return {Is::names};
    if (echoes_ != 0) return {Is::values, example_};
    return {example_.empty() ? Is::unknown : Is::perhaps_values, example_};
  }

 private:
  template <class Test>
  std::size_t count_below(std::size_t column, Test test) const {
    return static_cast<std::size_t>(std::count_if(rows_.begin(), rows_.end(), [&](const RowTexts& row) {
      return column < row.size() && !row[column].empty() && test(row[column]);
    }));
  }

  void add_value(std::string_view text, Look own, std::size_t column) {
    const auto whole_digits = [](std::string_view number) {
      return static_cast<std::size_t>(std::find_if_not(number.begin(), number.end(), is_digit) - number.begin());
    };
    const auto is_whole = [&](std::string_view number) { return whole_digits(number) == number.size(); };
    const bool has_its_size = is_whole(text) && count_below(column, [&](std::string_view other) {
                                                  return whole_digits(other) == text.size();
                                                }) != 0;
    const bool is_year = is_whole(text) && is_in_range_of_years(text);
    if (is_year) years_.push_back(std::stoi(std::string(text)));
    if (is_whole(text) && !is_year && rows_.size() > 1 && !has_its_size && count_below(column, is_whole) == 0) {
      ++of_another_kind_;  // `400` above `0.12` and `0.22` is a wavelength, a depth or a size.
      return;
    }
    if (example_.empty()) example_ = text;
    const bool is_sure = own != Look::truth && (!is_year || has_its_size);
    values_ += is_sure ? 1 : 0;
    sure_years_ += is_sure && is_year ? 1 : 0;
  }

  void add_text(std::string_view text, std::size_t column) {
    const std::string form = form_of(text);
    const bool has_their_form =
        !form.empty() && count_below(column, [&](std::string_view other) { return form_of(other) != form; }) == 0 &&
        count_below(column, [](std::string_view) { return true; }) > 1;
    const bool comes_again = count_below(column, [&](std::string_view other) { return other == text; }) != 0;
    values_ += has_their_form ? 1 : 0;
    echoes_ += comes_again ? 1 : 0;
    if ((has_their_form || comes_again) && example_.empty()) example_ = text;
  }

  /// Two in a row, or more at even steps.
  bool are_years() const {
    std::set<int> steps;
    for (std::size_t i = 1; i < years_.size(); ++i) steps.insert(years_[i] - years_[i - 1]);
    return steps.contains(1) || steps.contains(-1) || (steps.size() == 1 && years_.size() > 2 && !steps.contains(0));
  }

  std::span<const RowTexts> rows_;
  std::size_t names_ = 0;            ///< These cells are words above values, or values of another look.
  std::size_t values_ = 0;           ///< These have the look or the form of those below.
  std::size_t echoes_ = 0;           ///< These come again in their columns.
  std::size_t of_another_kind_ = 0;  ///< These are whole numbers above fractions of another size.
  std::size_t sure_years_ = 0;
  std::vector<int> years_;
  std::string example_;
  bool has_label_ = false;
  bool is_numbered_ = false;
};

/// Tells whether a first row spells the names of a given schema. Under `--databricks` each of its cells must be one.
inline bool spells_given_names(const RowTexts& first, const Options& options) {
  const auto key_of = [&](std::string_view name) { return cleans_names(options) ? name_key(name) : fold_case(name); };
  std::set<std::string> names;
  for (const std::string& name : options.column_names) names.insert(key_of(name));
  std::size_t spelled = 0;
  for (const std::string_view cell : first) {
    const std::vector<std::string> renamed = values_of(options_of_column(options, std::string(cell)), "rename");
    spelled += cell.empty() ? 0 : names.erase(key_of(renamed.empty() ? cell : renamed[0]));
  }
  const std::size_t most = std::min(first.size(), options.column_names.size());
  return spelled != 0 && (spelled == most || (avoids_misreadings(options) && 2 * spelled >= most && !has_value(first)));
}

/// Settles whether the first row is a header, and leaves the signs from which a feed is advised.
inline bool settle_header(const RowTexts& first, const FirstRow& verdict, const Options& options, LayoutClues& clues,
                          FileClues& of_file) {
  using Is = FirstRow::Is;
  if (options.header.value_or(false)) return true;
  if (verdict.is == Is::names) clues.add(Sign::names_first);
  if (options.header) return false;
  if (!options.column_names.empty())
    return spells_given_names(first, options) || (options.sniff && verdict.is == Is::names);
  if (verdict.is == Is::values) clues.add(Sign::values_first);
  if (verdict.is == Is::perhaps_values) clues.add(Sign::year_first);
  of_file.first_value = utf8_prefix(verdict.example, 64);
  return verdict.is != Is::values || !avoids_misreadings(options);
}

}}}  // namespace widen
