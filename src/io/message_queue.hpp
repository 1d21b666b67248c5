// A queue in which a store tells of its new files.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct QueueMessage {
  std::string id;
  std::string receipt;
  std::string body;
};

class MessageQueue {
 public:
  virtual ~MessageQueue() = default;

  /// Gives none if the queue is empty. A message that is not removed comes again after a while.
  virtual Result<std::vector<QueueMessage>> receive() = 0;
  virtual Status remove(std::span<const QueueMessage> messages) = 0;
  /// The storage account whose events it is meant for; empty where the name of a bucket is enough.
  virtual std::string account() const { return ""; }
};

}}}  // namespace widen
