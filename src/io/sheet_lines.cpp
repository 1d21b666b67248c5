#include "io/sheet_lines.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/progress.hpp"
#include "io/read_ahead.hpp"
#include "io/workbook.hpp"
#include "io/workbook_part.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Holds the rows that were read and are not yet lines. Only cells with a value are there.
struct SheetRows {
  struct Value {
    std::size_t column = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  struct Row {
    std::uint64_t number = 0;
    std::size_t values_end = 0;
  };

  std::string text;
  std::vector<Value> values;
  std::vector<Row> rows;

  std::size_t whole_values() const { return rows.empty() ? 0 : rows.back().values_end; }

  /// The values of a row that has not ended stay.
  void forget_whole_rows() {
    values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(whole_values()));
    rows.clear();
    const std::size_t start = values.empty() ? text.size() : values[0].begin;
    text.erase(0, start);
    for (Value& value : values) value = {value.column, value.begin - start, value.end - start};
  }
};

/// This is the handler of XmlEvents for a sheet.
class CellReader {
 public:
  SheetRows found;
  Status status;

  CellReader(const Workbook& book, const UnpackLimit& limit) : book_(book), limit_(limit), room_(limit.left()) {}

  void open(const XmlTag& tag) {
    if (tag.name == "c") return open_cell(tag);
    if (tag.name == "row") {
      row_ = index_in(tag["r"]).value_or(row_ + 1);
      next_column_ = 0;
    }
    if (!is_in_cell_) return;
    rich_.open(tag.name);
    has_formula_ = has_formula_ || tag.name == "f";
    has_result_ = has_result_ || tag.name == "v";
    gathered_ = tag.name == "f" ? &formula_ : rich_.is_in_text() ? &inline_text_ : tag.name == "v" ? &value_ : nullptr;
  }

  void text(std::string_view part) {
    if (gathered_ != nullptr) gathered_->append(part);
  }

  void close(XmlName name) {
    gathered_ = nullptr;
    if (name == "c") return close_cell();
    if (name == "row") return close_row();
    rich_.close(name);
  }

 private:
  enum class Kind : std::uint8_t { number, shared_text, text, truth, iso_date };

  static constexpr std::size_t most_columns = 16'384;

  void fail(const std::string& problem) {
    if (status) status = damaged_workbook("row " + std::to_string(row_) + " " + problem);
  }

  void open_cell(const XmlTag& tag) {
    std::size_t column = 0;
    for (const char c : tag["r"]) {
      if (!is_letter(c) || column > most_columns) break;
      column = column * 26 + static_cast<std::size_t>(lower(c) - 'a' + 1);
    }
    next_column_ = column == 0 ? next_column_ + 1 : column;
    const XmlName kind{tag["t"]};
    kind_ = kind.text.empty() || kind == "n" ? Kind::number
            : kind == "s"                    ? Kind::shared_text
            : kind == "b"                    ? Kind::truth
            : kind == "d"                    ? Kind::iso_date
                                             : Kind::text;
    const std::uint64_t style =
        kind_ == Kind::number || kind_ == Kind::iso_date ? index_in(tag["s"]).value_or(0) : UINT64_MAX;
    style_ = style < book_.styles.size() ? book_.styles[style] : NumberStyle::number;
    is_in_cell_ = true;
    has_formula_ = has_result_ = false;
    value_.clear();
    formula_.clear();
    inline_text_.clear();
  }

  void close_cell() {
    is_in_cell_ = false;
    if (!status) return;
    const std::size_t begin = found.text.size();
    append_value(found.text);
    const std::size_t size = found.text.size() - begin;
    if (size == 0) return;
    if (next_column_ > most_columns) return fail("has a cell past the last column");
    // Many cells may name one long text.
    if (size > room_) status = limit_.exceeded();
    room_ -= std::min<std::uint64_t>(size, room_);
    found.values.push_back({next_column_ - 1, begin, found.text.size()});
  }

  void append_value(std::string& out) {
    if (!inline_text_.empty()) return append_sheet_text(out, inline_text_);
    const std::string_view value = kind_ == Kind::text ? value_ : trim(value_);
    // A program that only writes workbooks may store no result. The formula is then all that the cell has.
    if (value.empty() && has_formula_ && !(has_result_ && kind_ == Kind::text))
      return append_sheet_text(out, "=" + formula_);
    if (value.empty()) return;
    if (kind_ == Kind::shared_text) return append_shared_text(out, value);
    if (kind_ == Kind::truth && (value == "0" || value == "1" || value == "false" || value == "true")) {
      out += value == "1" || value == "true" ? "true" : "false";
    } else if (kind_ == Kind::iso_date && is_iso(value)) {
      const bool is_day = style_ == NumberStyle::date && value.substr(10) == "T00:00:00";
      out += is_day ? value.substr(0, 10) : value;
    } else if (kind_ != Kind::number || !(append_time(out, value) || append_sheet_number(out, value))) {
      append_sheet_text(out, value);
    }
  }

  static bool is_iso(std::string_view value) {
    const auto is_part = [](char c) { return is_digit(c) || is_among(c, '-', ':', '.', '+', 'T', 'Z'); };
    return value.size() >= 10 && value[4] == '-' && value[7] == '-' && std::all_of(value.begin(), value.end(), is_part);
  }

  bool append_time(std::string& out, std::string_view value) const {
    const std::optional<double> serial = style_ == NumberStyle::number ? std::nullopt : sheet_double(value);
    return serial && append_sheet_time(out, *serial, style_, book_.counts_from_1904);
  }

  void append_shared_text(std::string& out, std::string_view value) {
    const std::uint64_t index = index_in(value).value_or(UINT64_MAX);
    if (index >= book_.text_starts.size() - 1) return fail("names a text that is not there");
    out.append(book_.texts, book_.text_starts[index], book_.text_starts[index + 1] - book_.text_starts[index]);
  }

  void close_row() {
    const std::span own = std::span(found.values).subspan(found.whole_values());
    if (own.empty()) return;
    const auto is_not_before = [](const SheetRows::Value& a, const SheetRows::Value& b) {
      return a.column >= b.column;
    };
    if (std::adjacent_find(own.begin(), own.end(), is_not_before) != own.end()) {
      std::sort(own.begin(), own.end(), std::not_fn(is_not_before));
      if (std::adjacent_find(own.begin(), own.end(), is_not_before) != own.end()) fail("has two values in one cell");
    }
    found.rows.push_back({row_, found.values.size()});
  }

  const Workbook& book_;
  const UnpackLimit& limit_;
  std::uint64_t room_;
  std::uint64_t row_ = 0;
  std::size_t next_column_ = 0;  ///< This is the number, from 1, of the cell at hand.
  Kind kind_ = Kind::number;
  NumberStyle style_ = NumberStyle::number;
  bool is_in_cell_ = false;
  bool has_formula_ = false;
  bool has_result_ = false;
  RichText rich_;
  std::string value_;
  std::string formula_;
  std::string inline_text_;
  std::string* gathered_ = nullptr;
};

class SheetLines {
 public:
  SheetLines(const InputFile& file, const Options& options) : limit_(file, options), limit_of_lines_(limit_) {}

  Status open(const InputFile& file, const Options& options, std::atomic<std::uint64_t>* counter, bool reads_ahead) {
    stop_ = file.libraries.stop;
    WIDEN_TRY(book_ = open_workbook(file, options, limit_));
    if (book_->sheet.empty()) return {};
    WIDEN_ASSIGN(ByteStream bytes, open_part(file, book_->sheet, limit_, counter));
    cells_.emplace(*book_, limit_of_lines_);
    reader_.emplace(reads_ahead ? read_ahead(std::move(bytes)) : std::move(bytes), book_->sheet, *cells_);
    return {};
  }

  Result<std::size_t> read(std::span<char> space) {
    while (given_ == lines_.size() && reader_ && (next_row_ < cells_->found.rows.size() || !reader_->has_ended())) {
      lines_.clear();
      given_ = 0;
      if (next_row_ == cells_->found.rows.size()) WIDEN_TRY(read_rows());
      WIDEN_TRY(write_lines());
    }
    const std::size_t size = lines_.copy(space.data(), space.size(), given_);
    given_ += size;
    return size;
  }

 private:
  static constexpr std::size_t sample_rows = 1000;
  static constexpr std::size_t sample_bytes = std::size_t{4} << 20U;

  /// The first rows tell which columns are in use. What a sheet says of its own size counts empty cells too, and is
  /// often wrong.
  Status read_rows() {
    SheetRows& found = cells_->found;
    found.forget_whole_rows();
    next_row_ = 0;
    const auto has_enough = [&] {
      return !found.rows.empty() &&
             (end_column_ != 0 || found.rows.size() >= sample_rows || found.text.size() >= sample_bytes);
    };
    while (!reader_->has_ended() && !has_enough()) {
      WIDEN_TRY(check_stop(stop_));
      WIDEN_TRY(reader_->step());
      WIDEN_TRY(cells_->status);
    }
    if (reader_->has_ended() && found.values.size() != found.whole_values())
      return damaged_workbook("a cell stands in no row");
    if (end_column_ != 0) return {};
    for (const SheetRows::Value& value : std::span(found.values).first(found.whole_values())) {
      first_column_ = std::min(first_column_, value.column);
      end_column_ = std::max(end_column_, value.column + 1);
    }
    return {};
  }

  Status write_lines() {
    constexpr std::size_t enough = std::size_t{256} << 10U;
    const SheetRows& found = cells_->found;
    for (; next_row_ < found.rows.size() && lines_.size() < enough; ++next_row_) {
      const SheetRows::Row& row = found.rows[next_row_];
      const std::uint64_t gap = row.number - std::min(row.number, line_ + 1);
      WIDEN_TRY(limit_of_lines_.take(gap));
      lines_.append(gap, line_end);
      line_ += gap + 1;
      const std::size_t first = next_row_ == 0 ? 0 : found.rows[next_row_ - 1].values_end;
      const std::size_t before = lines_.size();
      write_line(std::span(found.values).subspan(first, row.values_end - first));
      WIDEN_TRY(limit_of_lines_.take(lines_.size() - before));
    }
    return {};
  }

  /// A value to the left of all the first rows goes to the end of its line, where it is rescued as one to the right is.
  void write_line(std::span<const SheetRows::Value> values) {
    const std::string& text = cells_->found.text;
    const auto inside =
        std::find_if(values.begin(), values.end(), [&](const auto& value) { return value.column >= first_column_; });
    std::size_t column = first_column_;
    const auto go_to = [&](std::size_t wanted) {
      for (; column < wanted; ++column) lines_.push_back('\t');
    };
    for (const SheetRows::Value& value : std::span(inside, values.end())) {
      go_to(value.column);
      lines_.append(text, value.begin, value.end - value.begin);
    }
    go_to(end_column_ - 1);
    for (const SheetRows::Value& value : std::span(values.begin(), inside))
      lines_.append(1, '\t').append(text, value.begin, value.end - value.begin);
    lines_.push_back(line_end);
  }

  /// Lines end with a CR, so that the line feeds in a cell do not count as rows.
  static constexpr char line_end = '\r';

  UnpackLimit limit_;
  UnpackLimit limit_of_lines_;
  const std::atomic<bool>* stop_ = nullptr;
  Result<Workbook> book_ = Workbook();
  std::optional<CellReader> cells_;
  std::optional<PartReader<CellReader>> reader_;
  std::size_t next_row_ = 0;
  std::size_t first_column_ = SIZE_MAX;
  std::size_t end_column_ = 0;
  std::uint64_t line_ = 0;
  std::string lines_;
  std::size_t given_ = 0;
};

}  // namespace

Result<ByteStream> open_sheet(const InputFile& file, const Options& options, std::atomic<std::uint64_t>* counter,
                              bool reads_ahead) {
  const auto lines = std::make_shared<SheetLines>(file, options);
  WIDEN_TRY(lines->open(file, options, counter, reads_ahead));
  return ByteStream([lines](std::span<char> space) { return lines->read(space); });
}

}}}  // namespace widen
