#include "cli/ledger.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "cli/files.h"
#include "cli/symbolizer.h"
#include "cli/terminal.h"
#include "execute/cause.h"
#include "script/spelling.h"

namespace objcfuzz {
namespace {

// Such as "assoc-10-set-3fa2c1".
std::string IdOf(const Failure& failure) {
  std::string id = Lowercase(RuleLabel(failure));
  if (failure.call.op != Op{}) id.append("-").append(OperationOf(failure.call.op).name);
  return id + "-" + Sha1(Signature(failure)).substr(0, 6);
}

auto Rank(const Finding& finding) {
  return std::tuple(finding.replays == 0, finding.replays < finding.attempts, finding.script.size(),
                    !finding.fully_shrunk);
}

}  // namespace

void Ledger::Record(Triaged triaged) {
  if (!triaged.finding || Enter(triaged.lead, std::move(*triaged.finding))) {
    Remove(triaged.lead.pending_file);
  }
}

bool Ledger::Enter(const Lead& lead, Finding finding) {
  const std::string signature = Signature(finding.failure);
  auto entry = std::ranges::find(entries_, signature, &Entry::signature);
  const bool is_new = entry == entries_.end();
  if (is_new) {
    // Only a shrunk script's signature is worth anything; the rest of it may be chance.
    const auto same = [&](const Entry& other) {
      return other.finding.replays != 0 && SameIdentity(other.finding.failure, finding.failure);
    };
    if (!finding.fully_shrunk && std::ranges::any_of(entries_, same)) return finding.replays == 0;
    entry = entries_.insert(entry, {.id = IdOf(finding.failure),
                                    .signature = signature,
                                    .target = lead.target,
                                    .seconds = lead.seconds});
  }
  entry->seconds = std::min(entry->seconds, lead.seconds);
  if (!is_new && Rank(finding) >= Rank(entry->finding)) return true;

  entry->finding = std::move(finding);
  entry->finding.output = SymbolizeReport(entry->finding.output);
  runtimes_[entry->id] = lead.runtime;
  Regroup(*entry);
  return true;
}

// The simplest entries lead, and any that one of them explains is its variant.
void Ledger::Regroup(const Entry& changed) {
  std::vector<Entry*> order;
  order.reserve(entries_.size());
  for (Entry& entry : entries_) order.push_back(&entry);
  std::ranges::sort(order, {}, [](const Entry* entry) {
    const Finding& finding = entry->finding;
    return std::tuple(finding.replays == 0, IsDifference(finding.failure),
                      finding.failure.ingredients.size(), Rank(finding),
                      std::string_view(entry->signature));
  });
  std::vector<const Entry*> leaders;
  for (Entry* entry : order) {
    const Finding& finding = entry->finding;
    const Runtime& runtime = *runtimes_.at(entry->id);
    const auto leader = std::ranges::find_if(leaders, [&](const Entry* other) {
      return Explains(other->finding.failure, finding.failure);
    });
    Standing standing =
        finding.replays == 0 ? Standing::kUnconfirmed : known_.Judge(finding.failure, runtime);
    std::string variant_of;
    if (leader != leaders.end() &&
        (standing != Standing::kFinding || (*leader)->standing == Standing::kFinding)) {
      standing = Standing::kVariant;
      variant_of = (*leader)->id;
    } else if (finding.replays != 0) {
      leaders.push_back(entry);
    }
    const bool moves = !entry->path.empty() && standing != entry->standing;
    const std::optional<Entry> earlier = moves ? std::optional(*entry) : std::nullopt;
    const bool is_stale =
        std::exchange(entry->variant_of, variant_of) != variant_of || entry == &changed;
    entry->standing = standing;
    if (moves || entry->path.empty()) {
      SaveAndAnnounce(*entry, runtime);
    } else if (is_stale) {
      folder_.Save(*entry, runtime);
    }
    if (earlier && FolderOf(earlier->standing) != FolderOf(standing)) folder_.Discard(*earlier);
  }
}

void Ledger::PromoteUnconfirmed(const Runtime& runtime) {
  const auto is_confirmed_finding = [](const Entry& entry) {
    return entry.standing == Standing::kFinding || entry.standing == Standing::kKnown;
  };
  if (std::ranges::any_of(entries_, is_confirmed_finding)) return;
  for (Entry& entry : entries_) {
    if (entry.standing != Standing::kUnconfirmed || !runtime.IsFinding(entry.finding.failure) ||
        known_.Contains(entry.signature)) {
      continue;
    }
    const Entry earlier = entry;
    entry.standing = Standing::kFinding;
    SaveAndAnnounce(entry, runtime);
    folder_.Discard(earlier);
  }
}

void Ledger::SaveAndAnnounce(Entry& entry, const Runtime& runtime) const {
  entry.path.clear();
  try {
    folder_.Save(entry, runtime);
  } catch (const std::exception&) {
    // On a full disk, the screen is the only place left for it.
    Announce(entry);
    throw;
  }
  if (!quiet_ && entry.standing != Standing::kVariant) Announce(entry);
}

void Ledger::Announce(const Entry& entry) const {
  const bool is_finding = entry.standing == Standing::kFinding;
  Print(fmt::format("{}{}: {}", is_finding ? "\n" : "", NameOf(entry.standing), entry.signature),
        is_finding ? Color::kRed : Color::kYellow);
  Print(fmt::format("  [{}, after {:.1f} s]\n", entry.target, entry.seconds));
  if (is_finding) Print(Indent(EntryText(entry), "  ") + "\n");
}

}  // namespace objcfuzz
