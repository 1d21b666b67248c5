// What the features rowTracking, clustering and inCommitTimestamp ask of each commit.
#pragma once

#include <cstdint>
#include <string_view>

#include "delta/snapshot.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* clustering_domain = "delta.clustering";

/// These features tell of the log's history, or of state outside the metadata. So neither RESTORE nor REPLACE brings
/// one back, or changes its properties.
bool is_of_the_log(std::string_view feature);

void keep_log_properties(const Properties& before, Properties& after);

bool has_in_commit_timestamps(const Snapshot& table);

/// Gives ids to the rows of the added files that have none, for a commit that directly follows the table's version.
Status assign_row_ids(const Snapshot& table, Actions& actions);

/// Tells how many of a file's first leaves need statistics, so that the clustering columns have them.
std::uint64_t leaves_for_clustering(const Snapshot& table, const Schema& in_files);

/// A clustered table keeps its clustering columns, and has no partitions.
Status check_clustering(const Snapshot& table, const Metadata& after);

}}}  // namespace widen
