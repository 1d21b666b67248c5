#include "c/boundary.hpp"

#include <cerrno>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include "widen/detail/columns/released.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

widen_error no_memory{WIDEN_BAD_INPUT,
                      "[OUT_OF_MEMORY] There is not enough memory",
                      errors::out_of_memory,
                      "There is not enough memory",
                      "",
                      "",
                      0,
                      0};
widen_error refusal_of_system{WIDEN_BAD_INPUT,
                              "[IO_ERROR] The system has refused a call, such as that for a thread",
                              errors::io_error,
                              "The system has refused a call, such as that for a thread",
                              "",
                              "",
                              0,
                              0};

struct OwnedError : widen_error {
  Error error;
  std::string whole_text;
};

struct GuardedStream {
  Released<ArrowArrayStream> inner;
  int code = 0;
  const char* failure = nullptr;  ///< This is set after an exception, of which the inner stream knows nothing.

  static GuardedStream& of(ArrowArrayStream* self) { return *static_cast<GuardedStream*>(self->private_data); }

  template <class Out>
  int call(int (*callback)(ArrowArrayStream*, Out*), Out* out) noexcept {
    try {
      if (code == 0) code = callback(&inner.value, out);
    } catch (...) {
      const widen_error* const error = error_of_exception();
      failure = error->text;
      code = error == &no_memory ? ENOMEM : EIO;
    }
    if (code != 0) out->release = nullptr;
    return code;
  }
};

}  // namespace

widen_error* error_of_exception() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return &no_memory;
  } catch (...) {
    return &refusal_of_system;
  }
}

widen_error* c_error(const Error& error) {
  auto owned = std::make_unique<OwnedError>();
  Error& own = owned->error = error;
  if (own.error_class == errors::missing_feature)
    own.remedy = "The C library reads only local CSV, JSON, XML and text, plain or packed with gzip or zstd";
  owned->whole_text = printable(own.to_string());
  static_cast<widen_error&>(*owned) = {own.kind == ErrorKind::bad_usage     ? WIDEN_BAD_USAGE
                                       : own.kind == ErrorKind::new_columns ? WIDEN_NEW_COLUMNS
                                                                            : WIDEN_BAD_INPUT,
                                       owned->whole_text.c_str(),
                                       own.error_class.c_str(),
                                       own.message.c_str(),
                                       own.remedy.c_str(),
                                       own.file.c_str(),
                                       own.line,
                                       own.column};
  return owned.release();
}

void export_guarded_stream(Schema schema, Rows::Next next, ArrowArrayStream* out) {
  auto stream = std::make_unique<GuardedStream>();
  export_stream(std::move(schema), std::move(next), &stream->inner.value);
  out->private_data = stream.release();
  out->get_schema = [](ArrowArrayStream* self, ArrowSchema* exported) {
    return GuardedStream::of(self).call(GuardedStream::of(self).inner.value.get_schema, exported);
  };
  out->get_next = [](ArrowArrayStream* self, ArrowArray* exported) {
    return GuardedStream::of(self).call(GuardedStream::of(self).inner.value.get_next, exported);
  };
  out->get_last_error = [](ArrowArrayStream* self) {
    GuardedStream& own = GuardedStream::of(self);
    return own.failure != nullptr ? own.failure : own.inner.value.get_last_error(&own.inner.value);
  };
  out->release = [](ArrowArrayStream* self) {
    delete &GuardedStream::of(self);
    self->release = nullptr;
  };
}

}}}  // namespace widen

void widen_error_free(widen_error* error) {
  using namespace widen::detail;
  if (error != &no_memory && error != &refusal_of_system) delete static_cast<OwnedError*>(error);
}
