// Reads one JSON record of known extent with simdjson's On-Demand API. Its verdict is final.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/simdjson.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/parse/json_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class JsonOnDemand {
 public:
  JsonOnDemand(const Options& options, const JsonScanner& scanner) : options_(options), scanner_(scanner) {}

  /// Adds the record, or nothing and gives the reason why it is malformed. An error is a limit that was passed.
  /// With `columns` the record is an array that has an item for each.
  Result<std::string> read(Batch& batch, std::uint32_t begin, std::uint32_t end,
                           const std::vector<Column*>* columns = nullptr) {
    batch_ = &batch;
    text_ = batch.window.text.data();
    reason_.clear();
    refusal_.reset();
    if (text_[begin] != '{' && columns == nullptr) return std::string("it is not a JSON object");
    simdjson::ondemand::document document;
    simdjson::ondemand::object object;
    std::uint32_t reached = 0;
    const bool is_open = passes(parser_.iterate(text_ + begin, end - begin, end - begin + padding).get(document));
    if (simdjson::ondemand::array array; is_open && columns != nullptr) {
      if (passes(document.get_array().get(array))) reached = read_cells(array, *columns, begin);
    } else if (is_open && passes(document.get_object().get(object))) {
      reached = read_members(object, batch.root(), begin, 1);
    }
    if (refusal_) return batch.window.at(begin, *refusal_);
    if (reached != 0 && scanner_.skip_space(reached) < end) reached = fail("more text follows the object");
    if (reached == 0) {
      batch.roll_back(begin);
    } else {
      batch.add(batch.root(), {begin, reached, 0, CellKind::object});
    }
    return reason_;
  }

 private:
  // Each reader returns the offset after its value, or 0 after a failure.

  std::uint32_t fail(const char* reason) {
    reason_ = reason;
    return 0;
  }

  bool passes(simdjson::error_code code) {
    if (code == simdjson::MEMALLOC)
      refusal_ = input_error(errors::out_of_memory, "The record does not fit in memory", "Split it");
    if (code == simdjson::UNCLOSED_STRING) {
      fail("a string is never closed");
    } else if (code == simdjson::UNESCAPED_CHARS) {
      fail("a string holds a control character");
    } else if (code != simdjson::SUCCESS) {
      fail(misplaced);
    }
    return code == simdjson::SUCCESS;
  }

  std::uint32_t offset_of(const char* pointer) const { return narrow(static_cast<std::size_t>(pointer - text_)); }

  std::uint32_t after(char closing, std::uint32_t at) {
    at = scanner_.skip_space(at);
    return text_[at] == closing ? at + 1 : fail(misplaced);
  }

  std::uint32_t read_members(simdjson::ondemand::object& object, Column& column, std::uint32_t begin,
                             std::size_t depth) {
    const std::uint32_t index = narrow(column.size());
    std::uint32_t at = begin + 1;
    for (auto member : object) {
      simdjson::ondemand::field field;
      if (!passes(std::move(member).get(field))) return 0;
      Cell key;
      if (scanner_.scalar(offset_of(field.key().raw()) - 1, key) == 0) return fail("a key has a bad escape");
      Column& child = batch_->child(column, batch_->text_of(key, scratch_));
      if (batch_->has_too_many_paths()) refusal_ = too_many_fields(options_);
      at = refusal_ ? 0 : read_value(field.value(), child, index, depth);
      if (at == 0) return 0;
    }
    return after('}', at);
  }

  std::uint32_t read_items(simdjson::ondemand::array& array, Column& column, std::uint32_t begin, std::size_t depth) {
    const std::uint32_t index = narrow(column.size());
    std::uint32_t at = begin + 1;
    for (auto item : array) {
      simdjson::ondemand::value value;
      // NOLINTNEXTLINE(performance-move-const-arg): simdjson 3 has this `get` for rvalues only.
      at = passes(std::move(item).get(value)) ? read_value(value, element_column(*batch_, column), index, depth) : 0;
      if (at == 0) return 0;
    }
    return after(']', at);
  }

  std::uint32_t read_cells(simdjson::ondemand::array& array, const std::vector<Column*>& columns, std::uint32_t begin) {
    const std::uint32_t row = narrow(batch_->rows());
    std::uint32_t at = begin + 1;
    std::size_t count = 0;
    for (auto item : array) {
      if (count == columns.size()) return fail("it has more items than there are columns");
      simdjson::ondemand::value value;
      // NOLINTNEXTLINE(performance-move-const-arg): simdjson 3 has this `get` for rvalues only.
      at = passes(std::move(item).get(value)) ? read_value(value, *columns[count++], row, 1) : 0;
      if (at == 0) return 0;
    }
    return count == columns.size() ? after(']', at) : fail("it has fewer items than there are columns");
  }

  std::uint32_t read_value(simdjson::ondemand::value& value, Column& column, std::uint32_t parent, std::size_t depth) {
    Cell cell{offset_of(value.raw_json_token().data()), 0, parent, CellKind::object};
    const char first = text_[cell.begin];
    std::uint32_t end = 0;
    if ((first == '{' || first == '[') && depth >= options_.max_nesting_depth) {
      refusal_ = too_deep(options_);
    } else if (first == '{') {
      simdjson::ondemand::object object;
      if (passes(value.get_object().get(object))) end = cell.end = read_members(object, column, cell.begin, depth + 1);
    } else if (first == '[') {
      simdjson::ondemand::array array;
      cell.kind = CellKind::array;
      if (passes(value.get_array().get(array))) end = cell.end = read_items(array, column, cell.begin, depth + 1);
    } else {
      // On-Demand skips a value that is not asked for without looking at it, or at what follows.
      end = scanner_.scalar(cell.begin, cell);
      const char next = end == 0 ? '\0' : text_[scanner_.skip_space(end)];
      if (next != ',' && next != '}' && next != ']') end = fail(end == 0 ? "a value is not valid JSON" : misplaced);
    }
    if (end != 0) batch_->add(column, cell);
    return end;
  }

  static constexpr const char* misplaced = "a bracket, comma, colon or quote is missing or out of place";

  const Options& options_;
  const JsonScanner& scanner_;
  simdjson::ondemand::parser parser_;
  Batch* batch_ = nullptr;
  const char* text_ = nullptr;
  std::string scratch_;
  std::string reason_;
  std::optional<Error> refusal_;
};

}}}  // namespace widen
