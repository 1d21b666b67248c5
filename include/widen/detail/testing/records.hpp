// What a format found in an input, as plain values that do not depend on how it was cut into batches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/base/sorting.hpp"
#include "widen/detail/parse/any_parser.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct Value {
  std::string name;
  Role role = Role::member;
  CellKind kind = CellKind::object;
  std::string text;  ///< A scalar has its decoded text, and an XML element that mixes text and children its inner XML.
  std::uint64_t offset = 0;
  std::vector<Value> parts;  ///< They are in the order of the input.

  bool is_nested() const { return Cell{0, 0, 0, kind}.is_nested(); }
};

struct Records {
  struct Malformed {
    std::size_t row = 0;  ///< SIZE_MAX if it was dropped.
    std::string text;
    std::string reason;
  };

  std::vector<Value> rows;
  std::vector<Malformed> malformed;
  std::vector<std::string> notices;
  std::uint64_t dropped_values = 0;
  PassedOver passed_over;
  std::vector<PassedText> passed_texts;

  CallbackSink sink() {
    return {[this](const Batch& batch) {
      add(batch);
      return Status();
    }};
  }

 private:
  void add(const Batch& batch) {
    for (const MalformedRecord& record : batch.malformed) {
      const std::size_t row = record.row == MalformedRecord::dropped ? SIZE_MAX : rows.size() + record.row;
      malformed.push_back({row, std::string(batch.raw({record.begin, record.end})), record.reason});
    }
    for (Value& row : values_of(batch, batch.root())) rows.push_back(std::move(row));
    notices.insert(notices.end(), batch.notices.begin(), batch.notices.end());
    dropped_values += batch.dropped_values;
    passed_texts.insert(passed_texts.end(), batch.passed_texts.begin(), batch.passed_texts.end());
    for (const auto& [what, count] : batch.passed_over) add_passed_over(passed_over, what, count);
  }

  static std::vector<Value> values_of(const Batch& batch, const Column& column) {
    std::vector<Value> values(column.size());
    std::string scratch;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Cell cell = column[i];
      if (cell.kind == CellKind::xml_mixed) values[i].text = inner_xml(batch.raw(cell));
      // The cell of a CSV row says only that there is a row.
      if (column.parent() == nullptr && batch.syntax() == Syntax::csv) continue;
      if (!cell.is_nested()) values[i].text = batch.text_of(cell, scratch);
      values[i].kind = cell.kind;
      values[i].name = column.name();
      values[i].role = column.role();
      values[i].offset = batch.window.start.offset + batch.offset_of(cell);
    }
    for (const Column* child : column.children()) {
      std::size_t index = 0;
      for (Value& part : values_of(batch, *child)) values.at((*child)[index++].parent).parts.push_back(std::move(part));
    }
    for (Value& value : values) {
      sort_stably(value.parts, [](const Value& a, const Value& b) {
        return std::tie(a.offset, a.name) < std::tie(b.offset, b.name);
      });
    }
    return values;
  }
};

}}}  // namespace widen
