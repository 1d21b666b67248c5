// The loader's files, for an engine that keeps the offsets and writes the rows itself, as Spark does. Link
// widen::loader.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/selection.hpp"
#include "loader/arrivals.hpp"
#include "loader/batch_files.hpp"
#include "loader/cleaner.hpp"
#include "loader/file_state.hpp"
#include "loader/source_reading.hpp"
#include "read/cluster.hpp"
#include "read/output_limits.hpp"
#include "read/preset.hpp"
#include "read/settling.hpp"
#include "widen/adapters/file_stream.hpp"
#include "widen/detail/convert/own_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

/// An engine fixes its columns when it starts, so it stops at every change, and its table at no other type.
ReadRequest for_an_engine(ReadRequest request) {
  request.options.restart_on_evolve = false;
  request.limits.check_column = arrow_limits().check_column;
  request.limits.is_only_output = request.limits.keeps_first_types = true;
  return request;
}

}  // namespace

}  // namespace detail

struct FileStream::State {
  void end_at_next_look() { is_bounded_ = true; }

  Result<std::int64_t> next_batch(std::int64_t done, bool takes_all) {
    if (done != last()) return plan(done + 1) ? Result<std::int64_t>(last()) : plan_->error();
    WIDEN_TRY(confirm());
    const bool is_start = !std::exchange(has_looked_, true);
    if (is_start || !is_bounded_) WIDEN_TRY(arrivals_.find(load_, is_start, false, [] { return Status(); }));
    WIDEN_ASSIGN(std::vector<FileRecord> records,
                 takes_all ? load_.state->oldest(Ingestion::pending, UINT64_MAX) : detail::next_pending(load_));
    if (records.empty()) return done;
    ++load_.position.committed;
    WIDEN_TRY(*(plan_ = offer(std::move(records))));
    return last();
  }

  const Result<ReadPlan>& plan(std::int64_t number) {
    if (number != last()) {
      plan_ = mismatch("The query is at batch " + std::to_string(number) +
                       " of this source, and its list of files at " + std::to_string(last()));
    } else if (!plan_ || !*plan_) {
      Result<std::vector<FileRecord>> records = last_records();
      plan_ = records ? offer(*std::move(records), true) : records.error();
    }
    return *plan_;
  }
  /// This stands in the place of a loader's id. A release that knows no engines finds no such loader in any table, and
  /// stops.
  static constexpr const char* engine_id = "engine";

  State(detail::LoadContext load, detail::FileFilter filter, Cluster cluster, Schema rows)
      : load_(std::move(load)), arrivals_{std::move(filter)}, cluster_(std::move(cluster)), rows_(std::move(rows)) {}

  static Error mismatch(const std::string& problem) {
    return detail::input_error(errors::checkpoint_mismatch, problem,
                               "Restore the whole checkpoint, or give a new one to read every file again");
  }

  std::int64_t last() const { return load_.position.committed; }

  Status confirm() {
    WIDEN_ASSIGN(std::vector<FileRecord> open, load_.state->oldest(Ingestion::processing, UINT64_MAX));
    if (!open.empty()) {
      load_.position.digest = detail::digest_of(open);
      WIDEN_TRY(detail::BatchFiles(load_, std::move(open)).mark_ingested());
      cleaner_.note_commit(load_);
    }
    return cleaner_.run(load_);
  }

  /// With a digest they are marked as ingested, and somebody has taken the batch out of the engine's log since.
  Result<std::vector<FileRecord>> last_records() const {
    if (!load_.position.digest) return load_.state->oldest(Ingestion::processing, UINT64_MAX);
    std::vector<FileRecord> newest;
    WIDEN_TRY(detail::for_each_record(*load_.state, [&](const FileRecord& record) {
      if (record.state != Ingestion::ingested || !record.loaded_as.empty()) return Status();
      if (!newest.empty() && newest[0].commit_micros < record.commit_micros) newest.clear();
      if (newest.empty() || newest[0].commit_micros == record.commit_micros) newest.push_back(record);
      return Status();
    }));
    if (detail::digest_of(newest) != load_.position.digest)
      return mismatch("The files of batch " + std::to_string(last()) + " are no longer known");
    std::stable_sort(newest.begin(), newest.end(), [](const FileRecord& a, const FileRecord& b) {
      return a.file.modified_micros < b.file.modified_micros;
    });
    return newest;
  }

  Result<ReadPlan> offer(std::vector<FileRecord> records, bool is_again = false) {
    load_.position.digest.reset();
    const std::int64_t digest = detail::digest_of(records);
    detail::BatchFiles files(load_, std::move(records));
    Result<ReadPlan> planned = ReadPlan();
    const auto take = [&]() -> Status {
      if (!planned) files.let_changed_files_wait();
      WIDEN_TRY(planned = plan_of(files.inputs()));
      return {};
    };
    WIDEN_TRY(files.offer(take, [] { return true; }));
    if (is_again && detail::digest_of(files.records) != digest)
      load_.warn("files of batch " + std::to_string(last()) +
                 " have changed since it was first tried. If that try was written, the sink keeps their old rows");
    return files.records.empty() ? ReadPlan{{}, {}, rows_} : planned;
  }

  Result<ReadPlan> plan_of(const detail::InputFiles& inputs) const {
    // A task cannot take back the rows that it has given, so a bad file must show here if it is to be set aside.
    const bool tries =
        detail::file_options(load_.options()).ignore_corrupt_files || detail::holds_bad_files(load_.options());
    for (std::size_t i = 0; tries && detail::is_typed(inputs.format) && i < inputs.files.size(); ++i) {
      WIDEN_ASSIGN(const std::optional<Error> fault,
                   detail::find_corruption(load_.request.read, inputs.files[i], inputs.format));
      if (fault) return *fault;
    }
    Result<ReadPlan> plan = detail::TaskPlanner(load_.request.read, cluster_).plan(inputs, tries);
    if (plan && to_ddl(plan->rows) != to_ddl(rows_)) {
      // Another query has evolved it, or this one was started again with its old columns.
      const std::vector<Change> changes = diff(rows_, plan->rows);
      plan = changes.empty()
                 ? Error{ErrorKind::schema_evolved, errors::new_fields_in_file, "The stored schema has changed"}
                 : detail::stop_for(changes, ErrorKind::schema_evolved);
    }
    if (plan || plan.error().kind != ErrorKind::schema_evolved) return plan;
    Error stop = plan.error();
    stop.remedy = "Define the stream anew, and start it again";
    return stop;
  }

  detail::LoadContext load_;
  detail::Arrivals arrivals_;
  detail::SourceCleaner cleaner_;
  Cluster cluster_;
  Schema rows_;
  std::optional<Result<ReadPlan>> plan_;
  bool has_looked_ = false;
  bool is_bounded_ = false;
};

Result<Schema> stream_schema(const std::string& source, const ReadRequest& given, const Cluster& cluster) {
  ReadRequest request = detail::for_an_engine(given);
  WIDEN_TRY(detail::take_defaults(request));
  WIDEN_TRY(detail::complete_request(request));
  Options& options = request.options;
  if (request.schema) return detail::row_schema({detail::data_fields(*request.schema, options)}, options);
  WIDEN_ASSIGN(const std::optional<SchemaStore::Version> stored,
               SchemaStore(detail::file_options(options).schema_location, options, request.libraries).latest());
  if (stored) {
    WIDEN_TRY(apply_recipe(options, stored->recipe));
    WIDEN_ASSIGN(const Evolution hinted, evolve(stored->schema, Profile(), options));
    return detail::row_schema(hinted.schema, options);
  }
  detail::FileQuery query{{source}, false, true};
  query.left_out = {detail::file_options(options).schema_location};
  WIDEN_ASSIGN(detail::InputFiles sample, detail::FileSelection::select(query, options, request.libraries));
  std::erase_if(sample.files, [&](const detail::InputFile& file) {
    return detail::reason_to_wait(*file.origin, file.stored(), sample.format) != nullptr;
  });
  sample.files.resize(detail::put_sample_first(sample.files, options));
  request.paths = {source};
  // A file that cannot be read is left to its batch, which reports it.
  const bool goes_on = detail::file_options(options).ignore_corrupt_files || detail::holds_bad_files(options);
  while (true) {
    const Result<ReadPlan> plan = detail::TaskPlanner(request, cluster).plan(sample);
    if (plan) return plan->rows;
    const auto is_at_fault = [&](const detail::InputFile& file) { return file.source.name == plan.error().file; };
    if (!goes_on || plan.error().may_pass || sample.files.size() <= 1 || std::erase_if(sample.files, is_at_fault) == 0)
      return plan.error();
  }
}

Result<FileStream> FileStream::open(const std::string& source, const std::string& checkpoint, LoadRequest request,
                                    Cluster cluster, Schema rows) {
  const ReadRequest& read = request.read = detail::for_an_engine(std::move(request.read));
  WIDEN_TRY(detail::follow_feed(request.read.options, read.libraries, false));
  std::vector<std::string> own_folders{detail::canonical_location(checkpoint)};
  if (!detail::file_options(read.options).schema_location.empty())
    own_folders.push_back(detail::canonical_location(detail::file_options(read.options).schema_location));
  WIDEN_ASSIGN(const auto files, detail::open_folder(source, read.options, read.libraries, own_folders, true));
  WIDEN_ASSIGN(detail::FileFilter filter, detail::check_load(read, *files));
  WIDEN_ASSIGN(const std::shared_ptr<detail::MessageQueue> queue, detail::open_queue(source, read));
  WIDEN_ASSIGN(const std::shared_ptr<FileState> state, lock_checkpoint(checkpoint, read));
  WIDEN_ASSIGN(LoaderPosition position, state->progress());
  if (!position.id.empty() && position.id != State::engine_id)
    return detail::in_file(checkpoint, Status(State::mismatch("The checkpoint is that of a loader"))).error();
  position.id = State::engine_id;
  auto stream =
      std::make_unique<State>(detail::LoadContext{{files, state, nullptr}, std::move(request), std::move(position)},
                              std::move(filter), std::move(cluster), std::move(rows));
  stream->load_.own_folders = std::move(own_folders);
  stream->arrivals_.follow(files, queue);
  return FileStream(std::move(stream));
}

void FileStream::end_at_next_look() { state_->end_at_next_look(); }

Result<std::int64_t> FileStream::next_batch(std::int64_t done, bool takes_all) {
  return state_->next_batch(done, takes_all);
}

const Result<ReadPlan>& FileStream::plan(std::int64_t number) { return state_->plan(number); }

FileStream::FileStream(FileStream&& other) noexcept = default;

FileStream& FileStream::operator=(FileStream&& other) noexcept = default;

FileStream::~FileStream() = default;

FileStream::FileStream(std::unique_ptr<State> state) : state_(std::move(state)) {}

}}  // namespace widen
