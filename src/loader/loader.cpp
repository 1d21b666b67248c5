#include "loader/loader.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

#include "delta/table.hpp"
#include "io/progress.hpp"
#include "loader/arrivals.hpp"
#include "loader/checkpoint.hpp"
#include "loader/cleaner.hpp"
#include "loader/file_state.hpp"
#include "loader/micro_batch.hpp"
#include "loader/recovery.hpp"
#include "read/preset.hpp"
#include "read/schema_store.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Loader::State {
  Status run_once() {
    load_.held.clear();
    load_.retries.clear();
    WIDEN_TRY(start());
    WIDEN_TRY(run_round(true, true));
    return detail::check_none_held(load_);
  }

  Status watch(std::chrono::milliseconds interval) {
    using namespace std::chrono;
    milliseconds pause{};
    for (bool is_first = true;; is_first = false) {
      auto next_round = steady_clock::now() + interval;
      const bool is_retry = pause != milliseconds::zero();
      Status status = is_first || is_retry ? start() : Status();
      // The changes that a failed round was told of are lost.
      if (status) status = run_round(is_first || is_retry, is_retry);
      if (!status && status.error().may_pass) {
        pause = std::clamp<milliseconds>(is_retry ? 2 * pause : std::min<milliseconds>(interval, 1s), 100ms, 1min);
        next_round = steady_clock::now() + pause;
        if (load_.request.on_warning)
          load_.request.on_warning("trying again in " + std::to_string(pause.count()) +
                                   " ms: " + status.error().to_string());
      } else {
        pause = {};
      }
      if (status || status.error().may_pass) status = wait_until(next_round);
      if (!status) return status.error().kind == ErrorKind::interrupted ? Status() : status;
    }
  }
  State(LoaderParts parts, LoadRequest request, detail::FileFilter filter)
      : load_{std::move(parts), std::move(request)}, arrivals_{std::move(filter)} {
    ReadRequest& read = load_.request.read;
    read.limits = load_.sink->limits();
    read.limits.keeps_texts = true;  // Only a Delta table says otherwise, in each commit.
    if (read.parser != nullptr) read.options.format = detail::format_of(read.parser->syntax);
  }

  Status start() {
    WIDEN_ASSIGN(const std::string warning, detail::preset_warning(load_.options(), load_.request.read.libraries));
    if (!warning.empty()) load_.warn(warning);
    return detail::unless_taken_over(load_, detail::recover(load_));
  }

  Status run_round(bool is_start, bool wants_every_file) {
    const Status status = arrivals_.find(load_, is_start, wants_every_file, [this] { return load_pending(); });
    return detail::unless_taken_over(load_, status);
  }

  Status load_pending() {
    while (true) {
      WIDEN_TRY(detail::check_stop(load_.request.read.stop));
      WIDEN_ASSIGN(const bool has_loaded, detail::load_next_batch(load_));
      if (!has_loaded) return cleaner_.run(load_);
      cleaner_.note_commit(load_);
    }
  }

  Status wait_until(std::chrono::steady_clock::time_point end) const {
    using std::chrono::steady_clock;
    while (steady_clock::now() < end) {
      WIDEN_TRY(detail::check_stop(load_.request.read.stop));
      std::this_thread::sleep_until(std::min(end, steady_clock::now() + std::chrono::milliseconds(50)));
    }
    return {};
  }

  detail::LoadContext load_;
  detail::Arrivals arrivals_;
  detail::SourceCleaner cleaner_;
};

namespace detail {

Result<std::string> checkpoint_location(const std::string& table, const Options& options) {
  std::string location = loader_options(options).checkpoint_location.empty()
                             ? without_last_slash(table) + "/_widen/checkpoint"
                             : loader_options(options).checkpoint_location.get();
  WIDEN_TRY(check_location(location));
  return location;
}

Result<InspectedLoads> inspect_loads(const std::string& place, const ReadRequest& request) {
  WIDEN_ASSIGN(const std::string location, checkpoint_location(place, request.options));
  std::string folder = loader_options(request.options).checkpoint_location.empty() ? place : location;
  Result<std::shared_ptr<FileState>> state = inspect_checkpoint(folder, request);
  if (!state && folder != location) state = inspect_checkpoint(folder = location, request);
  WIDEN_TRY(state);
  return InspectedLoads{folder, *state};
}

namespace {

/// A dry run takes a copy, so it needs no lock and can run beside the loader.
Result<std::shared_ptr<FileState>> take_checkpoint(const std::string& location, const ReadRequest& request) {
  if (!is_dry_run(request.libraries)) return lock_checkpoint(location, request);
  WIDEN_ASSIGN(const std::shared_ptr<FileState> copy, Checkpoint::temporary());
  const Result<std::shared_ptr<FileState>> real = inspect_checkpoint(location, request);
  if (!real) return real.error().error_class == errors::path_not_found ? copy : real;
  WIDEN_ASSIGN(const LoaderPosition position, (*real)->progress());
  for (std::string from;;) {
    WIDEN_ASSIGN(const std::vector<FileRecord> page, (*real)->from(from, records_per_page));
    WIDEN_TRY(copy->save(page, position));
    if (page.size() < records_per_page) return copy;
    from = page.back().file.path;
  }
}

}  // namespace

bool keeps_schema_in_table(const std::string& table, const Options& options) {
  return !is_in_store(table) || loader_options(options).checkpoint_location.empty() ||
         is_in_store(loader_options(options).checkpoint_location);
}

}  // namespace detail

Result<Loader> Loader::open(const std::string& source, const std::string& table, LoadRequest request) {
  return open(source, table, std::move(request),
              [](DeltaTable delta) { return std::make_shared<DeltaTable>(std::move(delta)); });
}

Result<Loader> Loader::open(const std::string& source, const std::string& table, LoadRequest request,
                            const std::function<std::shared_ptr<TableSink>(DeltaTable)>& sink_for) {
  Options& options = request.read.options;
  const Libraries& libraries = request.read.libraries;
  if (source.empty() || table.empty() || detail::canonical_location(source) == detail::canonical_location(table))
    return detail::usage_error(errors::invalid_option_value, "The source and the table need a path each",
                               "Give the table a folder of its own");
  WIDEN_ASSIGN(const std::string checkpoint, detail::checkpoint_location(table, options));
  if (detail::file_options(options).schema_location.empty()) {
    adapter_options(options).files.schema_location =
        detail::keeps_schema_in_table(table, options) ? detail::own_schema_location(detail::without_last_slash(table))
                                                      : checkpoint + "/schema";
  }
  std::vector<std::string> own_folders{table, checkpoint, detail::file_options(options).schema_location};
  std::transform(own_folders.begin(), own_folders.end(), own_folders.begin(), detail::canonical_location);
  WIDEN_ASSIGN(const auto files, detail::open_folder(source, options, libraries, own_folders, true));
  WIDEN_ASSIGN(const bool has_feed, detail::follow_feed(options, libraries, true));
  // Whatever can be refused is, before the first folder is made.
  WIDEN_ASSIGN(detail::FileFilter filter, detail::check_load(request.read, *files));
  WIDEN_TRY(detail::require(libraries, detail::Library::arrow));
  WIDEN_TRY(detail::check_location(table));
  const bool is_dry = detail::is_dry_run(libraries);
  if (is_dry) adapter_options(options).loader.clean_source.set(detail::CleanSource::off, Origin::by_default);
  WIDEN_ASSIGN(const std::shared_ptr<detail::MessageQueue> queue,
               is_dry ? std::shared_ptr<detail::MessageQueue>() : detail::open_queue(source, request.read));
  // A table in a store is read only once, and so under the lock, when nobody else can add to this loader's batches.
  Result<std::shared_ptr<FileState>> state =
      detail::is_in_store(table) ? detail::take_checkpoint(checkpoint, request.read) : std::shared_ptr<FileState>();
  WIDEN_TRY(state);
  WIDEN_ASSIGN(DeltaTable delta, DeltaTable::open(table, options, libraries));
  WIDEN_TRY(delta.check_writable());
  // A loader with a given schema used to store neither that nor its preset.
  if (!has_feed && request.read.schema && delta.history("").has_other_loaders) detail::take_as_old_feed(options);
  detail::options_of(delta) = options;
  // What a commit tells of is about the table's readers or its log, which no limit on notes may hide.
  delta.on_notice = request.on_warning ? request.on_warning : request.read.on_notice;
  detail::log_of(delta).has_one_loader = *state != nullptr;
  if (!*state) WIDEN_TRY(state = detail::take_checkpoint(checkpoint, request.read));
  WIDEN_TRY(detail::settle_key(delta));
  auto loader = std::make_unique<State>(LoaderParts{files, *state, sink_for(std::move(delta))}, std::move(request),
                                        std::move(filter));
  loader->load_.own_folders = std::move(own_folders);
  loader->load_.places = detail::places_of(files->root(), table, checkpoint);
  loader->arrivals_.follow(files, queue);
  return Loader(std::move(loader));
}

Result<Loader> Loader::open(LoaderParts parts, LoadRequest request) {
  WIDEN_TRY(detail::follow_feed(request.read.options, request.read.libraries, true));
  WIDEN_ASSIGN(detail::FileFilter filter, detail::check_load(request.read, *parts.source));
  return Loader(std::make_unique<State>(std::move(parts), std::move(request), std::move(filter)));
}

Status Loader::run_once() { return state_->run_once(); }

Status Loader::watch(std::chrono::milliseconds interval) { return state_->watch(interval); }

Loader::Loader(Loader&& other) noexcept = default;

Loader& Loader::operator=(Loader&& other) noexcept = default;

Loader::~Loader() = default;

Loader::Loader(std::unique_ptr<State> state) : state_(std::move(state)) {}

}}  // namespace widen
