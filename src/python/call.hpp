// What Python shares with a call of the library: its settings, its progress, what it tells, and its failure.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "io/locations.hpp"
#include "widen/adapters/request.hpp"

namespace widen::tools {

using namespace detail;

namespace nb = nanobind;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;
using Texts = std::vector<std::string>;
using Groups = std::initializer_list<std::string_view>;

// These become tuples, which _core.pyi explains.
using Pairs = std::vector<std::pair<std::string, std::string>>;
using Settings = std::tuple<Pairs, std::optional<std::string>, std::optional<bool>, unsigned>;
using ChangeTuple = std::tuple<std::string, int, Path, std::string, std::string, std::optional<std::string>,
                               std::string, std::uint64_t>;
using AdviceTuple = std::tuple<std::string, Path, std::string, std::vector<Pairs>, bool, bool>;
using MisfitTuple = std::tuple<Path, std::string, std::uint64_t, std::string, std::uint64_t, std::string>;
using PassedTuple = std::tuple<std::string, std::string, std::string, std::uint64_t>;
using SummaryTuple =
    std::tuple<std::map<std::string, std::uint64_t>, std::vector<MisfitTuple>, std::vector<PassedTuple>>;
using Told = std::tuple<std::vector<ChangeTuple>, std::vector<AdviceTuple>, Texts, Texts,
                        std::vector<std::pair<std::string, bool>>>;

struct Failure : std::exception {
  explicit Failure(Error given) : error(without_signatures(std::move(given))) {}
  Error error;
};

inline void must(const Status& status) {
  if (!status) throw Failure(status.error());
}

template <class T>
T must(Result<T> result) {
  if (!result) throw Failure(result.error());
  return *std::move(result);
}

Pairs pairs_of(const Recipe& recipe);
SummaryTuple tuple_of(const Summary& summary);

/// One thread works with it while another looks on.
class Call : public std::enable_shared_from_this<Call> {
 public:
  std::atomic<bool> stop = false;
  bool is_dry_run = false;
  ReadProgress progress;

  /// From now on `name` stands for the file that is open as `descriptor`.
  void lend(const std::string& name, int descriptor);

  /// Options outside the groups are refused. It tells this call of what happens, and keeps it alive.
  ReadRequest request_of(Texts paths, const Settings& settings, Groups groups, bool infers = false);
  /// Makes a request without the options.
  ReadRequest plain_request(Options options, unsigned threads);

  void add_change(const Change& change);
  void add_warning(const std::string& text);
  /// Gives what it was told since this was last called.
  Told take();

 private:
  std::map<std::string, LocalFile> copies_;
  std::mutex mutex_;
  Told told_;
  std::vector<Advice> advice_;  ///< It becomes lines for the log when it is taken.
};

void bind_call(nb::module_& module);
void bind_reading(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_cluster(nb::module_& module);

}  // namespace widen::tools
