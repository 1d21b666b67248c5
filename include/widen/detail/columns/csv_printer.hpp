// Typed rows as RFC 4180, in the spellings that PostgreSQL reads too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/columns/formulas.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class CsvPrinter {
 public:
  CsvPrinter(const Schema& schema, Formulas formulas, Buffer<char>& out)
      : schema_(schema), formulas_(formulas), out_(out) {}

  Status append_header() {
    for (const Field& field : schema_.fields) {
      if (&field != schema_.fields.data()) out_.push_back(',');
      WIDEN_TRY(append_text(field.name, field));
    }
    out_.append("\r\n", 2);
    return {};
  }

  /// Calls `after_line` whenever a line is whole. A line that fails is taken back.
  template <class AfterLine>
  Status append_rows(const RecordBatch& batch, AfterLine after_line) {
    std::vector<JsonPrinter> printers;
    printers.reserve(schema_.fields.size());
    for (std::size_t i = 0; i < schema_.fields.size(); ++i)
      printers.emplace_back(batch.schema->fields[i].type, batch.arrays.children[i]);
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      ++row_number_;
      const std::size_t start = out_.size();
      for (std::size_t i = 0; i < printers.size(); ++i) {
        if (i != 0) out_.push_back(',');
        const Array& column = batch.arrays.children[i];
        if (!column.validity[row]) continue;
        if (column.id != TypeId::string) {
          append_value(column, printers[i], row);
        } else if (Status written = append_text(column.text(row), schema_.fields[i]); !written) {
          out_.truncate(start);
          return written;
        }
      }
      out_.append("\r\n", 2);
      WIDEN_TRY(after_line());
    }
    return {};
  }

 private:
  void append_value(const Array& column, const JsonPrinter& printer, std::size_t row) {
    if (is_nested(column.id)) return append_cell(printer.json(row));
    if (column.id == TypeId::binary) {
      std::string digits = "\\x";
      for (const char byte : column.text(row)) append_hex_byte(digits, static_cast<unsigned char>(byte));
      return append_cell(digits);
    }
    // A date, a time and a NaN have quotes in JSON, and need none here.
    const std::size_t start = out_.size();
    printer.append(out_, row);
    if (out_[start] != '"') return;
    std::copy(out_.data() + start + 1, out_.end() - 1, out_.data() + start);
    out_.truncate(out_.size() - 2);
  }

  WIDEN_INLINE Status append_text(std::string_view text, const Field& column) {
    if (formulas_ == Formulas::keep || text.empty() || is_letter(text[0]) || is_digit(text[0]) || !is_formula(text))
      return append_cell(text), Status();
    if (formulas_ == Formulas::guard) return append_cell("'" + std::string(text)), Status();
    return input_error(
        errors::formula_in_output,
        "A spreadsheet would run " + cited(text) + " as a formula. It stands in " +
            (row_number_ == 0 ? "the header" : "row " + std::to_string(row_number_) + " of " + cited(column.name)),
        "Put an apostrophe before such texts with -o formulas=guard or, for a database, write them as they are with -o "
        "formulas=keep");
  }

  /// Quotes tell the empty text from a null, keep spaces at its ends, and keep PostgreSQL from taking `\.` for the end.
  WIDEN_INLINE void append_cell(std::string_view text) {
    bool needs_quotes = text.empty() || text[0] == ' ' || text.back() == ' ' || text == "\\.";
    for (const char c : text)
      needs_quotes |= (c == ',') | (c == '"') | (c == ';') | (static_cast<unsigned char>(c) < ' ');
    if (needs_quotes) {
      quoted_.clear();
      append_quoted(quoted_, text, '"');
      text = quoted_;
    }
    out_.append(text.data(), text.size());
  }

  const Schema& schema_;
  Formulas formulas_;
  Buffer<char>& out_;
  std::uint64_t row_number_ = 0;
  std::string quoted_;
};

}}}  // namespace widen
