#include "command/endings.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "widen/detail/base/text.hpp"

namespace widen::tools {

namespace {

struct Ending {
  std::string_view text;
  std::array<std::string_view, 5> formats{};  ///< These may be written to such a file. The first is the usual one.
  bool is_for_rows = true;
};

constexpr std::array<Ending, 23> endings{{{".csv", {"csv"}},
                                          {".jsonl", {"jsonl"}},
                                          {".ndjson", {"jsonl"}},
                                          {".json", {"jsonl", "spark", "jsonschema", "recipe"}},
                                          {".parquet", {"parquet"}},
                                          {".arrow", {"arrow"}},
                                          {".arrows", {"arrow"}},
                                          {".ddl", {"ddl", "postgres", "duckdb", "bigquery", "sqlite"}, false},
                                          {".tsv"},
                                          {".psv"},
                                          {".xlsx"},
                                          {".xls"},
                                          {".ods"},
                                          {".xml"},
                                          {".html"},
                                          {".avro"},
                                          {".orc"},
                                          {".feather"},
                                          {".gz"},
                                          {".zst"},
                                          {".bz2"},
                                          {".xz"},
                                          {".zip"}}};

const Ending* ending_of(const std::string& path) {
  const std::string own = detail::fold_case(std::filesystem::path(path).extension().string());
  const auto* const found =
      std::find_if(endings.begin(), endings.end(), [&](const Ending& ending) { return ending.text == own; });
  return found == endings.end() ? nullptr : found;
}

}  // namespace

std::string_view row_format_of_ending(const std::string& path) {
  const Ending* const ending = ending_of(path);
  return ending != nullptr && ending->is_for_rows ? ending->formats[0] : "";
}

std::string problem_of_ending(const std::string& path, const std::string& format) {
  const Ending* const ending = ending_of(path);
  if (ending == nullptr || std::ranges::count(ending->formats, format) != 0) return "";
  return "--output ends in " + std::string(ending->text) + ", and " +
         (ending->formats[0].empty()
              ? "widen writes no such file. Give it the ending of a format of --to"
              : "would get the format " + format + ". Give it another ending, or choose its format with --to");
}

}  // namespace widen::tools
