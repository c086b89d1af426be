// What a script uses beyond objects, classes and reads, in the words of a signature.
#pragma once

#include <set>
#include <string_view>

#include "script/script.h"

namespace objcfuzz {

// Most others are named after an operation or a member.
namespace ingredient {
inline constexpr std::string_view kUnmessagedClass = "an unmessaged class";
inline constexpr std::string_view kUnregisteredClass = "an unregistered class";
inline constexpr std::string_view kMetaclassAsObject = "a metaclass as an object";
inline constexpr std::string_view kMethodChange = "a method change";
inline constexpr std::string_view kAcquireHook = "on_retain or on_copy";
inline constexpr std::string_view kThreads = "threads";
inline constexpr std::string_view kQualifier = "a qualifier";
inline constexpr std::string_view kOwnRoot = "a root class";
}  // namespace ingredient

// All but kUnmessagedClass, which takes no step.
std::set<std::string_view> WrittenIngredients(const Script& script);

// As much of the script as can stay. Some of the remaining steps may be unable to run.
Script WithoutIngredient(const Script& script, std::string_view unwanted);

}  // namespace objcfuzz
