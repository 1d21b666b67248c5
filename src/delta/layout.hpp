// How a table's columns lie in its data files: under which names, and which of them are left out.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "delta/actions.hpp"
#include "widen/detail/columns/array.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* column_id_key = "delta.columnMapping.id";
inline constexpr const char* last_column_id_key = "delta.columnMapping.maxColumnId";
/// A tag on a data file, whose value is a format version: the file has no column that was undecided.
inline constexpr const char* own_file_tag = "widen";

/// Gives the same columns under the names that the files use. They read every form of a value, as declared ones do.
std::vector<Field> physical_fields(std::vector<Field> fields, bool is_mapped);

void drop_void_fields(Type& type);

void drop_void_fields(Array& column);

struct Layout {
  std::vector<Field> physical;          ///< Every column.
  std::vector<std::size_t> partitions;  ///< Positions in `physical`.
  std::vector<std::size_t> stored;
  Schema in_files;
  bool leaves_out_undecided = true;

  static Result<Layout> of(const Metadata& metadata);

 private:
  void choose_stored();
};

/// The log holds only UTF-8, and takes the empty text for null.
bool is_partition_text(std::string_view text);

/// Polars takes a partition's value from its folder's name. It decodes the value and not the name of the column, so the
/// name keeps every character that a path can have.
std::string partition_folder(const std::string& name, const std::optional<std::string>& value);

/// A value of the log as a folder's name spells it. Other writers, and release 0.1.0, give a TIMESTAMP there no T and
/// no Z, and Polars cannot open a table whose folders mix the two spellings.
std::optional<std::string> folder_text(const Type& type, std::optional<std::string> text);

/// A value as the log spells it.
Result<std::optional<std::string>> partition_text(const Field& field, const Array& column, std::size_t row);

/// Gives one row with the value of a file's partition. A time without a zone is in UTC.
Result<Array> partition_value(const Field& field, const DataFile& file);

}}}  // namespace widen
