// From the words of the command line to a command and its arguments.
#pragma once

#include "commands.hpp"

namespace widen::tools {

using Command = Status (*)(const Arguments&, Report&);

struct Invocation {
  Command command = nullptr;  ///< It is null after help, the version or wrong usage, which have been printed.
  Arguments arguments;
  int exit_code = 0;
};

Invocation parse_command_line(int count, char** words);

}  // namespace widen::tools
