#include "sql/source_files.hpp"

#include <memory>
#include <optional>

#include "io/option_groups.hpp"
#include "loader/source_reading.hpp"
#include "read/read_options.hpp"
#include "read/reader.hpp"
#include "widen/detail/columns/summary_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status set_file_option(Options& options, const std::pair<std::string, std::string>& setting,
                       std::initializer_list<std::string_view> refused) {
  return set_option(options, setting.first, setting.second,
                    options_in({"Reading", "Files", "ignoreCorruptFiles", "ignoreMissingFiles"}, refused));
}

Result<SourceFiles> SourceFiles::select(const SqlContext& context, FileQuery query, ReadRequest request) {
  request.parser = nullptr;  // A statement names its own format.
  query.is_for_table = query.keeps_doubles = true;
  WIDEN_TRY(complete_options(request.options));
  WIDEN_ASSIGN(InputFiles inputs, FileSelection::select(query, request.options, request.libraries));
  for (const std::string& notice : std::exchange(inputs.notices, {})) context.warn(notice);
  for (const std::string& warning : std::exchange(inputs.warnings, {})) context.warn(warning);
  return SourceFiles{&context, std::move(request), std::move(inputs)};
}

Status SourceFiles::keep_readable() {
  pass_over_doubles(inputs);
  for (const std::string& notice : std::exchange(inputs.notices, {})) context->warn(notice);
  for (InputFile& file : std::exchange(inputs.files, {})) {
    if (reason_to_wait(*file.origin, file.stored(), inputs.format) != nullptr) {
      context->warn(notice_about(file.source.name, "passed over, since it is empty or still being written"));
      continue;
    }
    WIDEN_ASSIGN(const std::optional<Error> fault, file_options(request.options).ignore_corrupt_files
                                                       ? find_corruption(request, file, inputs.format)
                                                       : std::optional<Error>());
    if (fault) context->warn("skipped " + fault->to_string());
    corrupt += fault ? 1U : 0U;
    if (!fault) inputs.files.push_back(std::move(file));
  }
  return {};
}

Result<bool> SourceFiles::offer_metadata() {
  if (request.options.include_metadata) return false;
  ReadRequest silent = request;
  silent.on_change = nullptr;
  silent.on_notice = nullptr;
  silent.on_advice = nullptr;
  WIDEN_ASSIGN(const Reader plain, open_reader(for_schema_only(std::move(silent)), inputs));
  request.options.include_metadata = find_field(plain.schema().fields, metadata_column) == nullptr;
  return request.options.include_metadata.get();
}

Result<Rows> SourceFiles::open(const Schema& table, std::function<Status(const Summary&)> judge, Recipe* recipe) const {
  WIDEN_ASSIGN(Reader opened, open_reader(request, inputs, table));
  if (recipe != nullptr) *recipe = opened.recipe();
  const auto reader = std::make_shared<Reader>(std::move(opened));
  return Rows{reader->schema(), [reader, judge = std::move(judge)]() -> Result<std::optional<RecordBatch>> {
                Result<std::optional<RecordBatch>> batch = reader->next();
                if (batch) WIDEN_TRY(judge(reader->summary()));
                return batch;
              }};
}

}}}  // namespace widen
