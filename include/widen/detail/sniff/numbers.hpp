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

#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A set of the two signs that may stand before a fraction.
enum Points : std::uint8_t { no_point = 0, dot = 1, comma = 2, both_points = 3 };

class NumberAdvisor {
 public:
  /// What one column proves holds for those that fit both ways.
  NumberAdvisor(const std::vector<SeenColumn>& columns, const Options& options, const LayoutClues& layout)
      : options_(options), has_semicolons_(layout.has(Sign::semicolons)) {
    for (const auto& entry : options.column_options) of_feed_ |= settled_by(&entry.second);
    const bool has_recipe = of_feed_ != no_point;
    std::size_t rare_commas = 0;
    for (const SeenColumn& column : columns) {
      const unsigned own = column.family() == Family::number && !is_json(column)
                               ? proved_by(column) | (has_recipe ? 0 : settled_for(column))
                               : 0;
      if (own == comma && may_be_lists(*column.evidence)) {
        ++rare_commas;
      } else if (own != both_points) {
        of_feed_ |= own;
      }
    }
    if (rare_commas > 1) of_feed_ |= comma;
  }

  /// Gives none if no option would make the column one of numbers. Advice without a choice or a message: none is
  /// needed.
  std::optional<Advice> advise(const SeenColumn& column) const {
    const Node& node = *column.evidence;
    const ValueClues& clues = node.clues;
    const Recipe* const own = options_of_column(options_, column.name);
    if (!column.type && !could_be_numbers(node)) return std::nullopt;
    if (values_of(own, "decimalSeparator") == std::vector<std::string>{""})
      return column.type ? std::optional(Advice()) : std::nullopt;

    const unsigned settled = settled_for(column);
    const unsigned proved = is_json(column) ? unsigned{dot} : proved_by(column);
    if (!column.type && (proved | settled) == both_points) return std::nullopt;
    if ((proved | settled) == both_points) return contradiction(column);

    const bool is_read_already = has_only_groups(column) && settled == no_point && proved == no_point;
    const bool is_open = is_read_already || clues.has(NumberClue::either_point) || clues.has(NumberClue::either_comma);
    unsigned point = settled | proved;
    if (point == no_point && is_open) point = of_feed_;
    if (point == no_point && !has_semicolons_ && !clues.has(NumberClue::either_comma)) point = dot;
    const std::string example = column.example(is_read_already ? bits_of(Kind::fraction) : bits_of(Kind::text));
    if (is_open && (point == no_point || point == both_points)) {
      Advice open{column.path,
                  example + " may be a fraction, or have a separator of thousands",
                  {recipe_for(column, comma, true), recipe_for(column, dot, true)}};
      open.may_be_misread = is_read_already && !options_.sniff;
      if (is_read_already) open.meanwhile = {column.setting("decimalSeparator", "")};
      return open;
    }
    Recipe recipe = recipe_for(column, point, false);
    if (recipe.empty()) return Advice();
    const bool may_be_notes =
        !column.type && clues.numbers != 0 && !clues.has(NumberClue::not_a_note) && (node.kinds() & number_kinds) == 0;
    if (may_be_notes) return Advice{column.path, example + " may be a negative number, or a note", {std::move(recipe)}};
    if (point == comma && settled == no_point && (of_feed_ & comma) == 0 && may_be_lists(node))
      return Advice{column.path, example + " may be a fraction, or a list of two numbers", {std::move(recipe)}};
    const bool is_misread = point == comma && settled == no_point && has_only_groups(column);
    return Advice{column.path,
                  is_misread ? column.example(bits_of(Kind::fraction)) +
                                   " has a separator of thousands, since fractions here have a comma"
                             : "its texts are numbers",
                  {std::move(recipe)},
                  true,
                  is_misread};
  }

 private:
  static bool is_json(const SeenColumn& column) { return is_from(*column.evidence, Syntax::json); }

  bool could_be_numbers(const Node& node) const {
    const ValueClues& clues = node.clues;
    const bool are_addresses = clues.has(NumberClue::address) && !clues.has(NumberClue::comma);
    return !are_addresses && std::popcount(clues.currencies) < 2 &&
           first_type(shapes_of(node.facts, number_kinds), options_) != string;
  }

  /// A few texts such as `2,2` among whole numbers prove no decimal comma.
  bool may_be_lists(const Node& node) const {
    return !has_semicolons_ && node.clues.thousands == 0 && 10 * node.texts < node.cells - node.nulls;
  }

  /// Tells whether it has fractions, and each could also be a whole number such as 1.250.
  static bool has_only_groups(const SeenColumn& column) {
    const Shapes fractions = shapes_of(column.evidence->facts, bits_of(Kind::fraction));
    // Of a short fraction the digits and the scale are facts of their own.
    const auto is_group = [](const Shape& shape) {
      return shape.syntax != Syntax::json && shape.is_short_fraction() &&
             (shape.scale == 3 || (shape.scale == 0 && shape.digits >= 1 && shape.digits <= 3));
    };
    return !fractions.empty() && std::all_of(fractions.begin(), fractions.end(), is_group);
  }

  unsigned proved_by(const SeenColumn& column) const {
    const ValueClues& clues = column.evidence->clues;
    const bool has_fractions = (column.evidence->kinds() & bits_of(Kind::fraction)) != 0 && !has_only_groups(column);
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
                               (column.type->scale != 0 || is_floating(*column.type)) && !is_json(column);
    return had_fractions || options_.decimal_separator.is_chosen() || options_.thousands_separator == "," ? dot
                                                                                                          : no_point;
  }

  static Advice contradiction(const SeenColumn& column) {
    const Place& place = column.evidence->first;
    return {column.path,
            "the numbers in " + (place.file.empty() ? "this input" : place.file) +
                " do not keep to the column's decimalSeparator. Those such as " + column.example() +
                " are rescued, and one that fits both ways may be misread",
            {},
            false,
            true};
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
                          (in_force.point == '.' && has_only_groups(column));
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
  bool has_semicolons_;
  unsigned of_feed_ = no_point;
};

}}}  // namespace widen
