// The table of options as help text and as the page docs/options.md.
#pragma once

#include <string>
#include <string_view>

#include "io/option_groups.hpp"

namespace widen::tools {

using namespace detail;

inline std::string option_help() {
  std::string text;
  std::string_view group;
  for (const OptionInfo& row : all_options()) {
    if (std::exchange(group, row.group) != row.group)
      text.append("\n").append(group).append(" options (-o key=value):\n");
    text.append("  ").append(row.name);
    if (!row.default_text.empty()) text.append(" [").append(row.default_text).append("]");
    text.append("\n      ").append(row.help).append("\n");
  }
  return text;
}

inline std::string option_page() {
  std::string text =
      "# Options\n\n"
      "<!-- Made by `widen options --markdown`. -->\n\n"
      "```sh\nwiden read orders.csv --auto -o 'schemaHints=id BIGINT' -o 'nullValue[age]=NA'\n```\n\n"
      "Give one as `-o key=value`, or with `widen::set_option`. Names are those of Databricks, in any letter case, "
      "with or\n"
      "without `cloudFiles.`. An unknown or unsupported name is an error.\n"
      "\nThose under Values, but for `timeZone`, may [name a column](sniffing.md#options-for-one-column): "
      "`nullValue[age]=NA`.\n";
  std::string_view group;
  for (const OptionInfo& row : all_options()) {
    if (std::exchange(group, row.group) != row.group) {
      text.append("\n## ").append(group).append("\n\n| Option | Default | Meaning |\n|---|---|---|\n");
    }
    text.append("| `").append(row.name).append(row.alias.empty() ? "" : "`, `").append(row.alias).append("` | ");
    text.append(row.default_text).append(" | ").append(row.help).append(" |\n");
  }
  text += "\n## Refused by name\n\n";
  for (const std::string& name : refused_options()) text.append("`").append(name).append("`, ");
  return text.replace(text.size() - 2, 2, ".\n");
}

}  // namespace widen::tools
