// The files that COPY INTO and read_files name, and the options that they may give.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "widen/adapters/loader/source_reading.hpp"
#include "widen/adapters/sql/context.hpp"
#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// An option of a statement that reads files once.
inline Status set_file_option(Options& options, const std::pair<std::string, std::string>& setting,
                              std::initializer_list<std::string_view> refused) {
  return set_option(options, setting.first, setting.second,
                    options_in({"Reading", "Files", "ignoreCorruptFiles", "ignoreMissingFiles"}, refused));
}

/// Is made once for a statement, so that each of its passes and attempts sees the same files.
struct SourceFiles {
  const SqlContext* context;
  ReadRequest request;
  InputFiles inputs;
  std::uint64_t corrupt = 0;

  static Result<SourceFiles> select(const SqlContext& context, FileQuery query, ReadRequest request) {
    request.parser = nullptr;  // A statement names its own format.
    query.is_for_table = query.keeps_doubles = true;
    WIDEN_TRY(complete_options(request.options));
    WIDEN_ASSIGN(InputFiles inputs, FileSelection::select(query, request.options, request.libraries));
    for (const std::string& notice : std::exchange(inputs.notices, {})) context.warn(notice);
    for (const std::string& warning : std::exchange(inputs.warnings, {})) context.warn(warning);
    return SourceFiles{&context, std::move(request), std::move(inputs)};
  }

  /// Leaves out second paths to a file, files that are empty or still being written and, if asked to, corrupt ones.
  Status keep_readable() {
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

  /// Adds `_metadata` for a statement that names it. False if the rows have a column of that name anyway.
  Result<bool> offer_metadata() {
    if (request.options.include_metadata) return false;
    ReadRequest silent = request;
    silent.on_change = nullptr;
    silent.on_notice = nullptr;
    silent.on_advice = nullptr;
    WIDEN_ASSIGN(const Reader plain, open_reader(std::move(silent), inputs));
    request.options.include_metadata = find_field(plain.schema().fields, metadata_column) == nullptr;
    return request.options.include_metadata.get();
  }

  /// `judge` is shown the summary after each batch. If given, `recipe` gets how the files are read.
  Result<Rows> open(const Schema& table, std::function<Status(const Summary&)> judge, Recipe* recipe = nullptr) const {
    WIDEN_ASSIGN(Reader opened, open_reader(request, inputs, table));
    if (recipe != nullptr) *recipe = opened.recipe();
    const auto reader = std::make_shared<Reader>(std::move(opened));
    return Rows{reader->schema(), [reader, judge = std::move(judge)]() -> Result<std::optional<RecordBatch>> {
                  Result<std::optional<RecordBatch>> batch = reader->next();
                  if (batch) WIDEN_TRY(judge(reader->summary()));
                  return batch;
                }};
  }
};

}}}  // namespace widen
