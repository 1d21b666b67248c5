#include "widen/adapters/request.hpp"
#include "io/option_groups.hpp"
#include "io/recipe_json.hpp"
#include "request.hpp"

#include "files.hpp"
#include "instruction_set.hpp"
#include "io/libraries.hpp"
#include "plugins/modules.hpp"
#include "report.hpp"

namespace widen::tools {

namespace {

Result<Setting> split_option(std::string_view option) {
  const std::size_t equals = option.find('=');
  if (equals == std::string_view::npos)
    return Error{ErrorKind::bad_usage, errors::invalid_option_value,
                 "The option " + printable(json_string(shown_option_name(option, all_options()))) + " has no value",
                 "Write -o key=value"};
  std::string_view key = option.substr(0, equals);
  key.remove_prefix(std::min(key.find_first_not_of(" \t\r\n"), key.size()));
  return Setting{std::string(key.substr(0, key.find_last_not_of(" \t\r\n") + 1)),
                 std::string(option.substr(equals + 1))};
}

template <class T>
Result<T> naming(const std::string& path, Result<T> result) {
  if (result) return result;
  Error error = result.error();
  error.file = path;
  return error;
}

Result<Recipe> read_config(const std::string& path) {
  WIDEN_ASSIGN(const std::string text, read_text(path));
  return naming(path, parse_recipe(text));
}

}  // namespace

Result<Schema> read_schema_file(const std::string& path) {
  WIDEN_ASSIGN(std::string text, read_text(path));
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos)
    return Error{ErrorKind::bad_usage, errors::empty_schema, "The file is empty", "Write a schema into it", path};
  return naming(path, text[first] == '{' ? parse_schema_json(text) : parse_ddl(text));
}

Result<Recipe> settings_of(const Arguments& arguments) {
  Result<Recipe> settings = arguments.config.empty() ? Recipe() : read_config(arguments.config);
  WIDEN_TRY(settings);
  Recipe given;
  for (const std::string& option : arguments.options) {
    WIDEN_ASSIGN(const Setting setting, split_option(option));
    std::erase_if(*settings, [&](const Setting& old) { return old.name == setting.name; });
    given.push_back(setting);
  }
  settings->insert(settings->end(), given.begin(), given.end());
  return settings;
}

Result<ReadRequest> plain_request(const Arguments& arguments, Options options, Report& report) {
  ReadRequest request{arguments.paths, std::move(options)};
  if (arguments.schema) {
    Result<Schema> schema = arguments.schema->starts_with('@') ? read_schema_file(arguments.schema->substr(1))
                                                               : parse_ddl(*arguments.schema);
    // Of a stored schema only the names and types are meant, and not what widen has noted in its fields.
    if (schema) schema = parse_ddl(to_ddl(*schema));
    WIDEN_TRY(schema);
    request.schema = *std::move(schema);
  }
  WIDEN_TRY(choose_instruction_set(request.options));
  request.threads = arguments.threads;
  request.columns = arguments.columns;
  request.lists_rescued_values = false;
  request.on_change = [&report](const Change& change) { report.add_change(change); };
  request.on_notice = [&report](const std::string& notice) { report.add_notice(notice); };
  request.on_advice = [&report](const Advice& advice) { report.add_advice(advice); };
  request.wants_only_warnings = !report.wants_advice();
  request.progress = &report.bar.progress;
  request.libraries = libraries_in_modules();
  if (arguments.is_dry_run) start_dry_run(request.libraries);
  return request;
}

Result<ReadRequest> make_request(const Arguments& arguments, Options options,
                                 std::initializer_list<std::string_view> groups, Report& report) {
  WIDEN_ASSIGN(Recipe settings, settings_of(arguments));
  // They are for COPY INTO, and one file may serve all commands.
  std::erase_if(settings, [](const Setting& setting) { return setting.name.starts_with(credential_prefix); });
  if (arguments.automatic || arguments.databricks)
    options.apply(arguments.automatic ? Preset::automatic : Preset::databricks);
  WIDEN_ASSIGN(const std::vector<std::string> warnings, set_options(options, settings, options_in(groups)));
  // `sniff=true` stands for --sniff, as in a recipe.
  if (arguments.sniffs || (options.sniff && options.sniff.is_chosen())) options.apply(Preset::sniff);
  for (const std::string& warning : warnings) report.add_warning(warning);
  return plain_request(arguments, std::move(options), report);
}

}  // namespace widen::tools
