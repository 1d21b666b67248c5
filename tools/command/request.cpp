#include "request.hpp"

#include "kernels.hpp"
#include "modules.hpp"
#include "report.hpp"

namespace widen::tools {

Result<Setting> split_option(std::string_view option) {
  const std::size_t equals = option.find('=');
  if (equals != std::string_view::npos)
    return Setting(detail::trim(option.substr(0, equals)), option.substr(equals + 1));
  return detail::usage_error(errors::invalid_option_value, "The option " + detail::cited(option) + " has no value",
                             "Write -o key=value");
}

Result<ReadRequest> make_request(const Arguments& arguments, Options options, detail::OptionNames groups,
                                 Report& report) {
  ReadRequest request{arguments.paths, std::move(options)};
  if (arguments.schema) WIDEN_TRY(detail::give_schema(request, *arguments.schema, arguments.automatic));
  for (const std::string& option : arguments.options) {
    const Result<Setting> setting = split_option(option);
    WIDEN_TRY(setting);
    WIDEN_TRY(detail::set_option_of(request.options, setting->first, setting->second, groups));
  }
  const Result<const detail::Kernels*> kernels = chosen_kernels();
  WIDEN_TRY(kernels);
  request.options.tuning.kernels = *kernels;
  request.threads = arguments.threads;
  request.lists_rescued_values = false;
  request.on_change = [&report](const Change& change) { report.add_change(change); };
  request.on_notice = [&report](const std::string& notice) { report.add_notice(notice); };
  request.progress = &report.bar.progress;
  request.libraries = libraries_in_modules();
  return request;
}

}  // namespace widen::tools
