#include "request.hpp"

#include "instruction_set.hpp"
#include "modules.hpp"
#include "report.hpp"

namespace widen::tools {

Result<Setting> split_option(std::string_view option) {
  const std::size_t equals = option.find('=');
  if (equals == std::string_view::npos)
    return Error{ErrorKind::bad_usage, errors::invalid_option_value,
                 "The option " + json_string(option) + " has no value", "Write -o key=value"};
  std::string_view key = option.substr(0, equals);
  key.remove_prefix(std::min(key.find_first_not_of(" \t\r\n"), key.size()));
  return Setting(key.substr(0, key.find_last_not_of(" \t\r\n") + 1), option.substr(equals + 1));
}

Result<ReadRequest> plain_request(const Arguments& arguments, Options options, Report& report) {
  ReadRequest request{arguments.paths, std::move(options)};
  if (arguments.schema) WIDEN_TRY(give_schema(request, *arguments.schema));
  WIDEN_TRY(choose_instruction_set(request.options));
  request.threads = arguments.threads;
  request.lists_rescued_values = false;
  request.on_change = [&report](const Change& change) { report.add_change(change); };
  request.on_notice = [&report](const std::string& notice) { report.add_notice(notice); };
  request.progress = &report.bar.progress;
  request.libraries = libraries_in_modules();
  return request;
}

Result<ReadRequest> make_request(const Arguments& arguments, Options options,
                                 std::initializer_list<std::string_view> groups, Report& report) {
  Result<ReadRequest> request = plain_request(arguments, std::move(options), report);
  WIDEN_TRY(request);
  for (const std::string& option : arguments.options) {
    const Result<Setting> setting = split_option(option);
    WIDEN_TRY(setting);
    WIDEN_TRY(set_option(request->options, setting->first, setting->second, options_in(groups)));
  }
  return request;
}

}  // namespace widen::tools
