// The engines of a campaign, which take turns on the cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "cli/engine.h"
#include "cli/output_folder.h"

namespace objcfuzz {

// The targets that the command line names, each on its runtime.
class Plan {
 public:
  struct Item {
    const Target* target;
    const Runtime* runtime;
  };

  // Loads each runtime once. Throws if no target is left to fuzz.
  explicit Plan(const Options& options);

  const std::vector<Item>& items() const { return items_; }
  const std::vector<LeftOut>& left_out() const { return left_out_; }
  // The one that reports name.
  const Runtime& runtime() const { return *items_.front().runtime; }

 private:
  std::map<std::string_view, Runtime> runtimes_;
  std::vector<Item> items_;
  std::vector<LeftOut> left_out_;
};

class Fleet {
 public:
  Fleet(const Plan& plan, const OutputFolder& folder, size_t jobs, uint64_t seed, bool no_seeds);

  std::list<Engine>& engines() { return engines_; }

  // Lets `cores` engines run, and moves on to the next ones when their turn is over.
  void Schedule(size_t cores, double seconds, double total_seconds);
  void Stop();
  bool stopped() const;
  // Returns when an engine has news, or after a watchdog's period.
  void AwaitNews() const;

  // Fills in the report's counts and targets, and returns the coverage of its runtime.
  size_t Tally(Report& report) const;

 private:
  const Plan& plan_;
  std::list<Engine> engines_;
  size_t first_running_ = 0;
  double turn_end_ = 0;
};

}  // namespace objcfuzz
