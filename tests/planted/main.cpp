// Proves the judges: each planted bug must be caught within 20,000 inputs, and a sound parser in none of them. It
// prints how many inputs each took, and the size of the document that was reported. With --reports it prints those too.
#include <cstdio>
#include <random>

#include "csv.hpp"
#include "json.hpp"
#include "widen/testing/judge.hpp"
#include "xml.hpp"

namespace {

using namespace widen::testing;

constexpr unsigned most_inputs = 20'000;

/// Gives up to 512 random bytes, as a fuzzer begins.
std::string entropy(std::minstd_rand& random) {
  std::string bytes(random() % 512, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() >> 8U);
  return bytes;
}

struct Finding {
  unsigned inputs = 0;
  std::string report;
};

template <class Parser, class Check>
Finding hunt(Check check, std::string_view bug) {
  std::minstd_rand random(1);
  Finding finding;
  for (; finding.report.empty() && finding.inputs < most_inputs; ++finding.inputs)
    finding.report = check([bug](std::string_view text) { return Parser(text, bug).parse(); }, entropy(random), {});
  return finding;
}

template <class Parser, class Check>
bool proves(const char* format, Check check, bool shows_reports) {
  const Finding false_alarm = hunt<Parser>(check, "");
  bool holds = false_alarm.report.empty();
  std::printf("%s, sound: %s\n", format, holds ? "passes" : false_alarm.report.c_str());
  for (const char* bug : Parser::bugs) {
    const auto [inputs, report] = hunt<Parser>(check, bug);
    const std::size_t size = report.find_first_of("0123456789");
    const std::string shown = report.empty()  ? "MISSED"
                              : shows_reports ? report
                                              : report.substr(size, report.find(',') - size);
    std::printf("%s, %s: input %u, %s\n", format, bug, inputs, shown.c_str());
    holds = holds && !report.empty();
  }
  return holds;
}

}  // namespace

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): only if memory runs out.
  const bool shows_reports = count > 1 && std::string_view(words[1]) == "--reports";
  const bool csv = proves<planted::Csv>("CSV", check_csv_parser, shows_reports);
  const bool json = proves<planted::Json>("JSON", check_json_parser, shows_reports);
  const bool xml = proves<planted::Xml>("XML", check_xml_parser, shows_reports);
  return csv && json && xml ? 0 : 1;
}
