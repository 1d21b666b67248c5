// The reader of a Delta log, and all that is made of what it reads before a data file is opened. What it accepts is
// printed, and reads back the same.
#include "delta/constraints.hpp"
#include "delta/file_reader.hpp"
#include "delta/protocol.hpp"
#include "oracles/oracles.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/testing/trial.hpp"

namespace {

using namespace widen;
using namespace widen::detail;

std::string check_partitions(const Snapshot& table) {
  const Result<Layout> layout = Layout::of(table.metadata);
  for (const DataFile& file : layout ? table.live_files() : std::vector<DataFile>()) {
    if (location_of(file, "/table").empty()) return "a file has no place";
    for (const std::size_t column : layout->partitions) {
      const Field& field = layout->physical[column];
      const Result<Array> value = partition_value(field, file);
      const Result<std::optional<std::string>> text = value ? partition_text(field, *value, 0) : value.error();
      if (!text) continue;
      const Result<Array> again = partition_value(field, {"", {{field.name, *text}}});
      const auto shown = [&](const Array& one) { return JsonPrinter(field.type, one).json(0); };
      // A time with an offset may be in a year that has no four digits in UTC.
      if (again ? shown(*again) != shown(*value) : field.type != timestamp)
        return "the partition value " + shown(*value) + " does not read back";
    }
  }
  return "";
}

std::string check_metadata(const Protocol& protocol, Metadata metadata) {
  if (!check_readable(protocol, metadata) || !check_writable(protocol, metadata)) return "";
  mend_spellings(metadata.properties);
  const Metadata mended = metadata;
  mend_spellings(metadata.properties);
  const Protocol grown = protocol_for(metadata, protocol);
  if (metadata != mended || protocol_for(metadata, grown) != grown) return "mending a table once is not enough";
  Libraries libraries;
  calls_of(libraries).run_query = [](const Query&, const std::vector<QueryInput>&, const QueryRules&,
                                     const std::atomic<bool>*) {
    return Rows{{}, source_of({})};
  };
  const Status checked = check_constraints(metadata, source_of({}), libraries);
  return checked || !checked.error().error_class.empty() ? "" : "a constraint is refused without a class";
}

std::string check_log(std::string_view lines) {
  ActionParser first;
  if (!first.parse(lines)) return "";
  const std::string printed = action_lines(first.actions);
  ActionParser second;
  if (!second.parse(printed) || action_lines(second.actions) != printed) return "it does not read back: " + printed;
  Snapshot table;
  table.apply(first.actions);
  if (table.retention().count() < 0) return "the retention is negative";
  const std::string fault = check_metadata(table.protocol, table.metadata);
  return fault.empty() ? check_partitions(table) : fault;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return widen::testing::verdict(check_log(widen::testing::as_text(bytes, size)));
}
