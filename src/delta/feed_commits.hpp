// The table's side of a FeedCommit: it stores the recipe, and reads again the columns whose proof has come.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "delta/retyping.hpp"
#include "delta/transaction.hpp"
#include "read/feed_commit.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Lasts through the attempts at the commit of one batch of a loader.
class FeedCommits {
 public:
  FeedCommits(FeedCommit& commit, const Options& options) : commit_(commit), options_(options) {}
  FeedCommits(const FeedCommits&) = delete;
  FeedCommits& operator=(const FeedCommits&) = delete;
  ~FeedCommits() { commit_.is_open = false; }

  /// Call it before the rows are asked for.
  void open(const Transaction& change, const std::string& loader);

  /// Call it once they are there, and before the table admits them.
  Status take(Transaction& change);

  /// Deletes the files that were written for attempts that the table has not got.
  Status discard(const DeltaLog& log);

 private:
  FeedCommit& commit_;
  const Options& options_;
  Options for_retype_;
  std::vector<std::unique_ptr<Retyping>> retypings_;
};

}}}  // namespace widen
