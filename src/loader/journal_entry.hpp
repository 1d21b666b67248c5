// One object of a checkpoint in an object store: the whole state, or what one step changed.
//
// Its first line is `widen journal 3`, and each other line has a letter and then fields, separated by spaces. Texts are
// percent-encoded. `w` is the writer, `p` the position, `+` a record, and `-` a path that is forgotten.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "widen/adapters/file_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct JournalEntry {
  std::string writer;             ///< Differs from run to run, so that no two runs write the same bytes.
  std::int64_t lease_millis = 0;  ///< It is 0 once the writer has ended.
  bool is_whole = false;
  LoaderPosition position{};
  std::vector<FileRecord> records{};
  std::vector<std::string> forgotten{};
};

std::string journal_text(const JournalEntry& entry);

Error damaged_journal(const std::string& problem, const std::string& path = "");

Result<JournalEntry> parse_journal_entry(std::string_view text);

}}}  // namespace widen
