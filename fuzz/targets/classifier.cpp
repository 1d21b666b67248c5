// One column of values, a line each. The column is repeated, since a lane opens only after the general path has seen
// a value of its shape.
#include "oracles/oracles.hpp"
#include "widen/detail/testing/pipeline_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen;
  testing::Trial trial = testing::trial_from(testing::as_text(bytes, size));
  const std::string_view first = trial.data.substr(0, trial.data.find('\n'));
  std::string data = "v\n";
  for (std::size_t i = 0; i < detail::strip_size && first.size() < 64; ++i) data.append(first).append("\n");
  data += trial.data;
  const std::string earlier = trial.earlier.empty() ? "" : "v\n" + std::string(trial.earlier);
  trial.options.separator = "|";
  return testing::verdict(detail::check_pipeline(oracles::parser_of(FileFormat::csv), {data, trial.options, earlier}));
}
