#include "loader/recovery.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "io/locations.hpp"
#include "io/storage.hpp"
#include "loader/micro_batch.hpp"
#include "widen/detail/base/hash.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// A new checkpoint is refused where it most likely stands for one that is lost or was not named: another loader had
/// its checkpoint in the same place or, if this is the table's own, read the same source.
Status check_new_checkpoint(LoadContext& load, const LoadHistory& history) {
  if (!loader_options(load.options()).include_existing_files) return {};
  const auto is_this_loader = [&](const std::optional<LoaderPlaces>& other) {
    const bool is_own = load.places->checkpoint == 0;
    return other ? other->checkpoint == load.places->checkpoint || (is_own && other->source == load.places->source)
                 : is_own;
  };
  if (load.places && std::any_of(history.other_loaders.begin(), history.other_loaders.end(), is_this_loader)) {
    return input_error(
        errors::checkpoint_mismatch,
        "A loader has filled the table, and its checkpoint is not here, so every file would be loaded again",
        "Put the checkpoint back, or give its checkpointLocation. If it is lost, run once with "
        "-o includeExistingFiles=false, which takes only later files; `widen state --forget` then lets one load that "
        "the table lacks. A source that the table has never had takes a new checkpointLocation");
  }
  if (history.has_other_loaders)
    load.warn("the checkpoint is new, and another loader has filled the table: a file that both take is in it twice");
  return {};
}

/// Release 0.1.0 wrote no digest, and a record that the table may drop after a time. The files that the checkpoint has
/// marked are in the table all the same.
Status go_on_unrecorded(LoadContext& load, bool has_open_batch) {
  const std::string cause =
      "The table no longer knows this checkpoint's batches, as setTransactionRetentionDuration allows";
  if (has_open_batch) {
    return input_error(
        errors::checkpoint_mismatch, cause + ", and one was left open",
        "Start a new checkpoint with includeExistingFiles=false. Of the files that `widen state` does not "
        "show as INGESTED in the old one, load those that the table lacks by COPY INTO");
  }
  load.warn(cause + "; the files that are marked INGESTED are not loaded again");
  load.position.committed = -1;
  return load.save({});
}

}  // namespace

LoaderPlaces places_of(const std::string& source_root, const std::string& table, const std::string& checkpoint) {
  const auto hash = [](const std::string& place) { return static_cast<std::int64_t>(stable_hash(place) >> 12U); };
  // The table's own checkpoint moves with the table, so it is known without the table's path.
  const std::string location = canonical_location(checkpoint);
  const bool is_own = location == canonical_location(table + "/_widen/checkpoint");
  return {is_own ? 0 : hash(location), hash(source_root)};
}

Status recover(LoadContext& load) {
  WIDEN_ASSIGN(LoaderPosition saved, load.state->progress());
  LoaderPosition& position = load.position = std::move(saved);
  const bool is_new = position.id.empty();
  if (is_new) position.id = random_uuid();
  WIDEN_ASSIGN(std::vector<FileRecord> open, load.state->oldest(Ingestion::processing, UINT64_MAX));
  WIDEN_ASSIGN(const std::int64_t last, load.sink->last_batch(position.id));
  const LoadHistory history = load.sink->history(position.id);
  if (is_new) WIDEN_TRY(check_new_checkpoint(load, history));
  if (last == position.committed) {
    if (position.digest && history.digest && history.digest != position.digest) return loaded_by_a_copy(last);
    return open.empty() ? Status() : MicroBatch(load, std::move(open)).run();
  }
  if (last == position.committed + 1 && !open.empty()) return MicroBatch(load, std::move(open)).mark_committed(last);
  if (last < 0 && !position.digest && history.may_have_forgotten) return go_on_unrecorded(load, !open.empty());
  return checkpoint_mismatch("The checkpoint has seen " + std::to_string(position.committed + 1) +
                             " batches go into its table, and this table has " + std::to_string(last + 1) + " of them");
}

Status unless_taken_over(LoadContext& load, const Status& status) {
  if (status || status.error().error_class != errors::checkpoint_mismatch) return status;
  const Result<LoaderPosition> saved = load.state->progress();
  const Status written = saved ? load.state->save({}, *saved) : saved.error();
  return !written && (written.error().error_class == errors::checkpoint_in_use || written.error().may_pass) ? written
                                                                                                            : status;
}

}}}  // namespace widen
