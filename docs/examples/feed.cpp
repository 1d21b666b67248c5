// Follows a German feed over three days. Only `saved` is kept from one day to the next.
#include <iostream>

#include "widen/widen.hpp"

int main() {  // NOLINT(bugprone-exception-escape): only if memory runs out.
  std::string saved = widen::Feed().state();
  for (const char* day : {"id;price\n1;1.250,50\n", "id;price\n2;1.250\n", "id;price;paid\n3;on request;true\n"}) {
    auto feed = widen::Feed::restore(saved).value();
    auto step = feed.read<widen::Csv>(day).value();  // Arrow columns, with what fits none in _rescued_data
    for (const widen::Change& change : step.changes) std::cout << change.to_string() << '\n';
    std::cout << widen::to_json_lines(step.rows);
    saved = feed.state();  // the schema, and how the feed spells its values
  }
}
