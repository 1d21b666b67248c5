#include "read/typed_files.hpp"

#include <memory>
#include <string>
#include <utility>

#include "io/libraries.hpp"
#include "io/out_of_memory.hpp"
#include "read/whole_files.hpp"
#include "widen/detail/rules/evolve_typed.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The library has opened the file by its path, and keeps the descriptor to itself.
Result<Rows> checked_for_changes(Rows rows, const std::string& path, const ListedFile& listed) {
  WIDEN_ASSIGN(Descriptor opened, Descriptor::open(path));
  WIDEN_TRY(listed.check(opened));
  rows.next = [next = std::move(rows.next), listed,
               file = std::make_shared<Descriptor>(std::move(opened))]() -> Result<std::optional<RecordBatch>> {
    Result<std::optional<RecordBatch>> batch = next();
    WIDEN_TRY(listed.check(*file));
    return batch;
  };
  return rows;
}

/// Opens the rows in the file's own schema.
Result<Rows> open_typed(const FileSet& set, const InputFile& file) {
  const FileFormat format = set.inputs.format;

  if (format == FileFormat::text) return open_lines(file, set.request.options);
  if (format == FileFormat::binary_file) return open_binary_file(file, set.request.options);
  if (file.compression != Compression::none)
    return input_error(errors::unsupported_codec,
                       "This format compresses its own blocks, and is not read from a compressed file",
                       "Unpack the file");
  const std::string path = file.opened ? "/dev/fd/" + std::to_string(file.opened->number()) : file.local_path();
  Result<Rows> rows =
      file.unread ? *std::exchange(file.unread, std::nullopt) : open_typed_file(set.request.libraries, path, format);
  return rows && file.listed ? checked_for_changes(*std::move(rows), path, *file.listed) : rows;
}

}  // namespace

Result<Evolution> evolve_typed(const FileSet& set, std::span<const InputFile> files, const Schema& schema,
                               const Options& options) {
  WIDEN_ASSIGN(Evolution hinted, schema.fields.empty() ? Evolution() : evolve(schema, Profile(), options));
  TypedEvolver evolver(hinted.schema, options, options.widen_dates || set.inputs.format == FileFormat::parquet);
  for (const InputFile& file : files) {
    Result<Rows> rows = open_typed(set, file);
    WIDEN_TRY(in_file(file.source.name, rows));
    evolver.add(rows->schema, file.source);
    // An open file holds descriptors and its footer, so only the first few are kept for the pass that reads their rows.
    constexpr std::size_t most_kept = 8;
    if (file.source.order < most_kept && is_read_by_a_library(set.inputs.format)) file.unread = *std::move(rows);
  }
  Result<Evolution> step = evolver.finish();
  if (!step || schema.fields.empty()) return step;
  step->changes.insert(step->changes.begin(), hinted.changes.begin(), hinted.changes.end());
  step->warnings = std::move(hinted.warnings);
  return step;
}

Result<std::optional<RecordBatch>> TypedScan::next() {
  for (; position_ < set_.inputs.files.size(); ++position_) {
    WIDEN_TRY(settings_.check_stop());
    const InputFile& input = set_.inputs.files[position_];
    if (!file_) {
      Result<Rows> opened = open_typed(set_, input);
      WIDEN_TRY(in_file(input.source.name, opened));
      file_ = *std::move(opened);
      converter_.emplace(schema_, set_.request.options, input.source);
    }
    Result<std::optional<RecordBatch>> batch = unless_out_of_memory(file_->next);
    WIDEN_TRY(in_file(input.source.name, batch));
    if (*batch) {
      WIDEN_ASSIGN(RecordBatch rows, converter_->convert(std::move(**batch), set_.request.lists_rescued_values));
      return std::optional(std::move(rows));
    }
    if (settings_.bytes_read != nullptr) *settings_.bytes_read += input.source.size;
    file_.reset();
  }
  return std::optional<RecordBatch>();
}

}}}  // namespace widen
