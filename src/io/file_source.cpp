// Where files come from.

#include <string>

#include "widen/adapters/file_source.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

Result<bool> FileSource::take_away(const StoredFile& file, const std::string& to) {
  WIDEN_TRY(to.empty() ? remove(file.path) : move(file.path, to));
  return true;
}

Status FileSource::move(const std::string& from, const std::string& /*to*/) { return read_only(from); }

Status FileSource::remove(const std::string& path) { return read_only(path); }

Error FileSource::read_only(const std::string& path) {
  return detail::input_error(errors::unsupported_option, "This source cannot be cleaned", "Leave out cleanSource",
                             path);
}

}}  // namespace widen
