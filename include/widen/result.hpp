// Errors as values.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

#include "widen/detail/base/escape.hpp"
#include "widen/errors.hpp"
#include "widen/version.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells what the caller can do about an error.
enum class ErrorKind : std::uint8_t {
  bad_input,       ///< Mend the input, or give the option that the remedy names.
  bad_usage,       ///< Mend the options, the hints or the schema.
  schema_evolved,  ///< The schema was saved; the same call now goes through.
  new_columns,     ///< A new column has come under failOnNewColumns, so trying again will not help.
  interrupted,     ///< The caller asked for a stop.
};

/// Tells what has failed, where, and what would help.
struct Error {
  ErrorKind kind = ErrorKind::bad_input;
  std::string error_class{};  ///< This is one of the constants in `errors`, such as "MALFORMED_RECORD".
  std::string message{};
  std::string remedy{};
  std::string file{};
  std::uint64_t line = 0;    ///< Lines count from 1. It is 0 if the error has no place.
  std::uint64_t column = 0;  ///< Columns count bytes, from 1.
  bool may_pass = false;     ///< The storage is at fault, and may recover by itself, as from an outage.

  /// Gives the error in the form `file:line:column: [CLASS] message. remedy`.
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

/// Holds a value or an Error, and is shaped like std::expected. No function of the core throws.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)), has_value_(true) {}
  Result(const Error& error) : error_(error) {}
  Result(const Result& other) requires std::is_copy_constructible_v<T> : error_(other.error_) {
    if (other) hold(other.value_);
  }
  Result(Result&& other) noexcept : error_(std::move(other.error_)) {
    if (other) hold(std::move(other.value_));
  }
  Result& operator=(Result other) noexcept {
    if (std::exchange(has_value_, false)) value_.~T();
    if (other) hold(std::move(other.value_));
    error_ = std::move(other.error_);
    return *this;
  }
  ~Result() {
    if (has_value_) value_.~T();
  }

  /// Tells whether the value may be used. Only otherwise may `error()` be.
  bool has_value() const { return has_value_; }
  explicit operator bool() const { return has_value_; }

  T& operator*() & { return *operator->(); }
  const T& operator*() const& { return *operator->(); }
  T&& operator*() && { return std::move(*operator->()); }
  T* operator->() {
    WIDEN_ASSERT(has_value_);
    return &value_;
  }
  const T* operator->() const {
    WIDEN_ASSERT(has_value_);
    return &value_;
  }
  const Error& error() const { return *error_; }

  /// Gives the value. If there is an error, it prints that and ends the program, so it is for `main` and for tests.
  const T& value() const& {
    error_.abort_if_set();
    return value_;
  }
  T value() && {
    error_.abort_if_set();
    return std::move(value_);
  }

 private:
  template <class Value>
  void hold(Value&& value) {
    new (&value_) T(std::forward<Value>(value));
    has_value_ = true;
  }

  // std::optional would do the same, and take several times as long to compile for each of the many types.
  union {
    T value_;
  };
  bool has_value_ = false;
  detail::HeldError error_;
};

/// Holds an Error or nothing.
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

/// This is the result of a call that has no value to give.
using Status = Result<void>;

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
#define WIDEN_ASSIGN_AS(result, target, ...) \
  auto&& result = (__VA_ARGS__);             \
  if (!result) return result.error();        \
  target = *static_cast<decltype(result)>(result)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/result-inl.hpp"
#endif
