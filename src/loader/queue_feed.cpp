#include "loader/queue_feed.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "io/libraries.hpp"
#include "io/progress.hpp"
#include "io/selection.hpp"
#include "loader/file_state.hpp"
#include "loader/holding.hpp"
#include "loader/store_events.hpp"
#include "widen/detail/values/shape.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::shared_ptr<MessageQueue>> open_queue(const std::string& source, const ReadRequest& request) {
  const Options& options = request.options;
  const bool has_url = !loader_options(options).queue_url.empty();
  const bool has_name = !loader_options(options).queue_name.empty();
  if ((has_url && cloud_of(source) != Cloud::s3) || (has_name && cloud_of(source) != Cloud::azure)) {
    return usage_error(errors::invalid_option_value, "queueUrl is for a source in S3, and queueName for one in Azure",
                       "Leave it out, and the source is listed");
  }
  if (loader_options(options).use_notifications && (has_url || has_name))
    return call_library(request.libraries, Library::cloud, &LibraryCalls::open_queue, source, options);
  if (loader_options(options).use_notifications && loader_options(options).use_notifications.is_chosen() &&
      is_in_store(source) && request.on_notice)
    request.on_notice("the source is listed, since widen sets up no queue; queueUrl or queueName names one of yours");
  return std::shared_ptr<MessageQueue>();
}

Status QueueFeed::catch_up(LoadContext& load, Discovery& discovery, bool is_start) {
  if (is_listing_due(load)) return list(load, discovery);
  std::set<std::string> paths;
  const auto take_if_waiting = [&](const FileRecord& record) {
    const bool waits = is_held(record) || record.state == Ingestion::unfinished;
    if (waits && source_->takes(record.file.path)) paths.insert(record.file.path);
    return Status();
  };
  if (is_start) WIDEN_TRY(for_each_record(*load.state, take_if_waiting));
  WIDEN_ASSIGN(const std::vector<StoredFile> files, find_or_hold(load, paths));
  return discovery.take(load, files);
}

Result<bool> QueueFeed::take_messages(LoadContext& load, Discovery& discovery) {
  for (std::uint64_t taken = 0; taken < loader_options(load.options()).max_files_per_trigger;
       taken += most_in_a_group) {
    WIDEN_ASSIGN(const Group group, receive_group(load));
    WIDEN_ASSIGN(const std::vector<StoredFile> files, record(load, discovery, group.messages));
    const auto is_older = [&](const StoredFile& file) { return file.modified_micros < load.round_micros; };
    const bool is_full = group.messages.size() >= most_in_a_group;
    const bool has_backlog = files.empty() ? is_full : std::any_of(files.begin(), files.end(), is_older);
    if (!group.has_more || !has_backlog) return false;
    if (!is_full) break;
  }
  return true;
}

Result<QueueFeed::Group> QueueFeed::receive_group(const LoadContext& load) {
  using std::chrono::steady_clock;
  Group group;
  for (const auto end = steady_clock::now() + longest_group;
       group.has_more && group.messages.size() < most_in_a_group && steady_clock::now() < end;) {
    WIDEN_TRY(check_stop(load.request.read.stop));
    WIDEN_ASSIGN(const std::vector<QueueMessage> page, queue_->receive());
    group.messages.insert(group.messages.end(), page.begin(), page.end());
    // Those that are left in the queue come round again.
    group.has_more = std::any_of(page.begin(), page.end(),
                                 [this](const QueueMessage& message) { return !seen_.contains(message.id); });
    for (const QueueMessage& message : page) seen_.insert(message.id);
  }
  return group;
}

bool QueueFeed::is_listing_due(const LoadContext& load) {
  // The default of backfillInterval is for a local folder, whose listing costs next to nothing.
  const Options& options = load.options();
  const bool is_given = loader_options(options).backfill_interval.is_chosen();
  const std::chrono::milliseconds age((now_micros() - load.position.listed_micros) / 1000);
  return load.position.listed_micros == 0 ||
         age >= (is_given ? loader_options(options).backfill_interval.get() : std::chrono::days(1));
}

Status QueueFeed::list(LoadContext& load, Discovery& discovery) {
  const std::int64_t start = now_micros();
  WIDEN_ASSIGN(std::vector<StoredFile> files, source_->list());
  WIDEN_TRY(discovery.take(load, std::move(files)));
  load.position.listed_micros = start;
  return load.save({});
}

QueueFeed::Meaning QueueFeed::meaning_of(const LoadContext& load, const QueueMessage& message) const {
  const std::optional<std::vector<StoreEvent>> events = events_in(message.body);
  Meaning meaning;
  meaning.is_foreign = !events;
  const std::string root = source_->root();
  for (const StoreEvent& event : events.value_or(std::vector<StoreEvent>())) {
    const std::string path = root_.bucket_url + "/" + event.key;
    const bool is_here = event.bucket == root_.bucket && equal_ignoring_case(event.account, queue_->account());
    const bool is_own = std::any_of(load.own_folders.begin(), load.own_folders.end(),
                                    [&](const std::string& folder) { return is_below(path, folder); });
    if (is_here && is_own && !source_->takes(path)) continue;
    // A folder that was renamed brings files that no event tells of.
    if (is_here && event.kind == StoreEvent::Kind::new_folder)
      meaning.has_new_folder |= path == root || is_below(path, root) || is_below(root, path);
    const std::string other_path = root_.bucket_url + "/" + event.key_if_encoded;
    const bool is_inside = is_below(path, root) || (!event.key_if_encoded.empty() && is_below(other_path, root));
    meaning.is_foreign |= !is_here || !is_inside;
    for (const std::string* const place : {&path, &other_path}) {
      if (is_here && event.kind == StoreEvent::Kind::new_file && !place->ends_with('/') && source_->takes(*place))
        meaning.files.push_back(*place);
    }
  }
  return meaning;
}

Result<std::vector<StoredFile>> QueueFeed::record(LoadContext& load, Discovery& discovery,
                                                  const std::vector<QueueMessage>& messages) {
  std::vector<Meaning> meanings;
  std::set<std::string> paths;
  bool has_new_folder = false;
  for (const QueueMessage& message : messages) {
    const Meaning& meaning = meanings.emplace_back(meaning_of(load, message));
    paths.insert(meaning.files.begin(), meaning.files.end());
    // A message that stays would cause a listing each time that it comes round.
    has_new_folder |= meaning.has_new_folder && (!meaning.is_foreign || listed_for_.insert(message.id).second);
  }
  if (has_new_folder) WIDEN_TRY(list(load, discovery));
  Result<std::vector<StoredFile>> files = find_or_hold(load, paths);
  WIDEN_TRY(files);
  WIDEN_TRY(discovery.take(load, *files));

  // An empty file is not recorded. Azure may tell of a copy before its bytes are there, and not again.
  std::set<std::string> waiting;
  for (const StoredFile& file : *files) {
    if (discovery.filter.takes(file) && reason_to_wait(*source_, file, load.position.format) != nullptr)
      waiting.insert(file.path);
  }
  std::vector<QueueMessage> done;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const std::vector<std::string>& own = meanings[i].files;
    if (meanings[i].is_foreign) {
      load.warn(
          "the queue has messages that are not about this source, and they stay in it. Give the source a queue "
          "of its own, with a filter for its folder");
    } else if (std::none_of(own.begin(), own.end(), [&](const std::string& path) { return waiting.contains(path); })) {
      done.push_back(messages[i]);
    }
  }
  const Status removed = queue_->remove(done);
  if (!removed && !removed.error().may_pass) return removed.error();
  if (!removed) load.warn("some messages will come again, and change nothing then: " + removed.error().to_string());
  return files;
}

}}}  // namespace widen
