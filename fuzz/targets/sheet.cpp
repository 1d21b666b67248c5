// widen's own part of reading a workbook. The input has the sheet, the shared texts and the styles, with a form feed
// between them, and stands in the place of the zip archive. All kernels must give the same rows, as valid JSON.
#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/libraries.hpp"
#include "oracles/oracles.hpp"
#include "read/reader.hpp"
#include "widen/detail/simd/instruction_sets.hpp"
#include "widen/testing/trial.hpp"

namespace {

using namespace widen;
using namespace widen::detail;

class Parts final : public Archive {
 public:
  explicit Parts(const std::string& input) {
    std::vector<std::string> given = split_text(input, '\f');
    given.resize(3, "<none/>");
    parts_ = {
        {"_rels/.rels", R"(<a><Relationship Id="b" Type="officeDocument" Target="book.xml"/></a>)"},
        {"_rels/book.xml.rels", R"(<a><Relationship Id="0" Target="0"/><Relationship Id="1" Type="sharedStrings" )"
                                R"(Target="1"/><Relationship Id="2" Type="styles" Target="2"/></a>)"},
        {"book.xml", R"(<a><sheet name="a" id="0"/></a>)"},
        {"0", given[0]},
        {"1", given[1]},
        {"2", given[2]}};
  }

  Result<std::optional<ArchiveMember>> next() override {
    if (next_ == parts_.size()) return std::optional<ArchiveMember>();
    rest_ = parts_[next_].second;
    return std::optional(ArchiveMember{parts_[next_++].first});
  }

  Result<std::size_t> read(std::span<char> space) override {
    const std::size_t size = rest_.copy(space.data(), space.size());
    rest_.remove_prefix(size);
    return size;
  }

 private:
  std::vector<std::pair<std::string, std::string>> parts_;
  std::size_t next_ = 0;
  std::string_view rest_;
};

std::string rows_in(const std::string& input, const Kernels* kernels) {
  ReadRequest request{.threads = 1};
  request.options.tuning.kernels = kernels;
  request.options.max_columns = 200;
  calls_of(request.libraries).unpack = [](ByteStream packed, Compression) { return packed; };
  calls_of(request.libraries).open_archive = [&](const BytesFrom&, std::optional<std::uint64_t>) {
    return std::shared_ptr<Archive>(std::make_shared<Parts>(input));
  };
  Result<Reader> reader = open_reader(request, InputFiles{{input_in_memory("a.xlsx", input)}, FileFormat::csv, {}});
  std::string lines;
  const auto keep = [&](const RecordBatch& batch) { return lines += to_json_lines(batch), Status(); };
  const Status read = reader ? for_each_batch([&] { return reader->next(); }, keep) : reader.error();
  return read ? lines : json_string(read.error().error_class);
}

std::string check_sheet(const std::string& input) {
  // Each row that a sheet leaves out takes a line, so a far one only makes the input slow.
  for (auto at = input.find(" r="); at != std::string::npos; at = input.find(" r=", at + 1)) {
    if (input.find_first_not_of("0123456789", at + 4) > at + 8) return "";
  }
  const std::string rows = rows_in(input, nullptr);
  if (rows != rows_in(input, &reference_kernels())) return "the kernels differ: " + rows;
  if (!rows.starts_with('{')) return "";
  Options strict;
  strict.mode = ParseMode::fail_fast;
  Records records;
  return oracles::read_records(FileFormat::json, rows, strict, records) ? "" : "this is no JSON: " + rows;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return widen::testing::verdict(check_sheet(std::string(widen::testing::as_text(bytes, size))));
}
