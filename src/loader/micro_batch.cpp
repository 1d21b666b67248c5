#include "loader/micro_batch.hpp"

#include <string>
#include <utility>

#include "io/out_of_memory.hpp"
#include "read/feed_commit.hpp"
#include "read/reader.hpp"
#include "read/retype_advice.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error loaded_by_a_copy(std::int64_t number) {
  return checkpoint_mismatch("The table has batch " + std::to_string(number) +
                             " from a copy of this checkpoint, with other files");
}

MicroBatch::MicroBatch(LoadContext& load, std::vector<FileRecord> records)
    : load_(load),
      files_(load, std::move(records)),
      id_{load.position.id, load.position.committed + 1, {}, load.places} {
  files_.may_shrink = true;
}

Status MicroBatch::run() {
  Result<std::int64_t> last = -1;
  const auto append = [&]() -> Status {
    id_.digest = digest_of(files_.records);
    reader_.reset();
    const Status appended = unless_out_of_memory(
        [&] { return load_.sink->append([this](const Schema& columns) { return open_rows(columns); }, id_); });
    last = load_.sink->last_batch(id_.loader);
    return appended && !last ? last.error() : appended;
  };
  // The list may change only while it is certain that the sink does not have this batch.
  WIDEN_TRY(files_.offer(append, [&] { return last && *last < id_.number; }));
  return files_.records.empty() ? Status() : finish(*last);
}

Status MicroBatch::mark_committed(std::int64_t last) {
  const std::optional<std::int64_t> digest = load_.sink->history(id_.loader).digest;
  if (last > id_.number || (last == id_.number && digest && *digest != digest_of(files_.records)))
    return loaded_by_a_copy(id_.number);
  load_.position.digest = digest;
  load_.position.committed = last;
  for (FileRecord& record : files_.records) record.passed_over = std::move(passed_over_[record.file.path]);
  return files_.mark_ingested();
}

Status MicroBatch::finish(std::int64_t last) {
  WIDEN_TRY(mark_committed(last));
  if (!load_.request.on_batch || !reader_) return {};
  WIDEN_ASSIGN(const Backlog outstanding, load_.state->backlog());
  LoadedBatch done{id_.number, files_.records.size(), reader_->schema(), reader_->summary(), outstanding, id_.loader};
  for (const FileRecord& record : files_.records) done.bytes += record.file.size;
  done.duration = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start_);
  if (const std::string& table = load_.request.read.limits.table; !table.empty() && done.summary.dropped == 0) {
    done.remedy = [table, options = load_.options(), rows = done.schema](const Summary& summary) {
      const std::string ddl = ddl_for_misfits(summary, rows);
      return ddl.empty() ? ddl : retype_command(table, ddl, options);
    };
  }
  if (const FeedCommit* const feed = load_.request.read.limits.feed.get()) done.replaced = feed->replaced_rows;
  load_.request.on_batch(done);
  return {};
}

Result<Rows> MicroBatch::open_rows(const Schema& columns) {
  // The table may have been dropped and made again while the loader was running.
  if (load_.position.digest && !load_.sink->history(id_.loader).digest)
    return checkpoint_mismatch("The table is another one than this checkpoint has filled");
  passed_over_.clear();
  const auto keep = [this](const PassedText& passed) {
    constexpr std::size_t most_bytes = std::size_t{64} << 10U;
    std::string& text = passed_over_[passed.file];
    if (text.size() < most_bytes)
      text.append(text.empty() ? "" : "\n").append(utf8_prefix(passed.text, most_bytes - text.size()));
  };
  WIDEN_ASSIGN(Reader reader, open_reader(load_.request.read, files_.inputs(), columns, nullptr, keep));
  reader_ = std::move(reader);
  files_.let_changed_files_wait();
  return Rows{reader_->schema(), [this] { return reader_->next(); }};
}

Result<bool> load_next_batch(LoadContext& load) {
  WIDEN_ASSIGN(std::vector<FileRecord> records, next_pending(load));
  if (records.empty()) return false;
  WIDEN_TRY(MicroBatch(load, std::move(records)).run());
  return true;
}

}}}  // namespace widen
