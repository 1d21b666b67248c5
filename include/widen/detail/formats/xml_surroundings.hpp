// Keeps the attributes and texts that stand outside the rows of an XML document: as columns, or as text that is passed
// over.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/formats/outer_cells.hpp"
#include "widen/detail/parse/xml_scanner.hpp"
#include "widen/detail/parse/xml_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class XmlSurroundings {
 public:
  XmlSurroundings(const Options& options, XmlState& state)
      : options_(options), state_(state), open_(state.open), makes_columns_(includes_ancestors(options)) {}

  OuterCells cells;

  /// Begins an element that is no row. Attributes about namespaces and schemas are no data.
  void open(Batch& batch, std::string_view name, const std::vector<XmlAttribute>& attributes, std::uint32_t at) {
    XmlState::Open& element = open_.emplace_back(XmlState::Open{std::string(name), state_.nil_names.size()});
    element.outer.offset = batch.window.start.offset + at;
    for (const XmlAttribute& attribute : attributes) {
      if (attribute.name == "xmlns" || attribute.name.starts_with("xmlns:") || attribute.name.starts_with("xsi:"))
        continue;
      element.has_attributes = true;
      const std::string_view value = batch.text_of(attribute.value, scratch_);
      const std::vector<OuterValue> one{
          {column_name(name, attribute.name), std::string(options_.ignore_surrounding_spaces ? trim(value) : value)}};
      if (!give(element, one, "")) pass_over(batch, name, one, at);
    }
  }

  void add_text(Batch& batch, const Cell& piece) {
    XmlState::Open& element = open_.back();
    element.text += trim(batch.text_of(piece, scratch_));
    if (element.text.size() > OuterValues::most_bytes)
      pass_over(batch, element.name, {{element.name, std::exchange(element.text, {})}}, piece.begin);
  }

  /// Call it before each row.
  void enter_row(Batch& batch, std::uint32_t at) {
    if (open_.empty()) return;
    open_.back().has_children = true;
    const auto has_attributes = [](const XmlState::Open& element) { return element.has_attributes; };
    if (std::any_of(open_.begin(), open_.end(), has_attributes))
      BatchInternals::clues(batch).add(Sign::ancestor_attributes);
    for (std::size_t level = open_.back().outer.has_rows ? open_.size() : 0; level < open_.size(); ++level) {
      // The values of an order without lines are not those of the next order's lines.
      if (level + 1 < open_.size()) refuse(batch, open_[level], open_[level + 1].name, at);
      open_[level].outer.begin_rows(options_);
    }
  }

  /// Call it after each row.
  void add_row(Batch& batch) {
    if (!makes_columns_) return;
    while (cells.depth() < open_.size()) cells.open(batch, open_[cells.depth()].outer);
    cells.cover(batch);
  }

  /// Ends the innermost element. If it has had no rows, its values go to its parent.
  Status close(Batch& batch, std::uint32_t at) {
    XmlState::Open element = std::move(open_.back());
    open_.pop_back();
    cells.close_to(open_.size());
    std::vector<OuterValue> text;
    if (!element.text.empty())
      text.push_back({column_name(open_.empty() ? "" : open_.back().name, element.name), std::move(element.text)});
    if (element.outer.has_rows) {
      if (!makes_columns_ || !element.outer.take(text)) pass_over(batch, element.name, text, at);
      return makes_columns_ ? element.outer.finish(batch, options_, at) : Status();
    }
    std::vector<OuterValue>& values = element.outer.columns;
    values.insert(values.end(), text.begin(), text.end());
    const bool has_parts = element.has_children || element.has_attributes;
    if (open_.empty()) {
      pass_over(batch, element.name, values, at);
      return {};
    }
    XmlState::Open& parent = open_.back();
    state_.has_other_records = state_.has_other_records || has_parts;
    // Several elements of one name with parts are the rows of another table.
    if (has_parts && std::count(parent.origins.begin(), parent.origins.end(), element.name) != 0)
      refuse(batch, parent, element.name, at);
    if (!makes_columns_ || parent.refused.contains(element.name) || !give(parent, values, element.name))
      pass_over(batch, element.name, values, at);
    return {};
  }

 private:
  std::string column_name(std::string_view holder, std::string_view name) const {
    const auto spelled = [this](std::string_view full) {
      return std::string(options_.ignore_namespace ? local_name(full) : full);
    };
    return holder.empty() ? spelled(name) : spelled(holder) + "_" + spelled(name);
  }

  static bool give(XmlState::Open& element, const std::vector<OuterValue>& values, const std::string& origin) {
    if (!element.outer.take(values)) return false;
    element.origins.insert(element.origins.end(), values.size(), origin);
    return true;
  }

  static void pass_over(Batch& batch, std::string_view element, const std::vector<OuterValue>& values,
                        std::uint32_t at) {
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (const OuterValue& value : values) texts.push_back(value.name + "=" + value.text);
    if (!texts.empty())
      BatchInternals::pass_over(batch, "elements " + cited(element) + " beside the rows", join_text(texts, " "), at);
  }

  /// Takes back the values that came from the children of this name, unless rows have them already.
  static void refuse(Batch& batch, XmlState::Open& element, const std::string& child, std::uint32_t at) {
    if (element.refused.size() >= OuterValues::most_values || !element.refused.insert(child).second) return;
    std::vector<OuterValue>& values = element.outer.has_rows ? element.outer.late : element.outer.columns;
    const std::size_t first = element.origins.size() - values.size();
    std::vector<OuterValue> taken_back;
    for (std::size_t i = values.size(); i-- > 0;) {
      if (element.origins[first + i] != child) continue;
      taken_back.insert(taken_back.begin(), std::move(values[i]));
      values.erase(values.begin() + static_cast<std::ptrdiff_t>(i));
      element.origins.erase(element.origins.begin() + static_cast<std::ptrdiff_t>(first + i));
    }
    pass_over(batch, child, taken_back, at);
  }

  const Options& options_;
  XmlState& state_;
  std::vector<XmlState::Open>& open_;
  bool makes_columns_;
  std::string scratch_;
};

}}}  // namespace widen
