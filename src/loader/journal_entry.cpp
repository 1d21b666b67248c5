#include "loader/journal_entry.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <system_error>

#include "loader/file_state.hpp"
#include "widen/detail/base/option_values.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/values/number.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

constexpr std::string_view journal_title = "widen journal ";
constexpr std::string_view journal_format = "3";
constexpr std::size_t record_fields_in_format_1 = 12;
constexpr std::size_t record_fields_in_format_2 = 16;

template <class Position, class Visit>
void visit_position(Position& position, Visit visit) {
  visit(position.id, position.committed, position.has_listed, position.format, position.digest, position.listed_micros);
}

std::string journal_field(const std::string& text) { return percent_encoded(text, "/:@._-="); }
template <class Number>
std::string journal_field(Number number) {
  return std::to_string(static_cast<std::int64_t>(number));
}
std::string journal_field(const std::optional<std::int64_t>& number) { return number ? journal_field(*number) : ""; }
std::string journal_field(const std::optional<FileFormat>& format) {
  return std::string(format ? format_names[static_cast<std::size_t>(*format)] : "");
}

bool read_journal_field(std::string_view field, std::string& text) {
  text = percent_decoded(field);
  return true;
}
template <class Number>
bool read_journal_field(std::string_view field, Number& number) {
  std::int64_t value = 0;
  const auto [end, failure] = std::from_chars(field.data(), field.data() + field.size(), value);
  number = static_cast<Number>(value);
  return failure == std::errc() && end == field.data() + field.size();
}
bool read_journal_field(std::string_view field, std::optional<std::int64_t>& number) {
  return field.empty() || read_journal_field(field, number.emplace());
}
bool read_journal_field(std::string_view field, std::optional<FileFormat>& format) {
  return field.empty() || read_value(field, format.emplace()).empty();
}

}  // namespace

std::string journal_text(const JournalEntry& entry) {
  std::string text = std::string(journal_title).append(journal_format) + "\n";
  const auto line = [&text](char letter) {
    return [&text, letter](const auto&... fields) {
      text += letter;
      ((text += " " + journal_field(fields)), ...);
      text += '\n';
    };
  };
  line('w')(entry.writer, entry.lease_millis, entry.is_whole);
  for (const FileRecord& record : entry.records) visit_record(record, line('+'));
  for (const std::string& path : entry.forgotten) line('-')(path);
  // It comes last, so that an entry that was cut short is known by its absence.
  visit_position(entry.position, line('p'));
  return text;
}

Error damaged_journal(const std::string& problem, const std::string& path) {
  return input_error(errors::invalid_checkpoint, "The checkpoint is damaged: " + problem,
                     "Restore it; a new one would load every file again", path);
}

Result<JournalEntry> parse_journal_entry(std::string_view text) {
  const auto take = [](std::string_view& rest, char separator) {
    const std::string_view part = rest.substr(0, rest.find(separator));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    return part;
  };
  const bool has_end = text.ends_with('\n');
  const std::string_view title = take(text, '\n');
  if (!title.starts_with(journal_title) || !has_end) return damaged_journal("this is no whole entry of its journal");
  const std::string_view format = title.substr(journal_title.size());
  if (format != journal_format && format != "1" && format != "2") {
    return input_error(errors::unsupported_format_version, "The checkpoint's journal has format " + cited(format),
                       "Open it with a later release of widen");
  }
  JournalEntry entry;
  while (!text.empty()) {
    std::string_view line = take(text, '\n');
    const std::string_view letter = take(line, ' ');
    bool is_good = false;
    const auto read = [&](auto&... fields) {
      std::size_t fields_left = format == "1"   ? record_fields_in_format_1
                                : format == "2" ? record_fields_in_format_2
                                                : SIZE_MAX;
      const auto read_one = [&](auto& field) {
        if (fields_left == 0) return true;
        --fields_left;
        return read_journal_field(take(line, ' '), field);
      };
      is_good = (read_one(fields) && ...) && line.empty();
    };
    if (letter == "w") read(entry.writer, entry.lease_millis, entry.is_whole);
    if (letter == "+") visit_record(entry.records.emplace_back(), read);
    if (letter == "-") read(entry.forgotten.emplace_back());
    if (letter == "p") visit_position(entry.position, read);
    if (!is_good) break;
    if (letter == "p" && text.empty()) return entry;
  }
  return damaged_journal("a line of this entry is missing or cannot be read");
}

}}}  // namespace widen
