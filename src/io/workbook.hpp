// What a workbook knows beside the cells of a sheet: which sheet is read, its texts and its number formats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/archives.hpp"
#include "widen/detail/formats/xml_events.hpp"
#include "widen/detail/values/sheet_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gathers a text that may come in runs of different fonts, as a handler of XmlEvents.
class RichText {
 public:
  /// An `rPh` has only the pronunciation of Japanese signs.
  void open(XmlName name) {
    is_in_sounds_ = is_in_sounds_ || name == "rPh";
    is_in_text_ = name == "t" && !is_in_sounds_;
  }
  void close(XmlName name) {
    is_in_sounds_ = is_in_sounds_ && name != "rPh";
    is_in_text_ = false;
  }
  bool is_in_text() const { return is_in_text_; }

 private:
  bool is_in_sounds_ = false;
  bool is_in_text_ = false;
};

/// Appends a stored text as a cell of CSV with quotes. An empty one is no value.
void append_sheet_text(std::string& out, std::string_view stored);

struct Workbook {
  std::string sheet;  ///< This is the path of the part with the cells. It is empty if no sheet has any.
  bool counts_from_1904 = false;
  std::vector<NumberStyle> styles;  ///< A cell names one by its position.
  std::string texts;                ///< The shared texts follow one another, as `append_sheet_text` writes them.
  std::vector<std::size_t> text_starts{0};
};

Result<Workbook> open_workbook(const InputFile& file, const Options& options, UnpackLimit& limit);

/// Gives none unless all of the text is a whole number.
WIDEN_INLINE std::optional<std::uint64_t> index_in(std::string_view text) {
  std::uint64_t index = 0;
  for (const char c : text) {
    if (!is_digit(c)) return std::nullopt;
    index = 10 * index + static_cast<std::uint64_t>(c - '0');
  }
  return text.empty() || text.size() > 18 ? std::nullopt : std::optional(index);
}

}}}  // namespace widen
