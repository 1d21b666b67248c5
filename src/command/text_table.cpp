#include <clocale>
#include <cwchar>
#include <numeric>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text_table.hpp"
#include "widen/rows.hpp"

namespace widen::tools {

namespace {

constexpr std::size_t gap = 2;

/// The start of UTF-8 text that takes up to `most` cells of a terminal, and how many it takes.
std::pair<std::string_view, std::size_t> start_within(std::string_view text, std::size_t most) {
  // Only the widths of characters come from the locale, so the user's own need not be installed or be UTF-8.
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = ::uselocale(utf8);
  std::size_t at = 0;
  std::size_t width = 0;
  for (std::mbstate_t state{}; at < text.size();) {
    wchar_t character = 0;
    const std::size_t read = std::mbrtowc(&character, &text[at], text.size() - at, &state);
    const bool is_read = read != 0 && read <= text.size() - at;
    const int cells = is_read ? ::wcwidth(character) : 1;
    const std::size_t next = width + static_cast<std::size_t>(cells < 0 ? 1 : cells);
    if (next > most) break;
    width = next;
    at += is_read ? read : 1;
  }
  ::uselocale(before);
  return {text.substr(0, at), width};
}

std::size_t width_of(std::string_view text) { return start_within(text, SIZE_MAX).second; }

class TablePrinter {
 public:
  TablePrinter(const Schema& schema, TableStyle style, const ByteSink& sink)
      : schema_(schema), style_(style), sink_(sink) {
    for (const Field& field : schema.fields) {
      names_.emplace_back(printable(field.name));
      wanted_.push_back(std::max<std::size_t>(width_of(*names_.back()), 1));
    }
  }

  Status add(const RecordBatch& batch) {
    constexpr std::size_t rows_per_page = 1000;
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      Line& line = page_.emplace_back();
      for (std::size_t i = 0; i < wanted_.size(); ++i) {
        WIDEN_ASSIGN(const ColumnView column, batch.column(i));
        WIDEN_ASSIGN(const std::optional<std::string> text, column.text(row));
        line.push_back(text ? std::optional(printable(*text)) : std::nullopt);
        wanted_[i] = std::max(wanted_[i], width_of(line.back().value_or(null_text)));
      }
      if (page_.size() == rows_per_page) WIDEN_TRY(flush());
    }
    return {};
  }

  Status finish() {
    WIDEN_TRY(flush());
    if (widths_.size() == wanted_.size()) return {};
    return sink_(painted(std::to_string(widths_.size()) + " of " + std::to_string(wanted_.size()) +
                             " columns; --to jsonl has all",
                         dim) +
                 "\n");
  }

 private:
  using Line = std::vector<std::optional<std::string>>;
  static constexpr const char* null_text = "null";
  static constexpr const char* bold = "1";
  static constexpr const char* dim = "2";
  static constexpr const char* cyan = "36";

  bool is_number(std::size_t column) const { return detail::is_number(schema_.fields[column].type.scalar); }

  /// Text gives way first, the widest first. Then columns are left out from the right.
  std::vector<std::size_t> fitted() const {
    constexpr std::size_t least_text = 12;
    const auto total = [](const std::vector<std::size_t>& widths) {
      return std::accumulate(widths.begin(), widths.end(), gap * widths.size()) - gap;
    };
    const auto capped = [&](std::size_t count, std::size_t most) {
      std::vector<std::size_t> widths(wanted_.begin(), wanted_.begin() + static_cast<std::ptrdiff_t>(count));
      for (std::size_t i = 0; i < count; ++i) {
        if (const Type& type = schema_.fields[i].type; type == string || type == binary || type.is_nested())
          widths[i] = std::min(widths[i], most);
        widths[i] = std::min(widths[i], style_.width);
      }
      return widths;
    };
    if (wanted_.empty() || total(wanted_) <= style_.width) return wanted_;
    std::size_t count = 1;
    while (count < wanted_.size() && total(capped(count + 1, least_text)) <= style_.width) ++count;
    std::size_t most = least_text;
    while (most < style_.width && total(capped(count, most + 1)) <= style_.width) ++most;
    return capped(count, most);
  }

  std::string painted(const std::string& text, const char* colour) const {
    return style_.has_colour && colour != nullptr ? "\x1b[" + std::string(colour) + "m" + text + "\x1b[0m" : text;
  }

  std::string text_of(const Line& line, const char* colour = nullptr) const {
    std::string out;
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      std::string text = line[i].value_or(null_text);
      if (width_of(text) > widths_[i]) text = std::string(start_within(text, widths_[i] - 1).first) + "…";
      const std::string filler(widths_[i] - std::min(width_of(text), widths_[i]), ' ');
      text = painted(text, colour != nullptr ? colour : !line[i] ? dim : is_number(i) ? cyan : nullptr);
      out.append(i == 0 ? 0 : gap, ' ').append(is_number(i) ? filler : "").append(text);
      if (!is_number(i) && i + 1 != widths_.size()) out += filler;
    }
    return out + "\n";
  }

  /// The header stands again wherever the widths change.
  Status flush() {
    std::string out;
    if (std::vector<std::size_t> widths = fitted(); widths != widths_) {
      widths_ = std::move(widths);
      Line ruler;
      for (const std::size_t width : widths_) ruler.emplace_back(std::string(width, '-'));
      out = text_of(names_, bold) + text_of(ruler, dim);
    }
    for (const Line& line : std::exchange(page_, {})) out += text_of(line);
    return sink_(out);
  }

  const Schema& schema_;
  TableStyle style_;
  const ByteSink& sink_;
  Line names_;
  std::vector<std::size_t> wanted_;
  std::vector<std::size_t> widths_;
  std::vector<Line> page_;
};

}  // namespace

Status write_table(const Rows& rows, TableStyle style, const ByteSink& sink) {
  TablePrinter printer(rows.schema, style, sink);
  const Status read = for_each_batch(rows.next, [&](const RecordBatch& batch) { return printer.add(batch); });
  const Status written = printer.finish();
  return read ? written : read;
}

}  // namespace widen::tools
