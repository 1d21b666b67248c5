// Reads data files as rows in the table's current schema.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "delta/layout.hpp"
#include "delta/log.hpp"
#include "io/libraries.hpp"
#include "widen/detail/columns/cast.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string location_of(const DataFile& file, const std::string& root);

/// Opens the rows in the file's own schema. The columns that are not wanted may be left out.
Result<Rows> open_data_file(const DeltaLog& log, const DataFile& file, const ColumnFilter& is_wanted = {});

/// The metadata of a table that had only these of its columns.
Metadata narrowed(Metadata metadata, const Schema& columns);

/// Reads only the columns that the metadata has, and only the rows that no deletion vector names.
class DataFileReader {
 public:
  /// The log must outlive the rows.
  static Result<Rows> open(const DeltaLog& log, const Metadata& metadata, std::vector<DataFile> files);

  DataFileReader(const DeltaLog& log, const Schema& schema, Layout layout, std::vector<DataFile> files);

 private:
  Result<std::optional<RecordBatch>> next();

  Status to_table_columns(RecordBatch& batch, const DataFile& file);

  const DeltaLog& log_;
  std::shared_ptr<const Schema> schema_;
  Layout layout_;
  TextMap<std::size_t> columns_;
  std::vector<DataFile> files_;
  std::size_t position_ = 0;
  BatchSource current_;
  Field row_{"", Type::structure(layout_.physical)};
  Caster caster_{{.drops_unknown_fields = true, .ignores_zones = true}};
};

}}}  // namespace widen
