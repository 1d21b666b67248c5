// Which files of a source the options take: by name and by time.
#pragma once

#include <cstdint>
#include <string>

#include "io/glob.hpp"
#include "widen/adapters/file_source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class FileFilter {
 public:
  /// The options must be complete.
  static Result<FileFilter> make(const Options& options);

  bool takes(const StoredFile& file) const;

 private:
  static Status read_time(const std::string& name, const std::string& text, const Options& options,
                          std::int64_t& micros);

  Result<Glob> names_ = Glob();
  std::int64_t after_ = INT64_MIN;
  std::int64_t before_ = INT64_MAX;
};

}}}  // namespace widen
