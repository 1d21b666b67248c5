// The usual ways to make an error.
#pragma once

#include <string>
#include <utility>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

WIDEN_COLD inline Error input_error(std::string error_class, std::string message, std::string remedy,
                                    std::string file = {}) {
  return {ErrorKind::bad_input, std::move(error_class), std::move(message), std::move(remedy), std::move(file)};
}

WIDEN_COLD inline Error usage_error(std::string error_class, std::string message, std::string remedy) {
  return {ErrorKind::bad_usage, std::move(error_class), std::move(message), std::move(remedy), {}};
}

/// Refuses the value of an option or a setting. `shown` is already quoted.
WIDEN_COLD inline Error invalid_value(const std::string& name, const std::string& shown, const std::string& expected) {
  return usage_error(errors::invalid_option_value, name + " cannot be " + shown, "Give " + expected);
}

/// Names the file in an error about its contents.
inline Status in_file(const std::string& file, const Status& status) {
  if (status) return status;
  Error error = status.error();
  if (error.file.empty() && (error.line != 0 || error.kind == ErrorKind::bad_input)) error.file = file;
  return error;
}

template <class T>
Status in_file(const std::string& file, const Result<T>& result) {
  return result ? Status() : in_file(file, Status(result.error()));
}

}}}  // namespace widen
