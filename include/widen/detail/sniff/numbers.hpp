// Which point, thousands, currency and minus the numbers of each column have.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/sniff/number_rivals.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A set of the two signs that may stand before a fraction.
enum Points : std::uint8_t { no_point = 0, dot = 1, comma = 2, both_points = 3 };

class NumberAdvisor {
 public:
  /// What one column proves holds for those that fit both ways.
  NumberAdvisor(const std::vector<SeenColumn>& columns, const Options& options, const LayoutClues& layout)
      : options_(options), layout_(layout) {
    for (const auto& entry : options.column_options) {
      of_feed_ |= settled_by(&entry.second);
      const std::vector<std::string> marks = values_of(&entry.second, "thousandsSeparator");
      groups_with_points_ = groups_with_points_ || std::count(marks.begin(), marks.end(), ".") != 0;
    }
    const bool has_recipe = of_feed_ != no_point;
    for (const SeenColumn& column : columns) {
      if (column.family() != Family::number || is_json(column) || may_be_lists(column, layout) ||
          may_be_codes(column) || is_kept_as_text(column))
        continue;
      // Earlier fractions that all had three decimals were taken by custom, and prove nothing for their neighbours.
      const bool rests_on_custom = column.type && column.type->scale == 3 && options.decimal_separator != ',' &&
                                   !options.decimal_separator.is_chosen();
      const unsigned own = proved_by(column) | (has_recipe || rests_on_custom ? 0 : settled_for(column));
      of_feed_ |= own == both_points ? 0 : own;
      groups_with_points_ = groups_with_points_ ||
                            (own == comma && (column.evidence->clues.thousands & bit_among(thousands_marks, ".")) != 0);
    }
  }

  /// Gives none if no option would make the column one of numbers. Advice without a choice or a message: none is
  /// needed.
  std::optional<Advice> advise(const SeenColumn& column) const {
    const Node& node = *column.evidence;
    const Recipe* const own = options_of_column(options_, column.name);
    if (!column.type && !could_be_numbers(node)) return std::nullopt;
    if (is_kept_as_text(column)) return column.type ? std::optional(Advice()) : std::nullopt;
    // A workbook's numbers have no spelling, so they can go against none.
    if (is_json(column) && layout_.has(Sign::workbook)) return Advice();
    const unsigned settled = settled_for(column);
    const unsigned proved = is_json(column) ? unsigned{dot} : proved_by(column);
    // Beside a column that proves decimal commas, `49,38` is as regular as an amount.
    const bool looks_like_its_neighbours =
        of_feed_ == comma && node.clues.has(NumberClue::descends) && node.clues.has(NumberClue::two_decimals);
    const bool has_lists = may_be_lists(column, layout_) && !looks_like_its_neighbours;
    if ((proved | settled) == both_points) {
      if (!column.type) return std::nullopt;
      return settled == no_point || has_lists || has_only_strays(column) ? Advice() : contradiction(column, settled);
    }
    const unsigned point = point_of(column, settled, proved);
    const bool has_fractions = has_spelled_fractions(node);
    const std::string example =
        column.example(has_fractions && settled == no_point ? bits_of(Kind::fraction) : bits_of(Kind::text));
    if (settled == no_point && options_.sniff && !is_json(column) && may_be_codes(column))
      return left_open(column, example + " may be a code, as the column's name suggests",
                       {recipe_for(column, point == comma ? comma : dot, true)});
    if (point == both_points)
      return left_open(column, example + " may be a fraction, or have a separator of thousands",
                       {recipe_for(column, comma, true), recipe_for(column, dot, true)});
    Recipe recipe = recipe_for(column, point, false);
    if (recipe.empty()) return Advice();
    constexpr const char* about_lists = " may be a number, or a list of numbers";
    if (settled == no_point && has_lists)
      return column.type ? left_open(column, example + about_lists, {std::move(recipe)})
                         : Advice{column.path, example + about_lists, {std::move(recipe)}};
    const auto takes_accounting = [](const Setting& setting) {
      return plain_option(setting.name) == "accountingNumbers";
    };
    if (may_be_notes(node.clues, !values_of(own, "hadMinus").empty()) &&
        std::any_of(recipe.begin(), recipe.end(), takes_accounting)) {
      Advice open{column.path, column.example() + " may be a negative number, or a note", {recipe}};
      // A known column goes on with its other numbers, which need the rest of the recipe.
      std::erase_if(recipe, takes_accounting);
      if (column.type) open.meanwhile = std::move(recipe);
      return open;
    }
    const bool regroups = point == comma && settled == no_point && has_only_groups(node);
    return Advice{column.path,
                  regroups ? example + " has a separator of thousands, since fractions here have a comma"
                           : "its texts are numbers",
                  {std::move(recipe)},
                  true,
                  regroups && !avoids_misreadings(options_)};
  }

 private:
  static bool is_json(const SeenColumn& column) { return is_only_from_json(*column.evidence); }

  bool is_kept_as_text(const SeenColumn& column) const {
    return values_of(options_of_column(options_, column.name), "decimalSeparator") == std::vector<std::string>{""};
  }

  bool could_be_numbers(const Node& node) const {
    const ValueClues& clues = node.clues;
    const bool are_addresses = clues.has(NumberClue::address) && !clues.has(NumberClue::comma);
    return !are_addresses && std::popcount(clues.currencies) < 2 &&
           first_type(shapes_of(node.facts, number_kinds), options_) != string;
  }

  /// Gives the sign that stands before the column's fractions, or `both_points` while neither is ruled out.
  unsigned point_of(const SeenColumn& column, unsigned settled, unsigned proved) const {
    if ((settled | proved) != no_point) return settled | proved;
    const Node& node = *column.evidence;
    const bool has_commas = node.clues.has(NumberClue::either_comma);
    const bool has_points = has_only_groups(node) || node.clues.has(NumberClue::either_point);
    if (has_commas) return of_feed_ == no_point ? unsigned{both_points} : of_feed_;
    if (!has_points || has_ungrouped_thousands(node)) return dot;
    // Where every value has its point, as latitudes have, it takes a neighbour that groups with points to overrule it.
    if (of_feed_ == comma && (has_bare_wholes(column) || groups_with_points_)) return comma;
    if (keeps_groups_as_text(node, column.name, layout_, options_)) return both_points;
    if (of_feed_ == dot || (preset_of(options_) == Preset::automatic && has_only_groups(node))) return dot;
    const bool is_in_doubt =
        of_feed_ != no_point || layout_.has(Sign::semicolons) || (options_.sniff && has_bare_wholes(column));
    return is_in_doubt ? both_points : dot;
  }

  /// Until the question is settled, no text of the column is a fraction.
  Advice left_open(const SeenColumn& column, std::string message, std::vector<Recipe> choices) const {
    Advice open{column.path, std::move(message), std::move(choices)};
    const bool is_read_already = has_spelled_fractions(*column.evidence);
    open.may_be_misread = is_read_already && !avoids_misreadings(options_);
    if (is_read_already) open.meanwhile = {column.setting("decimalSeparator", "")};
    return open;
  }

  /// A few texts with the other sign are only misfits, in one file whose other fractions prove the column's.
  static bool has_only_strays(const SeenColumn& column) {
    const Node& node = *column.evidence;
    return node.first.order == node.last_order && has_spelled_fractions(node) && !has_only_groups(node) &&
           2 * node.texts < node.cells - node.nulls;
  }

  unsigned proved_by(const SeenColumn& column) const {
    const ValueClues& clues = column.evidence->clues;
    const bool has_fractions = has_spelled_fractions(*column.evidence) && !has_only_groups(*column.evidence);
    const unsigned in_force = Spellings(options_, options_of_column(options_, column.name)).point == ',' ? comma : dot;
    unsigned points = (has_fractions ? in_force : 0) | (clues.has(NumberClue::point) ? dot : no_point) |
                      (clues.has(NumberClue::comma) ? comma : no_point);
    // Where something else groups the thousands, the sign that could do both is the point.
    if (points == no_point && clues.thousands != 0)
      points = (clues.has(NumberClue::either_point) ? dot : no_point) |
               (clues.has(NumberClue::either_comma) ? comma : no_point);
    return points;
  }

  static unsigned settled_by(const Recipe* own) {
    for (const std::string& point : values_of(own, "decimalSeparator"))
      return point == "." ? dot : point == "," ? comma : no_point;
    for (const std::string& mark : values_of(own, "thousandsSeparator")) {
      if (mark == "." || mark == ",") return mark == "." ? comma : dot;
    }
    return no_point;
  }

  /// Gives the point that is settled by an option, or by the fractions of earlier files.
  unsigned settled_for(const SeenColumn& column) const {
    if (const unsigned own = settled_by(options_of_column(options_, column.name)); own != no_point) return own;
    if (options_.decimal_separator == ',') return comma;
    const bool had_fractions = column.type && !column.is_declared &&
                               (column.type->scale != 0 || is_floating(*column.type)) && !is_json(column) &&
                               values_of(options_of_column(options_, column.name), "fromWorkbook").empty();
    return had_fractions || options_.decimal_separator.is_chosen() || options_.thousands_separator == "," ? dot
                                                                                                          : no_point;
  }

  static Advice contradiction(const SeenColumn& column, unsigned settled) {
    return column.contradiction("has another decimal sign than the column's earlier numbers",
                                {{column.setting("decimalSeparator", settled == comma ? "." : ",")}});
  }

  /// Gives what the options lack to read the column with this point.
  Recipe recipe_for(const SeenColumn& column, unsigned point, bool names_point) const {
    const ValueClues& clues = column.evidence->clues;
    const Recipe* const own = options_of_column(options_, column.name);
    const Spellings in_force(options_, own);
    Recipe recipe;
    if (names_point || (point == comma && in_force.point != ','))
      recipe.push_back(column.setting("decimalSeparator", point == comma ? "," : "."));
    const bool has_dots = clues.has(NumberClue::either_point) || clues.has(NumberClue::address) ||
                          (in_force.point == '.' && has_only_groups(*column.evidence));
    std::uint64_t marks = clues.thousands;
    if (point == comma && has_dots) marks |= bit_among(thousands_marks, ".");
    if (point == dot && clues.has(NumberClue::either_comma)) marks |= bit_among(thousands_marks, ",");

    // The column's own values take the place of the one for all columns, so that is given again.
    const auto add = [&](const char* option, const std::vector<std::string>& held, std::vector<std::string> wanted) {
      std::erase_if(wanted,
                    [&](const std::string& text) { return std::find(held.begin(), held.end(), text) != held.end(); });
      if (!wanted.empty() && values_of(own, option).empty()) wanted.insert(wanted.begin(), held.begin(), held.end());
      for (std::string& text : wanted) recipe.push_back(column.setting(option, std::move(text)));
    };
    add("thousandsSeparator", in_force.thousands, entries_of(thousands_marks, marks));
    if (clues.has(NumberClue::accounting) && !in_force.is_accounting && !options_.accounting_numbers.is_chosen() &&
        values_of(own, "accountingNumbers").empty())
      recipe.push_back(column.setting("accountingNumbers", "true"));
    if (in_force.currencies.empty() && std::popcount(clues.currencies) == 1)
      add("currencySymbol", {}, entries_of(currency_symbols, clues.currencies));
    return recipe;
  }

  const Options& options_;
  const LayoutClues& layout_;
  bool groups_with_points_ = false;  ///< Some column is known to.
  unsigned of_feed_ = no_point;
};

}}}  // namespace widen
