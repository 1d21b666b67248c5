// Columns that wait for proof. A feed keeps a few of such a column's texts in its recipe, as `awaitsProof`, and judges
// each batch together with them. So its files prove as much one by one as they do all at once.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/infer/grouped_numbers.hpp"
#include "widen/detail/sniff/seen_columns.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool is_awaited_text(const Setting& setting) { return plain_option(setting.name) == "awaitsProof"; }

/// Tells whether the setting only keeps evidence for later files, and is no reading.
inline bool is_memory(const Setting& setting) {
  return is_awaited_text(setting) || is_among(plain_option(setting.name), "hadMinus", "fromWorkbook");
}

/// Takes settings away from the options that name a column.
template <class Test>
void erase_column_options(Options& options, Test is_unwanted) {
  for (auto& entry : options.column_options) std::erase_if(entry.second, is_unwanted);
  std::erase_if(options.column_options, [](const auto& entry) { return entry.second.empty(); });
}

/// Calls `visit` with each scalar field and its name as options have it.
template <class Fields, class Visit>
void for_each_named_scalar(Fields& fields, const std::optional<std::string>& parent, Visit& visit) {
  for (auto& field : fields) {
    const std::string name = dotted(parent, field.name);
    field.type.is_nested() ? for_each_named_scalar(field.type.fields, name, visit) : visit(field, name);
  }
}

/// Follows the waiting columns through one schema step.
class Awaiting {
 public:
  /// Takes the texts that the feed has kept so far.
  explicit Awaiting(const Options& options) {
    for (const auto& [key, settings] : options.column_options) {
      for (const Setting& setting : settings) {
        if (is_awaited_text(setting)) texts_[key].push_back(setting);
      }
    }
  }

  /// Lets each STRING column that waits take a type from the next evidence, as one does that has had only nulls.
  void reopen(Schema& known) {
    const auto visit = [&](Field& field, const std::string& name) {
      if (field.type == string && texts_.contains(column_key(name)) &&
          field.metadata.emplace(undecided_key, "true").second)
        reopened_.insert(name);
    };
    if (!texts_.empty()) for_each_named_scalar(known.fields, std::nullopt, visit);
  }

  /// Undoes `reopen` for the columns that the batch did not have.
  void close(Schema& next) const {
    const auto visit = [&](Field& field, const std::string& name) {
      if (reopened_.contains(name)) field.metadata.erase(undecided_key);
    };
    if (!reopened_.empty()) for_each_named_scalar(next.fields, std::nullopt, visit);
  }

  /// Notes which columns wait after this evidence. `known` has the hints already.
  Status observe(const Sniffed& found, const Schema& known) {
    WIDEN_ASSIGN(const std::vector<Hint> hints, parse_hints(found.options.schema_hints));
    std::set<Path> open;
    for (const Advice& one : found.advice) {
      if (!one.is_taken && !one.is_contradiction && !one.choices.empty() &&
          plain_option(one.choices[0][0].name) != "rename")
        open.insert(one.path);
    }
    const SeenColumns columns(data_of(found.profile).root, known, found.options, hints);
    for (const SeenColumn& column : columns.scalars) {
      const std::string key = column_key(column.name);
      const bool has_fractions_of_a_workbook =
          data_of(found.profile).layout.has(Sign::workbook) &&
          std::any_of(column.evidence->facts.begin(), column.evidence->facts.end(),
                      [](const Fact& fact) { return fact.shape.kind == Kind::fraction && !is_spelled_fraction(fact); });
      // Once such a fraction is a text, a later proof would read it in the spelling of the other files.
      const bool waits = column.type ? *column.type != string && open.contains(column.path)
                                     : lacks_only_proof(*column.evidence) && !has_fractions_of_a_workbook;
      const bool has_waited = texts_.contains(key);
      Recipe texts = waits ? witnesses_of(column, has_waited ? texts_[key] : Recipe(), found.options) : Recipe();
      texts_.erase(key);
      if (!texts.empty()) texts_[key] = std::move(texts);
      if (has_waited && !waits) settled_.push_back(column.path);
      if (column.evidence->clues.has(NumberClue::hyphen) && column.family() == Family::number &&
          !is_only_from_json(*column.evidence))
        remember(column, "hadMinus", found.options);
      const bool had_fractions = column.type && (column.type->scale != 0 || is_floating(*column.type));
      if (has_fractions_of_a_workbook && !had_fractions && !has_spelled_fractions(*column.evidence))
        remember(column, "fromWorkbook", found.options);
    }
    return {};
  }

  /// Puts the texts that are still awaited in the place of those that the recipe had.
  void store_in(Recipe& recipe) const {
    std::erase_if(recipe, is_awaited_text);
    for (const auto& entry : texts_) recipe.insert(recipe.end(), entry.second.begin(), entry.second.end());
    for (const auto& entry : memories_) recipe.push_back(entry.second);
  }

  /// Gives the columns that have got their proof, with their types, as DDL for `retype`.
  std::string proved_columns(const Schema& next) const {
    std::vector<std::string> hints;
    for (Path path : settled_) {
      const Field* const field = find_path(next.fields, path);
      if (field != nullptr && field->type != string) hints.push_back(path_text(path) + " " + to_ddl(field->type));
    }
    return join_text(hints, ", ");
  }

 private:
  void remember(const SeenColumn& column, const char* fact, const Options& options) {
    if (values_of(options_of_column(options, column.name), fact).empty())
      memories_[column_key(column.name) + fact] = column.setting(fact, "true");
  }

  /// Tells whether a column without a type has texts, and some option could give all its values one type.
  static bool lacks_only_proof(const Node& node) {
    const bool has_only_markers = node.kinds() == bits_of(Kind::text) && node.odd.places.empty() &&
                                  node.clues == ValueClues{false, node.clues.markers};
    return (node.kinds() & bits_of(Kind::text)) != 0 && (has_only_markers || family_of(node) != Family::none);
  }

  /// Gives those of the texts that each show something that the earlier ones do not.
  static std::vector<std::string> telling_texts(const std::vector<std::string>& texts, Syntax syntax,
                                                const Options& options) {
    Node node;
    ProfilerContext context{options, {}, Classifier(options)};
    context.studies_texts = true;
    ColumnProfiler profiler(node, Need::everything, context);
    std::vector<std::string> telling;
    for (const std::string& text : texts) {
      const std::pair before(node.clues, shapes_of(node.facts, ~Kinds{0}));
      profiler.recall(text, syntax, {});
      if (before != std::pair(node.clues, shapes_of(node.facts, ~Kinds{0}))) telling.push_back(text);
    }
    return telling;
  }

  /// The earlier texts come first, so that a batch which shows nothing new leaves the recipe as it is.
  static Recipe witnesses_of(const SeenColumn& column, const Recipe& earlier, const Options& options) {
    constexpr std::size_t usual = 32;
    constexpr std::size_t most = 100;
    const Node& node = *column.evidence;
    std::vector<std::string> texts = values_of(&earlier, "awaitsProof");
    texts.insert(texts.end(), node.witnesses.texts.begin(), node.witnesses.texts.end());
    const Syntax syntax = is_only_from_json(node) ? Syntax::json : Syntax::csv;
    for (const Fact& fact : node.facts) {
      if (!column.type && (syntax == Syntax::json || fact.shape.syntax != Syntax::json))
        texts.push_back(fact.first.value);
    }
    texts = telling_texts(texts, syntax, options);
    // Of years that grow day by day, only the first and the last are needed.
    if (texts.size() > usual) texts = telling_texts({texts.rbegin(), texts.rend()}, syntax, options);
    Recipe recipe;
    for (std::string& text : texts) recipe.push_back(column.setting("awaitsProof", std::move(text)));
    return recipe.size() > most ? Recipe() : recipe;
  }

  std::map<std::string, Recipe> texts_;  ///< They are kept by the key of their column.
  std::map<std::string, Setting> memories_;
  std::set<std::string> reopened_;
  std::vector<Path> settled_;
};

}}}  // namespace widen
