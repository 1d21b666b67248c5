// The third step of sniffing: whether the first row of a file holds names or values.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "widen/detail/parse/header_names.hpp"
#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class HeaderAdvisor {
 public:
  /// Each file's own columns are those that it was the first to have.
  HeaderAdvisor(const Node& root, const Schema& known, const Options& options)
      : options_(options), classifier_(options) {
    const FieldIndex index(known.fields, std::nullopt, options);
    for (const auto& [key, node] : root.children) {
      if (!node.is_named_by_header) continue;
      File& file = files_[node.first.order];
      file.name = node.first.file;
      if (index.find(key.second, key.first).field != FieldIndex::none) {
        ++file.names;
      } else {
        add(file, node.heading.value_or(key.second), node);
      }
    }
  }

  std::optional<Advice> advise(bool is_new_feed) const {
    const auto has_values = [](const auto& entry) { return entry.second.has_values(); };
    const auto found = std::find_if(files_.begin(), files_.end(), has_values);
    if (options_.header || found == files_.end()) return std::nullopt;
    const File& file = found->second;
    const std::string what =
        "the first row" + (file.name.empty() ? "" : " of " + file.name) + " is read as names, but ";
    const bool others_have_names =
        std::any_of(files_.begin(), files_.end(), [](const auto& entry) { return entry.second.names != 0; });
    if (!is_new_feed || others_have_names)
      return Advice{{},
                    what + cited(file.example) + " looks like a value. Read that file by itself, with header=false",
                    {},
                    false,
                    true};
    return Advice{{},
                  file.is_doubtful ? what + cited(file.example) + " may be a value"
                                   : "the first row holds values such as " + cited(file.example) + ", and no names",
                  {{{"header", "false"}}},
                  !file.is_doubtful && options_.infer_column_types,
                  true};
  }

 private:
  struct File {
    std::string name;
    std::size_t names = 0;                 ///< First cells that do not fit their typed column.
    std::size_t values = 0;                ///< These first cells do fit it.
    std::map<std::uint64_t, int> years{};  ///< These are those of them that may be years, by their position.
    std::string example{};
    bool has_first_column = false;
    bool is_doubtful = true;

    bool has_values() const { return has_first_column && names == 0 && values != 0 && !are_years(); }

    /// Two in a row, or more at even steps.
    bool are_years() const {
      if (years.size() < 2) return false;
      std::set<int> steps;
      for (auto year = std::next(years.begin()); year != years.end(); ++year)
        steps.insert(year->second - std::prev(year)->second);
      return steps.contains(1) || steps.contains(-1) || (steps.size() == 1 && years.size() > 2 && !steps.contains(0));
    }
  };

  /// The first place of a column that a header names has its position as the offset.
  void add(File& file, const std::string& heading, const Node& column) {
    file.has_first_column = file.has_first_column || column.first.offset == 0;
    const Token token = classifier_.token(heading, CellKind::text, Syntax::csv);
    Node alone;
    const Shape shape = classifier_.classify(token);
    if (shape.kind != Kind::text) alone.add({shape, {}});
    if (shape.kind == Kind::text && !study_.add(token, alone.clues).has_clue) alone.clues.give_up();
    const Family own = family_of(alone);
    const Family family = column.cells == 0 ? own : family_of(column);
    if (family == Family::none || token.is_null || alone.clues.markers != 0) return;
    if (own != family) {
      ++file.names;
      return;
    }
    if (file.values++ == 0) file.example = heading;
    const bool is_year = shape.kind == Kind::integer && is_in_range_of_years(heading);
    if (is_year) file.years[column.first.offset] = std::stoi(heading);
    const auto has_four_digits = [](const Fact& fact) {
      return fact.shape.kind == Kind::integer && fact.shape.digits == 4;
    };
    // `t` and `no` are names as often as values.
    if (column.cells != 0 && alone.clues.truths == 0 &&
        (!is_year || std::any_of(column.facts.begin(), column.facts.end(), has_four_digits)))
      file.is_doubtful = false;
  }

  const Options& options_;
  Classifier classifier_;
  TextStudy study_;
  std::map<std::uint64_t, File> files_;
};

}}}  // namespace widen
