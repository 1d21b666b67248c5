// Which patterns read the dates and times of a column, once the order of day and month is proved.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/sniff/date_rivals.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DateAdvisor {
 public:
  DateAdvisor(const SeenColumn& column, const Options& options)
      : column_(column),
        clues_(column.evidence->clues),
        options_(options),
        own_(options_of_column(options, column.name)) {
    for (const bool with_time : {false, true}) {
      for (const std::string& pattern : values_of(own_, with_time ? "timestampFormat" : "dateFormat"))
        note_pattern(pattern, with_time);
    }
    const bool has_own_order = settled_ != 0;
    for (const bool with_time : {false, true}) {
      const std::string& pattern = with_time ? options.timestamp_format : options.date_format;
      const bool is_in_use = column.type || (column.evidence->kinds() & temporal_kinds) != 0;
      if (!pattern.empty() && !has_own_order && is_in_use) note_pattern(pattern, with_time);
    }
  }

  /// Gives none if no option would make the column one of dates. Advice without a choice or a message: none is needed.
  std::optional<Advice> advise() const {
    if (!column_.type && !has_one_type()) return std::nullopt;
    if (clues_.dates.empty()) return Advice();
    if (clues_.dates.contains(iso_outline) && options_.infer_timestamp.is_chosen()) return std::nullopt;

    unsigned orders = any_order;
    bool is_open = false;
    for (const auto& [outline, clue] : clues_.dates) {
      orders &= clue.all;
      is_open = is_open || has_open_order(outline);
    }
    // Points put the day first. That settles the other spellings, unless they prove otherwise in a first inference.
    const bool has_points = by_points_ || std::any_of(clues_.dates.begin(), clues_.dates.end(),
                                                      [](const auto& entry) { return entry.first.starts_with("d."); });
    const unsigned settled = settled_ != 0 ? settled_
                             : has_points && ((column_.type && by_points_) || (orders & day_first) != 0)
                                 ? unsigned{day_first}
                                 : 0;
    const std::uint64_t count = column_.evidence->texts + values_of(own_, "awaitsProof").size();
    if (is_open && settled != 0 && (orders & settled) == 0)
      return column_.type ? std::optional(contradiction(orders)) : std::nullopt;
    orders = settled != 0 ? settled : is_open ? without_scattering(orders, clues_, count) : unsigned{day_first};
    if (orders == 0) return column_.type ? std::optional(Advice()) : std::nullopt;
    const std::string rival = column_.type || !in_force_.empty() ? "" : rival_of_dates(column_, orders, count);
    if (std::has_single_bit(orders) && rival.empty()) return under(static_cast<DateOrder>(orders));
    Advice open{column_.path,
                "its texts may be dates, but " + (rival.empty() ? "nothing proves the order of their parts" : rival)};
    for (const DateOrder order : {day_first, month_first, year_first}) {
      if ((orders & order) != 0) open.choices.push_back(with_years(patterns(order), is_old(order) ? old_years() : ""));
    }
    return open;
  }

 private:
  void note_pattern(const std::string& text, bool with_time) {
    const Result<DateTimePattern> pattern = DateTimePattern::compile(text, with_time);
    const char leading = pattern ? pattern->leading_part() : '\0';
    in_force_.push_back(text);
    if (text.starts_with("d.M.yyyy")) {
      by_points_ = true;
    } else if (leading != '\0' && settled_ == 0) {
      settled_ = leading == 'd' ? day_first : leading == 'M' ? month_first : year_first;
    }
  }

  bool has_one_type() const {
    Kinds kinds = (column_.evidence->kinds() & temporal_kinds) | clues_.date_kinds;
    if (!options_.time_zone.empty() && (kinds & bits_of(Kind::local_time)) != 0)
      kinds = (kinds & ~bits_of(Kind::local_time)) | bits_of(Kind::placed_time);
    return type_of_mix(kinds) != string;
  }

  /// Tells whether a year of two digits may be of either century.
  bool is_old(DateOrder order) const {
    return std::any_of(clues_.dates.begin(), clues_.dates.end(), [&](const auto& entry) {
      return (entry.second.old & order) != 0 ||
             (entry.first != iso_outline && has_short_year(entry.first) && names_birthdays(column_.name));
    });
  }

  std::string old_years() const { return names_birthdays(column_.name) ? "1930-2029" : "1940-2039"; }

  Recipe patterns(DateOrder order) const {
    Recipe recipe;
    for (const auto& [outline, clue] : clues_.dates) {
      std::string pattern = pattern_of(outline, order);
      if (outline == iso_outline || (clue.some & order) == 0 ||
          std::find(in_force_.begin(), in_force_.end(), pattern) != in_force_.end())
        continue;
      recipe.push_back(column_.setting(has_time(outline) ? "timestampFormat" : "dateFormat", std::move(pattern)));
    }
    if (recipe.empty() && clues_.dates.contains(iso_outline)) recipe.push_back({"inferTimestamp", "true"});
    return recipe;
  }

  Recipe with_years(Recipe recipe, const std::string& years) const {
    if (!years.empty()) recipe.push_back(column_.setting("twoDigitYears", years));
    return recipe;
  }

  Advice under(DateOrder order) const {
    Recipe recipe = patterns(order);
    const YearRange years = Spellings(options_, own_).years;
    const bool has_years =
        years != YearRange() || options_.two_digit_years.is_chosen() || !values_of(own_, "twoDigitYears").empty();
    const bool takes_old_years = has_years && years.last - years.first == 99;
    if (is_old(order) && !takes_old_years) {
      Advice open{column_.path,
                  "its texts are dates, but their years may be of either century",
                  {with_years(recipe, old_years()), with_years(recipe, "2000-2099")}};
      // A known column takes the years that are not in doubt, and the others are rescued.
      if (column_.type && !recipe.empty() && !names_birthdays(column_.name))
        open.meanwhile = with_years(recipe, has_years ? "" : "2000-" + std::to_string(last_short_year));
      return open;
    }
    if (recipe.empty()) return {};
    const bool has_short_years = std::any_of(recipe.begin(), recipe.end(), [](const Setting& setting) {
      return setting.name != "inferTimestamp" && has_short_year(setting.value);
    });
    return {
        column_.path,
        "its texts are dates or times",
        {with_years(std::move(recipe), has_short_years && !has_years ? "2000-" + std::to_string(last_short_year) : "")},
        true};
  }

  Advice contradiction(unsigned orders) const {
    std::vector<Recipe> choices;
    for (const DateOrder order : {day_first, month_first, year_first}) {
      if ((orders & order) != 0) choices.push_back(patterns(order));
    }
    return column_.contradiction("does not keep to the column's order of day and month", std::move(choices));
  }

  const SeenColumn& column_;
  const ValueClues& clues_;
  const Options& options_;
  const Recipe* own_;
  std::vector<std::string> in_force_;
  unsigned settled_ = 0;  ///< A DateOrder.
  bool by_points_ = false;
};

}}}  // namespace widen
