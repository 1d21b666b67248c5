// The large libraries that the adapters can call.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "widen/adapters/options.hpp"
#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

struct AddedLibraries;

}  // namespace detail

/// Holds the large libraries that a program has added, with `add_arrow` and its like. A call that needs one which is
/// missing fails with MISSING_FEATURE, and says how to get it. Requests and tables keep a copy.
struct Libraries {
  /// Once this is set, a query or a pass over a table soon ends with an `interrupted` error.
  const std::atomic<bool>* stop = nullptr;

  std::shared_ptr<const detail::AddedLibraries> added{};
};

/// Lists what `write_arrow` can write.
enum class ArrowFormat : std::uint8_t { ipc_stream, parquet };

/// Writes every batch as an Arrow IPC stream, or as a Parquet file compressed with snappy.
Status write_arrow(const Rows& rows, ArrowFormat format, ByteSink sink, const Libraries& libraries);

}}  // namespace widen
