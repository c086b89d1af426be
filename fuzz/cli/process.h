// Other programs that the supervisor starts.
#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace objcfuzz {

struct Launch {
  // The first is the program's path.
  std::vector<std::string> arguments;
  // Set on top of this process's environment.
  std::map<std::string, std::string> environment;
  // Ours, to become the program's 0, 1, 2 and so on. -1 keeps what that number is now.
  std::vector<int> descriptors;
  // Leaves Ctrl-C and requests to terminate to the supervisor.
  bool shielded = false;
};

// It is killed with this object, and with the thread that started it.
class Process {
 public:
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { Kill(); }

  pid_t id() const { return id_; }
  // Both return the wait status.
  int Wait();
  int Kill();

 private:
  pid_t id_ = 0;
  int status_ = 0;
};

// From now on the first Ctrl-C or request to terminate only sets a flag; a second ends the process.
void CatchInterrupts();
bool Interrupted();

}  // namespace objcfuzz
