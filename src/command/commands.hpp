// What the command line asks for, and the commands.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "widen/result.hpp"
#include "widen/testing/content.hpp"

namespace widen::tools {

using namespace detail;

struct Generation {
  std::string format;
  std::string folder;
  std::string entropy_file;
  std::uint64_t count = 100;
  std::uint64_t seed = 0;
  testing::Rules rules;
};

struct Arguments {
  std::vector<std::string> paths;
  std::vector<std::string> columns;
  std::vector<std::string> options;  ///< Each `key=value`.
  std::optional<std::string> schema;
  std::string source;
  std::string table;
  std::string interval;
  std::string statements;
  std::string script_file;
  std::string warehouse;
  std::string to;
  std::string report;
  std::string config;
  std::array<std::string, 2> compared;
  std::string ddl;
  std::string output;
  std::string table_name = "data";
  std::string log;
  std::optional<std::string> forgotten;
  Generation generation;
  std::uint64_t limit = UINT64_MAX;
  unsigned threads = 0;
  bool allows_new = false;
  bool is_dry_run = false;
  bool automatic = false;
  bool sniffs = false;
  bool databricks = false;
  bool explain = false;
  bool history = false;
  bool markdown = false;
  bool quiet = false;
  bool watch = false;
};

class Report;

Status run_infer(const Arguments& arguments, Report& report);
Status run_sniff(const Arguments& arguments, Report& report);
Status run_read(const Arguments& arguments, Report& report);
Status run_describe(const Arguments& arguments, Report& report);
Status run_schema(const Arguments& arguments, Report& report);
Status run_load(const Arguments& arguments, Report& report);
Status run_state(const Arguments& arguments, Report& report);
Status run_sql(const Arguments& arguments, Report& report);
Status run_cat(const Arguments& arguments, Report& report);
Status run_rewrite(const Arguments& arguments, Report& report);
Status run_retype(const Arguments& arguments, Report& report);
Status run_check(const Arguments& arguments, Report& report);
Status run_diff(const Arguments& arguments, Report& report);
Status run_generate(const Arguments& arguments, Report& report);

}  // namespace widen::tools
