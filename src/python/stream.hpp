// Rows as Python's engines want them: any number of Arrow streams, each with all the rows.
#pragma once

#include <Python.h>
#include <unistd.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "call.hpp"
#include "widen/adapters/read/cluster.hpp"

namespace widen::tools {

using namespace detail;

inline bool holds_gil() {
#ifdef Py_LIMITED_API
  return PyThreadState_GetDict() != nullptr;  // From Python 3.12 on, a thread has a state only while it holds the GIL.
#else
  return PyGILState_Check() != 0;
#endif
}

/// Engines call a stream with and without the GIL.
template <class Work>
auto without_gil(Work work) {
  const std::unique_ptr<PyThreadState, void (*)(PyThreadState*)> released(holds_gil() ? PyEval_SaveThread() : nullptr,
                                                                          PyEval_RestoreThread);
  return work();
}

/// Ctrl-C, for rows that the main thread takes in one long call. No other thread may wait for the GIL here, since an
/// engine could hold it while it waits for that thread.
inline Status check_interrupt() {
  if (::gettid() != ::getpid()) return {};
  const nb::gil_scoped_acquire locked;
  if (PyErr_CheckSignals() == 0) return {};
  const nb::python_error raised;
  // The engine knows only its own errors. Python raises this one again once the engine has returned.
  if (raised.matches(PyExc_KeyboardInterrupt)) PyErr_SetInterrupt();
  return Error{ErrorKind::interrupted, errors::interrupted,
               std::string("Stopped by ") + nb::repr(raised.value()).c_str()};
}

/// Holds one pass over the rows.
struct Pass {
  BatchSource next;
  std::function<Summary()> summary;

  static Pass over(Reader reader) {
    const auto kept = std::make_shared<Reader>(std::move(reader));
    return {[kept] { return kept->next(); }, [kept] { return kept->summary(); }};
  }

  static Pass over(BatchSource rows) {
    const auto sum = std::make_shared<Summary>();
    return {[sum, next = std::move(rows)] {
              Result<std::optional<RecordBatch>> batch = next();
              if (batch && *batch) {
                (*batch)->summary.rows = (*batch)->rows();
                sum->merge((*batch)->summary);
              }
              return batch;
            },
            [sum] { return *sum; }};
  }
};

class RepeatableRead : public std::enable_shared_from_this<RepeatableRead> {
 public:
  using Open = std::function<Result<Pass>()>;

  RepeatableRead(Schema columns, std::optional<Pass> first, Open open)
      : schema(std::move(columns)), again(std::move(open)), unused_(std::move(first)) {}

  /// Opens the first pass now. Later ones read the same files under the same schema.
  static std::shared_ptr<RepeatableRead> of(ReadRequest request) {
    Reader first = must(Reader::open(request));
    must(apply_recipe(request.options, first.recipe()));
    // They have nothing new to tell. `on_change` is not called again, and keeps the call alive.
    request.on_notice = nullptr;
    request.on_advice = nullptr;
    request.on_malformed = nullptr;
    request.progress = nullptr;
    const auto later = [request, task = ReadTask{first.sources(), first.format()},
                        settled = first.settled()]() -> Result<Pass> {
      WIDEN_ASSIGN(Reader reader, open_task(request, task, settled));
      return Pass::over(std::move(reader));
    };
    const Schema columns = first.schema();
    return std::make_shared<RepeatableRead>(columns, Pass::over(std::move(first)), later);
  }

  static std::shared_ptr<RepeatableRead> once(Schema columns, Pass pass) {
    return std::make_shared<RepeatableRead>(std::move(columns), std::move(pass), []() -> Result<Pass> {
      return Error{ErrorKind::bad_usage, errors::unsupported_feature, "These rows can be taken only once",
                   "Keep them in a table of pyarrow or Polars"};
    });
  }

  const Schema schema;
  const Open again;

  /// Gives the summary of the latest stream, so far.
  Summary summary() {
    return locked([this] { return summary_; });
  }

  /// DuckDB opens streams only for their schema, so a stream takes a pass with its first batch.
  void export_to(ArrowArrayStream* out) { export_stream(schema, batches(), out); }

  BatchSource batches() {
    return [self = shared_from_this(),
            pass = std::make_shared<std::optional<Pass>>()]() -> Result<std::optional<RecordBatch>> {
      WIDEN_TRY(check_interrupt());
      return self->locked([&] { return self->next(*pass); });
    };
  }

 private:
  template <class Look>
  auto locked(Look look) -> decltype(look()) {
    return without_gil([&] {
      const std::scoped_lock lock(mutex_);
      return look();
    });
  }

  Result<std::optional<RecordBatch>> next(std::optional<Pass>& pass) {
    if (!pass) pass = std::exchange(unused_, std::nullopt);
    if (!pass) {
      WIDEN_ASSIGN(Pass opened, again());
      pass = std::move(opened);
    }
    Result<std::optional<RecordBatch>> batch = pass->next();
    summary_ = pass->summary();
    return batch;
  }

  std::mutex mutex_;
  std::optional<Pass> unused_;
  Summary summary_;
};

using SharedRows = std::shared_ptr<RepeatableRead>;

/// Takes over the stream in a capsule of Arrow's PyCapsule interface.
inline Rows rows_in(const nb::capsule& capsule) {
  auto* const stream = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (stream == nullptr) throw nb::python_error();
  return must(without_gil([&] { return import_stream(stream); }));
}

template <class Struct, class Fill>
nb::capsule capsule_of(const char* name, Fill fill) {
  auto* const exported = new Struct{};
  fill(exported);
  return {exported, name, [](void* held) noexcept {
            const std::unique_ptr<Struct> owned(static_cast<Struct*>(held));
            if (owned->release != nullptr) owned->release(owned.get());
          }};
}

}  // namespace widen::tools
