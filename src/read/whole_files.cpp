#include "read/whole_files.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "io/text_input.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/parse/batch_internals.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Appends a chunk to `text`; false at the end.
Result<bool> read_more(const ByteStream& input, std::string& text) {
  constexpr std::size_t chunk = std::size_t{256} << 10U;
  const std::size_t had = text.size();
  text.resize(had + chunk);
  WIDEN_ASSIGN(const std::size_t size, input(std::span(text).subspan(had)));
  text.resize(had + size);
  return size != 0;
}

Error row_too_large(const Options& options) {
  return input_error(errors::record_too_large,
                     "A row has more than " + std::to_string(options.max_record_size) + " bytes",
                     "Raise maxRecordSize");
}

class LineReader {
 public:
  static Schema schema() { return {{{"value", string}}}; }

  /// The options must outlive it.
  LineReader(ByteStream input, const Options& options) : input_(std::move(input)), options_(options) {}

  Result<std::optional<RecordBatch>> operator()() {
    Array rows(TypeId::structure, schema_->fields);
    while (rows.size() == 0 && has_more_) {
      WIDEN_ASSIGN(const bool has_more, read_more(input_, text_));
      has_more_ = has_more;
      WIDEN_TRY(take_lines(rows));
      if (text_.size() > options_.max_record_size) return row_too_large(options_);
    }
    return rows.size() == 0 ? std::nullopt : std::optional(RecordBatch{schema_, {}, {}, std::move(rows)});
  }

 private:
  Status take_lines(Array& rows) {
    const std::string& separator = options_.line_separator;
    const std::string_view text = text_;
    std::size_t begin = 0;
    while (begin < text.size()) {
      const std::size_t from = std::max(begin, searched_);
      std::size_t end =
          file_options(options_).whole_text ? text.size()
          : separator.empty()
              ? static_cast<std::size_t>(std::find_if(text.begin() + from, text.end(), is_line_end) - text.begin())
              : std::min(text.find(separator, from), text.size());
      // A CR at the end of a chunk may be half of a CRLF.
      if (has_more_ && end + (separator.empty() ? 1 : 0) >= text.size()) break;
      WIDEN_TRY(add_line(text.substr(begin, end - begin), rows));
      begin = end + (!separator.empty() ? separator.size() : text.substr(end, 2) == "\r\n" ? 2 : 1);
    }
    text_.erase(0, begin);
    searched_ = text_.size() - std::min(text_.size(), separator.size() + 1);
    return {};
  }

  Status add_line(std::string_view line, Array& rows) {
    if (++lines_ == 1 && line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.size() > options_.max_record_size) return row_too_large(options_);
    if (const std::size_t valid = valid_utf8_prefix(line); valid != line.size()) {
      Error error = not_utf8(line.substr(valid), lines_ == 1 && valid == 0);
      error.line = lines_;
      error.column = valid + 1;
      return error;
    }
    rows.validity.append(1, 1);
    rows.children[0].append_text(line);
    return {};
  }

  ByteStream input_;
  const Options& options_;
  std::shared_ptr<const Schema> schema_ = std::make_shared<const Schema>(schema());
  std::string text_;
  std::size_t searched_ = 0;
  std::uint64_t lines_ = 0;
  bool has_more_ = true;
};

}  // namespace

Result<Rows> open_lines(const InputFile& file, const Options& options) {
  WIDEN_ASSIGN(TextInput input, open_text(file, FileFormat::text, options, nullptr));
  return Rows{LineReader::schema(), LineReader(std::move(input.read), options)};
}

Result<Rows> open_binary_file(const InputFile& file, const Options& options) {
  if (file.source.size > options.max_record_size) return row_too_large(options);
  const Result<ByteStream> input = file_bytes(file, 0, nullptr);
  WIDEN_TRY(input);
  const Schema schema{{{"path", string}, {"modificationTime", timestamp}, {"length", int64}, {"content", binary}}};
  return Rows{schema, [input = *input, schema, &file, is_done = false]() mutable -> Result<std::optional<RecordBatch>> {
                if (std::exchange(is_done, true)) return std::optional<RecordBatch>();
                std::string content;
                for (Result<bool> has_more = true; *has_more;) WIDEN_TRY(has_more = read_more(input, content));
                Array row(TypeId::structure, schema.fields);
                row.validity.append(1, 1);
                row.children[0].append_text(spell_out(file.source.full_path(), false));
                row.children[1].append_value(file.source.modified_micros);
                row.children[2].append_value(file.source.size);
                row.children[3].append_text(content);
                return rows_of(schema, std::move(row)).next();
              }};
}

}}}  // namespace widen
