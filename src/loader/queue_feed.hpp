// Finds a source's new files by the messages of a queue. A message only says where to look: the store tells what is
// there, and the state whether it is new. So one that is doubled, late or false changes nothing.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "io/folder_source.hpp"
#include "io/locations.hpp"
#include "io/message_queue.hpp"
#include "loader/discovery.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives null if the options name none.
Result<std::shared_ptr<MessageQueue>> open_queue(const std::string& source, const ReadRequest& request);

class QueueFeed {
 public:
  QueueFeed(std::shared_ptr<MessageQueue> queue, std::shared_ptr<FolderSource> source)
      : queue_(std::move(queue)), source_(std::move(source)), root_(source_->root()) {}

  void begin_round() { seen_.clear(); }

  /// Lists the source if that is due. At a start, the files that wait for something else than a message are looked at
  /// again.
  Status catch_up(LoadContext& load, Discovery& discovery, bool is_start);

  /// Records the files of enough messages for a batch. False if the queue has no more from before this round.
  ///
  /// While files keep coming, a queue is never seen empty: each request waits for the next message. So the messages are
  /// taken in groups, and one that tells of no older file ends the round.
  Result<bool> take_messages(LoadContext& load, Discovery& discovery);

 private:
  // A group is so small and so quick that its messages are deleted before the queue hands them out again.
  static constexpr std::size_t most_in_a_group = 100;
  static constexpr std::chrono::seconds longest_group{2};

  struct Group {
    std::vector<QueueMessage> messages;
    bool has_more = true;
  };

  struct Meaning {
    std::vector<std::string> files;
    bool has_new_folder = false;
    bool is_foreign = false;
  };

  Result<Group> receive_group(const LoadContext& load);

  static bool is_listing_due(const LoadContext& load);

  Status list(LoadContext& load, Discovery& discovery);

  Meaning meaning_of(const LoadContext& load, const QueueMessage& message) const;

  /// Gives the files that the messages tell of.
  Result<std::vector<StoredFile>> record(LoadContext& load, Discovery& discovery,
                                         const std::vector<QueueMessage>& messages);

  std::shared_ptr<MessageQueue> queue_;
  std::shared_ptr<FolderSource> source_;
  StoreUrl root_;
  std::set<std::string> seen_;  ///< The messages of this round.
  std::set<std::string> listed_for_;
};

}}}  // namespace widen
