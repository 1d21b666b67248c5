#include "plugins/arrow/reader.hpp"

#include <arrow/c/bridge.h>
#include <arrow/extension_type.h>
#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <new>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "io/out_of_memory.hpp"
#include "plugins/arrow/rows_per_batch.hpp"
#include "widen/detail/columns/arrow_layout.hpp"
#include "widen/detail/columns/legacy_calendar.hpp"
#include "widen/detail/columns/released.hpp"

// Arrow alone would let an ORC timestamp overflow, and the Arrow of pyarrow's wheel comes without ORC's own library.
#if __has_include(<orc/OrcFile.hh>)
#define WIDEN_HAS_ORC
#include <arrow/adapters/orc/adapter.h>
#include <orc/OrcFile.hh>
#endif

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

struct ColumnarFile {
  std::shared_ptr<void> owner;
  std::shared_ptr<arrow::RecordBatchReader> batches;
  std::vector<bool> instants;
  LegacyCalendar calendar;
  /// This tells for each leaf whether its integers are the microseconds of a TIMESTAMP_NTZ.
  std::vector<bool> local_times{};
};

/// The days from 1970 that 64 bits of nanoseconds reach, both ways.
constexpr std::int64_t nanosecond_days = INT64_MAX / 1000 / micros_per_day - 1;

/// Arrow reads INT96 as either nanoseconds or microseconds, and says nothing when a value overflows or is cut.
class Int96Survey {
 public:
  void add(parquet::ParquetFileReader& file, int column) {
    constexpr std::int64_t count = 1024;
    std::array<parquet::Int96, count> values{};
    std::array<std::int16_t, count> definitions{};
    std::array<std::int16_t, count> repetitions{};
    for (int group = 0; group < file.metadata()->num_row_groups(); ++group) {
      const auto reader = std::static_pointer_cast<parquet::Int96Reader>(file.RowGroup(group)->Column(column));
      for (std::int64_t got = 0; reader->HasNext();) {
        reader->ReadBatch(count, definitions.data(), repetitions.data(), values.data(), &got);
        for (const parquet::Int96& value : std::span(values).first(static_cast<std::size_t>(got))) {
          is_fine_ = is_fine_ || load<std::int64_t>(&value) % 1000 != 0;
          is_far_ =
              is_far_ || std::abs(std::int64_t{value.value[2]} - parquet::kJulianToUnixEpochDays) > nanosecond_days;
        }
      }
    }
  }

  arrow::Result<arrow::TimeUnit::type> unit() const {
    if (is_fine_ && is_far_)
      return arrow::Status::TypeError("INT96 times with both nanoseconds and years outside 1678 to 2261");
    return is_fine_ ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO;
  }

 private:
  bool is_fine_ = false;
  bool is_far_ = false;
};

std::map<std::string, std::string> entries_of(const arrow::KeyValueMetadata* metadata) {
  std::map<std::string, std::string> entries;
  for (std::int64_t i = 0; metadata != nullptr && i < metadata->size(); ++i)
    entries.emplace(metadata->key(i), metadata->value(i));
  return entries;
}

arrow::Result<ColumnarFile> open_parquet(const std::string& path, const ColumnFilter& is_wanted) {
  parquet::ReaderProperties settings(arrow::system_memory_pool());
  settings.enable_buffered_stream();
  settings.set_page_checksum_verification(true);
  parquet::arrow::FileReaderBuilder builder;
  ARROW_RETURN_NOT_OK(builder.OpenFile(path, false, settings));
  const std::shared_ptr<parquet::FileMetaData> facts = builder.raw_reader()->metadata();
  ColumnarFile file;
  file.calendar = LegacyCalendar::of(entries_of(facts->key_value_metadata().get()));
  Int96Survey survey;
  std::vector<int> columns;
  for (int column = 0; column < facts->num_columns(); ++column) {
    if (is_wanted && !is_wanted(facts->schema()->GetColumnRoot(column)->name())) continue;
    columns.push_back(column);
    file.instants.push_back(facts->schema()->Column(column)->physical_type() == parquet::Type::INT96);
    if (file.instants.back()) survey.add(*builder.raw_reader(), column);
  }
  parquet::ArrowReaderProperties arrow_settings(false);
  ARROW_ASSIGN_OR_RAISE(const arrow::TimeUnit::type unit, survey.unit());
  arrow_settings.set_coerce_int96_timestamp_unit(unit);
  arrow_settings.set_pre_buffer(false);
  arrow_settings.set_arrow_extensions_enabled(true);
  arrow_settings.set_batch_size(batch_rows(parquet_row_weight(*builder.raw_reader(), columns), columns.size()));
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<parquet::arrow::FileReader> reader,
                        builder.memory_pool(arrow::system_memory_pool())->properties(arrow_settings)->Build());
  std::vector<int> groups(static_cast<std::size_t>(facts->num_row_groups()));
  std::iota(groups.begin(), groups.end(), 0);
  ARROW_ASSIGN_OR_RAISE(file.batches, reader->GetRecordBatchReader(groups, columns));
  file.owner = std::move(reader);
  return file;
}

#ifdef WIDEN_HAS_ORC

RowWeight orc_row_weight(const orc::Reader& file, const orc::Statistics& columns) {
  const auto rows = static_cast<double>(std::max<std::uint64_t>(file.getNumberOfRows(), 1));
  double texts = 0;
  for (std::uint32_t i = 0; i < columns.getNumberOfColumns(); ++i) {
    const auto* const column = dynamic_cast<const orc::StringColumnStatistics*>(columns.getColumnStatistics(i));
    if (column != nullptr && column->hasTotalLength()) texts += static_cast<double>(column->getTotalLength());
  }
  return {std::max(4 * static_cast<double>(file.getContentLength()), texts) / rows +
          8.0 * columns.getNumberOfColumns()};
}

/// Arrow reads every ORC time as nanoseconds, and says nothing when they overflow.
arrow::Status check_orc_times(const orc::Statistics& columns) {
  for (std::uint32_t i = 0; i < columns.getNumberOfColumns(); ++i) {
    const auto* const times = dynamic_cast<const orc::TimestampColumnStatistics*>(columns.getColumnStatistics(i));
    if (times == nullptr || !times->hasMinimum() || !times->hasMaximum()) continue;
    if (std::max(-times->getMinimum(), times->getMaximum()) / (micros_per_day / 1000) > nanosecond_days)
      return arrow::Status::TypeError("an ORC timestamp outside the years 1678 to 2261");
  }
  return arrow::Status::OK();
}

/// Spark stores a TIMESTAMP_NTZ as a number, and names its own type in an attribute.
void list_local_times(const orc::Type& type, std::vector<bool>& leaves) {
  constexpr const char* spark_type_key = "spark.sql.catalyst.type";
  for (std::uint64_t i = 0; i < type.getSubtypeCount(); ++i) list_local_times(*type.getSubtype(i), leaves);
  if (type.getSubtypeCount() != 0) return;
  leaves.push_back(type.getKind() == orc::LONG && type.hasAttributeKey(spark_type_key) &&
                   type.getAttributeValue(spark_type_key) == "timestamp_ntz");
}

arrow::Result<ColumnarFile> open_orc(const std::string& path) {
  ARROW_ASSIGN_OR_RAISE(const auto input, arrow::io::ReadableFile::Open(path, arrow::system_memory_pool()));
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::adapters::orc::ORCFileReader> reader,
                        arrow::adapters::orc::ORCFileReader::Open(input, arrow::system_memory_pool()));
  const std::unique_ptr<orc::Reader> facts = orc::createReader(orc::readLocalFile(path), {});
  const std::unique_ptr<orc::Statistics> columns = facts->getStatistics();
  ARROW_RETURN_NOT_OK(check_orc_times(*columns));
  ColumnarFile file;
  list_local_times(facts->getType(), file.local_times);
  file.calendar.has_dates = facts->hasMetadataValue(spark_version_key);  // In ORC, Spark knows no other calendar.
  ARROW_ASSIGN_OR_RAISE(
      file.batches,
      reader->GetRecordBatchReader(batch_rows(orc_row_weight(*facts, *columns), columns->getNumberOfColumns()), {}));
  file.owner = std::move(reader);
  return file;
}

#endif

/// Parts of Arrow, Parquet and ORC throw.
template <class Call>
auto guarded(Call call) -> Result<typename decltype(call())::ValueType> {
  try {
    auto result = call();
    if (result.ok()) return *std::move(result);
    if (result.status().IsOutOfMemory()) return out_of_memory();
    const std::string problem = printable(result.status().message());
    if (!result.status().IsTypeError() && !result.status().IsNotImplemented()) return corrupt_file(problem);
    return unsupported_type("a type or a codec (" + problem + ")");
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const std::exception& failure) {
    return corrupt_file(printable(failure.what()));
  }
}

/// Gives the leaves that Arrow has mistaken the formats of their times. INT96 times are in UTC, although it gives them
/// no zone.
void mark_times(ArrowSchema& field, const ColumnarFile& file, std::size_t& leaf) {
  for (ArrowSchema* child : std::span(field.children, static_cast<std::size_t>(field.n_children)))
    mark_times(*child, file, leaf);
  if (field.n_children != 0) return;
  if (leaf < file.instants.size() && file.instants[leaf]) field.format = field.format[2] == 'n' ? "tsn:UTC" : "tsu:UTC";
  if (leaf < file.local_times.size() && file.local_times[leaf]) field.format = "tsu:";
  ++leaf;
}

/// The C interface cuts a name at a NUL.
void restore_names(std::vector<Field>& fields, const arrow::FieldVector& own, bool are_named = true) {
  for (std::size_t i = 0; i < std::min(fields.size(), own.size()); ++i) {
    if (are_named && own[i]->name().find('\0') != std::string::npos) fields[i].name = spell_out(own[i]->name(), false);
    const arrow::DataType* type = own[i]->type().get();
    if (type->id() == arrow::Type::EXTENSION)
      type = static_cast<const arrow::ExtensionType*>(type)->storage_type().get();
    if (type->id() == arrow::Type::MAP) type = type->field(0)->type().get();
    restore_names(fields[i].type.fields, type->fields(), fields[i].type.id() == TypeId::structure);
  }
}

Result<std::optional<RecordBatch>> next_batch(const ColumnarFile& file, const ArrowSchema& schema) {
  Released<ArrowArray> columns;
  WIDEN_TRY(guarded([&]() -> arrow::Result<bool> {
    ARROW_ASSIGN_OR_RAISE(const auto batch, file.batches->Next());
    if (batch) ARROW_RETURN_NOT_OK(batch->Validate());
    if (batch) ARROW_RETURN_NOT_OK(arrow::ExportRecordBatch(*batch, &columns.value));
    return true;
  }));
  if (columns.value.release == nullptr) return std::optional<RecordBatch>();
  WIDEN_ASSIGN(RecordBatch batch, import_columns(&schema, &columns.value));
  Schema named = *batch.schema;
  restore_names(named.fields, file.batches->schema()->fields());
  batch.schema = std::make_shared<const Schema>(std::move(named));
  WIDEN_TRY(file.calendar.rebase(batch.arrays, file.instants));
  return std::optional(std::move(batch));
}

}  // namespace

Result<Rows> open_columnar(const std::string& path, FileFormat format, const ColumnFilter& is_wanted) {
  WIDEN_TRY(Descriptor::open(path));
#ifdef WIDEN_HAS_ORC
  const Result<ColumnarFile> file =
      guarded([&] { return format == FileFormat::orc ? open_orc(path) : open_parquet(path, is_wanted); });
#else
  if (format == FileFormat::orc)
    return usage_error(errors::missing_feature, "ORC needs Apache ORC's C++ library",
                       "Build with it, as tools/build does from conda-forge");
  const Result<ColumnarFile> file = guarded([&] { return open_parquet(path, is_wanted); });
#endif
  WIDEN_TRY(file);
  const auto exported = std::make_shared<Released<ArrowSchema>>();
  WIDEN_TRY(guarded([&]() -> arrow::Result<bool> {
    ARROW_RETURN_NOT_OK(arrow::ExportSchema(*file->batches->schema(), &exported->value));
    return true;
  }));
  std::size_t leaf = 0;
  mark_times(exported->value, *file, leaf);
  WIDEN_ASSIGN(Schema schema, import_schema(&exported->value));
  restore_names(schema.fields, file->batches->schema()->fields());
  return Rows{std::move(schema), [file = *file, exported] { return next_batch(file, exported->value); }};
}

}}}  // namespace widen
