// Errors as values.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "widen/base/config.hpp"
#include "widen/base/error_classes.hpp"
#include "widen/base/escape.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// What the caller can do about an error.
enum class ErrorKind : std::uint8_t {
  bad_input,       ///< Mend the input, or give the option that the remedy names.
  bad_usage,       ///< Mend the options, the hints or the schema.
  schema_evolved,  ///< The schema was saved; the same call now goes through.
  new_columns,     ///< A new column under failOnNewColumns; trying again will not help.
  interrupted,     ///< The caller asked for a stop.
};

struct Error {
  ErrorKind kind = ErrorKind::bad_input;
  std::string error_class{};  ///< One of the constants in `errors`, such as "MALFORMED_RECORD".
  std::string message{};
  std::string remedy{};
  std::string file{};
  std::uint64_t line = 0;    ///< From 1; 0 when the error has no place.
  std::uint64_t column = 0;  ///< In bytes, from 1.
  bool may_pass = false;     ///< A fault of the storage that can go away by itself, such as an outage or a full disk.

  /// `file:line:column: [CLASS] message. remedy`
  std::string to_string() const;

  friend bool operator==(const Error&, const Error&) = default;
};

namespace detail {

/// Keeps an error off the stack, and the code that copies and destroys one out of every function that returns a Result.
class HeldError {
 public:
  HeldError() = default;
  WIDEN_COLD explicit HeldError(const Error& error) : error_(new Error(error)) {}
  HeldError(const HeldError& other) : HeldError(other ? HeldError(*other) : HeldError()) {}
  HeldError(HeldError&&) = default;
  HeldError& operator=(const HeldError& other) { return *this = HeldError(other); }
  HeldError& operator=(HeldError&&) = default;
  ~HeldError() = default;

  explicit operator bool() const { return error_ != nullptr; }
  const Error& operator*() const {
    WIDEN_ASSERT(error_ != nullptr);
    return *error_;
  }

  void abort_if_set() const {
    if (error_ == nullptr) return;
    std::fprintf(stderr, "widen: %s\n", printable(error_->to_string()).c_str());
    std::abort();
  }

 private:
  struct Deleter {
    WIDEN_COLD void operator()(const Error* error) const { delete error; }
  };
  std::unique_ptr<const Error, Deleter> error_;
};

}  // namespace detail

/// A value or an Error, shaped like std::expected.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(const Error& error) : error_(error) {}

  /// Only then may the value be used, and only otherwise `error()`.
  bool has_value() const { return value_.has_value(); }
  explicit operator bool() const { return has_value(); }
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T&& operator*() && { return *std::move(value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  const Error& error() const { return *error_; }

  /// Gives the value. If there is an error, it prints that and ends the program, so it is for `main` and for tests.
  const T& value() const& {
    error_.abort_if_set();
    return *value_;
  }
  T value() && {
    error_.abort_if_set();
    return *std::move(value_);
  }

 private:
  std::optional<T> value_;
  detail::HeldError error_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(const Error& error) : error_(error) {}

  bool has_value() const { return !error_; }
  explicit operator bool() const { return has_value(); }
  const Error& error() const { return *error_; }

  /// If there is an error, this prints it and ends the program.
  void value() const { error_.abort_if_set(); }

 private:
  detail::HeldError error_;
};

using Status = Result<void>;

namespace detail {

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

}  // namespace detail

#ifdef WIDEN_HAS_DEFINITIONS

WIDEN_API std::string Error::to_string() const {
  std::string text = file;
  if (line != 0) text += (file.empty() ? "line " : ":") + std::to_string(line) + ":" + std::to_string(column);
  if (!text.empty()) text += ": ";
  text += "[" + error_class + "] " + message + ".";
  return remedy.empty() ? text : text + " " + remedy + ".";
}

#endif

}}  // namespace widen

/// Returns the error of a Result from the enclosing function.
#define WIDEN_TRY(...)                                      \
  do {                                                      \
    if (auto&& widen_tried = (__VA_ARGS__); !widen_tried) { \
      return widen_tried.error();                           \
    }                                                       \
  } while (false)

/// Declares or assigns `target` from the value of a Result, or else returns its error from the enclosing function:
/// `WIDEN_ASSIGN(const Schema schema, parse_ddl(text));`. It is several statements, so an `if` needs braces around it.
#define WIDEN_ASSIGN(target, ...) WIDEN_ASSIGN_AS(WIDEN_PASTE(widen_result_, __COUNTER__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and declarations.
#define WIDEN_PASTE_NOW(a, b) a##b
#define WIDEN_PASTE(a, b) WIDEN_PASTE_NOW(a, b)
#define WIDEN_ASSIGN_AS(result, target, ...) \
  auto&& result = (__VA_ARGS__);             \
  if (!result) return result.error();        \
  target = *static_cast<decltype(result)>(result)
// NOLINTEND(bugprone-macro-parentheses)
