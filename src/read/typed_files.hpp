// Files that bring their own schema, as rows under the reader's.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "read/request.hpp"
#include "widen/detail/convert/typed_converter.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// An empty schema takes the first inference.
Result<Evolution> evolve_typed(const FileSet& set, std::span<const InputFile> files, const Schema& schema,
                               const Options& options);

/// Converts the files of a set one after the other. The set and the schema must outlive it.
class TypedScan {
 public:
  TypedScan(const FileSet& set, const Schema& schema)
      : set_(set), schema_(schema), settings_(set.start_pass(set.inputs.files, true)) {}

  Result<std::optional<RecordBatch>> next();

  /// Gives the file of the batch that `next` has just given.
  const InputFile& current_file() const { return set_.inputs.files[position_]; }

 private:
  const FileSet& set_;
  const Schema& schema_;
  ScanSettings settings_;
  std::size_t position_ = 0;
  std::optional<Rows> file_;
  std::optional<TypedConverter> converter_;
};

}}}  // namespace widen
