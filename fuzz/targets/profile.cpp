// The reader of stored profiles: whatever it accepts can be stored, merged, explained and evolved over.
#include "oracles/oracles.hpp"
#include "widen/infer.hpp"
#include "widen/sniff.hpp"
#include "widen/testing/trial.hpp"

namespace {

using namespace widen;

std::string check_profile(const Profile& profile) {
  const Result<Profile> again = parse_profile(serialize(profile));
  if (!again || *again != profile) return "the profile does not read back";
  Profile twice = profile;
  twice.merge(profile);
  const Result<Inference> first = infer(twice);
  if (!first) return {};
  if (!parse_ddl(to_ddl(first->schema))) return "the schema is not valid: " + to_ddl(first->schema);
  if (!explain(twice)) return "the schema cannot be explained";
  const Result<Evolution> step = evolve(*parse_ddl("a INT, b ARRAY<DECIMAL(4,2)>, c STRUCT<d: DATE>"), profile);
  return !step || parse_ddl(to_ddl(step->schema)) ? "" : "the evolved schema is not valid: " + to_ddl(step->schema);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const Result<Profile> profile = parse_profile(testing::as_text(bytes, size));
  return profile ? testing::verdict(check_profile(*profile)) : 0;
}
