// COPY INTO.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "sql/source_files.hpp"
#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class CopyRun {
 public:
  CopyRun(const SqlContext& context, const CopyStatement& statement, const std::vector<Relation>& relations)
      : context_(context), copy_(statement), relations_(relations), request_(context.request.read) {}

  Answer run();

 private:
  static constexpr const char* missing_table = errors::delta_missing_delta_table_copy_into;

  static Status read_truth(const std::pair<std::string, std::string>& setting, bool& truth);

  /// It holds for the source alone, and takes the place of the session's keys.
  Status use_credential();

  Status read_options();

  /// The table property that has the recipe of the files of this format.
  std::string recipe_key() const { return "widen.recipe." + fold_case(copy_.format); }

  /// Where the statement sniffs, or an earlier one did, the defaults are those of `--sniff`.
  Status follow_recipe(const Metadata& table);

  Status judge(const Summary& summary);

  /// Where types are inferred, a column is read in the table's type if its values fit that.
  Result<Rows> read(SourceFiles& source, const Schema& table);

  Result<Rows> select_from(const Rows& rows, bool hides_metadata, Transaction& change) const;

  /// Changes the schema and records the files, and gives their rows in the table's columns.
  Result<Rows> prepare(Transaction& change, SourceFiles source, WidenBy way);

  /// All that a copy does but writing.
  Answer validate(DeltaTable& table, const SourceFiles& source);

  const SqlContext& context_;
  const CopyStatement& copy_;
  const std::vector<Relation>& relations_;
  ReadRequest request_;
  Recipe recipe_;
  bool merges_files_ = false;
  bool evolves_ = false;
  bool forces_ = false;
  bool has_warned_ = false;
  std::uint64_t rows_ = 0;
  std::uint64_t corrupt_ = 0;
};

}}}  // namespace widen
