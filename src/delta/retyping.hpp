// `widen retype`: one commit that gives columns other types, and takes rescued values back.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "delta/transaction.hpp"
#include "widen/adapters/delta.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Lasts through the attempts at one commit. A file that is done is not done again, so that each attempt is short, and
/// a loader that commits all the time cannot starve it.
class Retyping {
 public:
  Retyping(std::string_view ddl, const Options& given) : ddl_(ddl), given_(given), options_(given) {}

  RetypeOutcome outcome;
  std::optional<Recipe>
      recipe_of_feed;  ///< Unless this is set, it is looked up in the table and in the schema location.

  Status attempt(Transaction& change);

  /// Deletes the files that it wrote and that the table has not got.
  Status discard(const DeltaLog& log);

 private:
  struct Done {
    RetypeCounts counts;
    bool is_replaced = false;
    std::vector<DataFile> files;
  };

  /// Settles the new schema, and the options: those given, then the table's own, and then the feed's.
  Status plan(Transaction& change);

  Result<Recipe> find_recipe_of_feed(const Transaction& change) const;

  std::string new_name(const Field& column) const;

  /// The log is searched only where a point may group thousands, since nothing else gives a printed text another
  /// meaning.
  Status find_printed_type(const DeltaLog& log, Field& column) const;

  /// The tags for the file that takes this one's place. A column has an origin only if all its texts have the same.
  Properties text_origins_after(const Transaction& change, const DataFile& file, const RetypeCounts& counts) const;

  /// A new column that no rescued value goes to is most likely a misspelled name.
  Status check_new_columns(const Transaction& change) const;

  Status add_rescue_column_if_needed(Transaction& change, const std::vector<DataFile>& files) const;

  Status work_on(Transaction& change, const DataFile& file);

  Result<bool> has_column_to_read_again(const Transaction& change, const DataFile& file) const;

  Result<RetypeCounts> try_out(const Transaction& change, const Metadata& from, const std::vector<DataFile>& files,
                               const Schema& to) const;

  /// `to` and `counts` must outlive the rows.
  Result<Rows> retyped_rows(const Transaction& change, const Metadata& from, const std::vector<DataFile>& files,
                            const Schema& to, RetypeCounts& counts) const;

  std::string ddl_;
  const Options& given_;
  Options options_;
  Metadata old_;
  std::vector<std::string> reread_;   ///< The columns whose values change, by their names in the files.
  std::map<std::string, Done> done_;  ///< They are kept by the path of the old file.
  Schema done_under_;
  std::vector<DataFile> spares_;  ///< Written under a schema that another writer has changed since.
};

}}}  // namespace widen
