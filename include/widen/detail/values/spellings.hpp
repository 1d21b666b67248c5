// How one column spells its values: the options for all columns, and its own laid over them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct Spellings {
  /// `own` has the options that name the column, and may be null.
  Spellings(const Options& options, const Recipe* own)
      : nulls(values_of(own, "nullValue")),
        thousands(own_or(own, "thousandsSeparator", options.thousands_separator)),
        currencies(own_or(own, "currencySymbol", options.currency_symbol)),
        trues(own_or(own, "trueValue", options.true_value)),
        falses(own_or(own, "falseValue", options.false_value)),
        point(options.decimal_separator),
        is_accounting(options.accounting_numbers),
        has_percentages(options.percentages),
        cuts_nanoseconds(options.cut_nanoseconds),
        years(options.two_digit_years),
        has_own_truths(!values_of(own, "trueValue").empty() || !values_of(own, "falseValue").empty()) {
    if (thousands.size() == 1 && thousands[0][0] == point) point = point == '.' ? ',' : '.';
    read_own(own, "decimalSeparator", point);
    read_own(own, "accountingNumbers", is_accounting);
    read_own(own, "percentages", has_percentages);
    read_own(own, "cutNanoseconds", cuts_nanoseconds);
    read_own(own, "twoDigitYears", years);
    std::erase_if(thousands, [this](const std::string& mark) { return mark.find(point) != std::string::npos; });
  }

  std::vector<std::string> nulls;  ///< Beside `nullValue` for all columns. These hold for JSON strings too.
  std::vector<std::string> thousands;
  std::vector<std::string> currencies;
  std::vector<std::string> trues;
  std::vector<std::string> falses;
  char point;  ///< NUL: no text is a fraction.
  bool is_accounting;
  bool has_percentages;
  bool cuts_nanoseconds;
  YearRange years;
  bool has_own_truths;

 private:
  static std::vector<std::string> own_or(const Recipe* own, std::string_view option, const std::string& for_all) {
    std::vector<std::string> values = values_of(own, option);
    if (values.empty()) values.push_back(for_all);
    std::erase(values, "");
    return values;
  }

  /// `set_option` has checked the text.
  template <class T>
  static void read_own(const Recipe* own, std::string_view option, T& field) {
    for (const std::string& text : values_of(own, option)) static_cast<void>(read_value(text, field));
  }
};

}}}  // namespace widen
