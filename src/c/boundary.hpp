// Where C++ ends: errors become C's, and no exception passes.
#pragma once

#include <functional>

#include "widen/rows.hpp"
#include "widen/widen.h"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the error for the exception that is being handled. It needs no memory.
widen_error* error_of_exception() noexcept;

widen_error* c_error(const Error& error);

/// Runs work that gives a Status, and gives null or else its error.
template <class Work>
widen_error* guarded(const Work& work) noexcept {
  try {
    const Status status = work();
    return status ? nullptr : c_error(status.error());
  } catch (...) {
    return error_of_exception();
  }
}

/// Does what `export_stream` does, with callbacks that never throw. After a failure each call fails in the same way.
void export_guarded_stream(Schema schema, Rows::Next next, ArrowArrayStream* out);

}}}  // namespace widen
