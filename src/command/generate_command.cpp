// Writes generated documents with their answers, for parsers in other languages.
#include <filesystem>
#include <string>
#include <system_error>

#include "commands.hpp"
#include "io/descriptor.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/testing/generate.hpp"

namespace widen::tools {

namespace {

Status create_file(const std::filesystem::path& path, const std::string& bytes) {
  WIDEN_ASSIGN(Descriptor file, Descriptor::open(path, O_WRONLY | O_CREAT | O_EXCL));
  WIDEN_TRY(file.write(bytes));
  return file.close();
}

Status write_pair(const Generation& asked, const std::string& name, std::string_view entropy) {
  const auto write = [&](const auto& document) -> Status {
    WIDEN_TRY(create_file(std::filesystem::path(asked.folder) / (name + "." + asked.format), document.text));
    return create_file(std::filesystem::path(asked.folder) / (name + ".answer"),
                       testing::to_json(document.content) + "\n");
  };
  if (asked.format == "csv") return write(testing::generate_csv(entropy, asked.rules));
  if (asked.format == "xml") return write(testing::generate_xml(entropy, asked.rules));
  testing::Rules rules = asked.rules;
  rules.json_lines = asked.format == "jsonl";
  return write(testing::generate_json(entropy, rules));
}

}  // namespace

Status run_generate(const Arguments& arguments, Report& /*report*/) {
  const Generation& asked = arguments.generation;
  const char separator = asked.rules.separator;
  if (!is_ascii(separator) || is_line_end(separator) || separator == '\0' || separator == asked.rules.quote ||
      is_letter(separator) || is_digit(separator))
    return invalid_value("--sep", cited({&separator, 1}), "an ASCII sign, a space or a tab");
  WIDEN_ASSIGN(const std::string entropy,
               asked.entropy_file.empty() ? std::string() : read_whole_file(asked.entropy_file));
  std::error_code failure;
  std::filesystem::create_directories(asked.folder, failure);
  const bool is_empty = !failure && std::filesystem::is_empty(asked.folder, failure);
  if (failure) return io_error("make the folder", asked.folder, failure);
  // An answer beside another run's document would be a wrong one.
  if (!is_empty) return input_error(errors::io_error, "The folder is not empty", "Name a new one", asked.folder);

  if (!asked.entropy_file.empty()) return write_pair(asked, "0", entropy);
  const std::size_t digits = std::to_string(asked.count - 1).size();
  for (std::uint64_t number = 0; number < asked.count; ++number) {
    const std::string name = std::to_string(number);
    const std::string seed = std::to_string(stable_hash(std::to_string(asked.seed) + " " + name));
    WIDEN_TRY(write_pair(asked, std::string(digits - name.size(), '0') + name, seed));
  }
  return {};
}

}  // namespace widen::tools
