// Every operation, declared once.
#include <array>

#include "script/operands.h"
#include "script/operations.h"
#include "script/types.h"

namespace objcfuzz {
namespace {

using namespace operand;
using area::Guest;
using F = Feature;

constexpr uint32_t kInstances =
    area::kLifetimes | area::kAssociations | area::kAccessors | area::kWeak;
constexpr uint32_t kDispatch = area::kMethods | area::kCategories | area::kLoading;
constexpr uint32_t kDefinitions = kDispatch | area::kClasses | Guest(kInstances);

// clang-format off
std::vector<Operation> Declare() {
  return {
    {Op::kNew, "new", area::kObjects, 24, {kNewObject, kOfClass},
     "Creates an instance, which the script holds."},
    {Op::kConstruct, "construct", kInstances, 8, {kNewObject, kOfClass, Name("PLACE", "a", kPlaces, kPlaces)},
     "Creates an instance at a fixed address. Places are neighbours, or collide in hashes.", F::kInPlace},
    {Op::kClone, "clone", area::kLifetimes, 2, {kNewObject, Value("ORIGINAL", may::kObject)},
     "Calls object_copy.", F::kObjectCopy},
    {Op::kRetain, "retain", area::kLifetimes, 4, {kAnything},
     "Takes a reference."},
    {Op::kRelease, "release", kInstances | Guest(kDispatch | area::kClasses), 28, {kAnything},
     "Gives up one of the script's references."},
    {Op::kRetainRelease, "retain_release", area::kLifetimes, 2, {kObject},
     "Retains and at once releases, which is legal inside dealloc too."},
    {Op::kAutorelease, "autorelease", area::kLifetimes, 5, {kAnything},
     "Hands one of the script's references to the current pool."},
    {Op::kDispose, "dispose", area::kLifetimes, 3, {Subject("OBJECT", may::kObject | may::kNil)},
     "Destroys an object that has only the script's one reference, without sending dealloc."},
    {Op::kPoolPush, "pool_push", kInstances, 5, {},
     "Opens an autorelease pool. With none open, a step that may autorelease gets its own."},
    {Op::kPoolPop, "pool_pop", kInstances, 5, {Count(1, 4, "LEVELS")},
     "Closes that many pools with one call."},
    {Op::kSetClass, "set_class", area::kLifetimes | area::kMethods, 3, {kObject, kOfClass, Choice("WAY", kClassChanges)},
     "Calls object_setClass, or a setter at offset 0."},
    {Op::kRetainMany, "retain_many", Guest(area::kLifetimes), 2, {kObject, kBulk},
     "Retains that many times."},
    {Op::kReleaseMany, "release_many", Guest(area::kLifetimes), 2, {kObject, kBulk},
     "Releases that many times, or until the script holds no more."},
    {Op::kAutoreleaseMany, "autorelease_many", Guest(area::kLifetimes), 1, {kObject, kBulk},
     "Retains and autoreleases that many times."},
    {Op::kSyncEnter, "sync_enter", Guest(kInstances), 8, {Subject("OBJECT", may::kObject | may::kClass | may::kNil)},
     "Calls objc_sync_enter.", F::kSync},
    {Op::kSyncExit, "sync_exit", Guest(kInstances), 8, {Subject("OBJECT", may::kObject | may::kClass | may::kNil)},
     "Calls objc_sync_exit.", F::kSync},
    {Op::kInspectObject, "inspect_object", area::kLifetimes, 2, {kObject},
     "Checks objcref's isa bits and tables for the object.", F::kInspection},

    {Op::kSet, "set", area::kAssociations, 90, {kOwner, kKey, kValue, kPolicy},
     "Associates a value; nil removes the entry.", F::kAssociations},
    {Op::kGet, "get", area::kAssociations, 36, {kOwner, kKey},
     "Reads an association.", F::kAssociations},
    {Op::kRemoveAll, "remove_all", area::kAssociations, 8, {kOwner},
     "Removes all the owner's associations.", F::kAssociations},
    {Op::kSetMany, "set_many", Guest(area::kAssociations), 4, {Subject("OWNER", kAnyOwner), kBulk, kValue, kPolicy},
     "Sets that many keys, from k17 up.", F::kAssociations},
    {Op::kOwnMany, "own_many", Guest(area::kAssociations), 1, {Subject("OWNER", kAnyOwner), kBulk, kOfClass},
     "Sets that many keys, from k17 up, to new instances that only their entries hold.", F::kAssociations},
    {Op::kCrowd, "crowd", Guest(area::kAssociations | area::kWeak), 2, {Subject("CLASS", kAnyClass), kBulk, kValue, kPolicy},
     "Adds that many unnamed instances to the crowd, each with the value under k1.", F::kAssociations},
    {Op::kThinCrowd, "thin_crowd", Guest(area::kAssociations | area::kWeak), 2, {kBulk},
     "Releases that many of the crowd, oldest first."},
    {Op::kSetAborts, "set_aborts", Guest(area::kAssociations), 2, {kObject, kKey, kValue, kPolicy},
     "Makes a set that must abort, in a process of its own.", F::kAppleProfile},
    {Op::kCopyReturns, "copy_returns", area::kAssociations | area::kAccessors, 3, {kObject, Choice("RESULT", kCopyResults)},
     "Chooses what the object's copy methods return."},

    {Op::kOnDealloc, "on_dealloc", kInstances, 9, {kObject},
     "Runs the block inside the object's dealloc.", F::kCore, Block::kSteps},
    {Op::kOnCopy, "on_copy", area::kAssociations | area::kAccessors, 3, {kObject},
     "Runs the block inside the next copy that a setter sends to the object.", F::kCore, Block::kSteps},
    {Op::kOnRetain, "on_retain", area::kAssociations | area::kAccessors, 3, {kObject},
     "Runs the block inside the next retain that a setter sends to the object.", F::kCore, Block::kSteps},
    {Op::kOnDestruct, "on_destruct", kInstances, 3, {kObject},
     "Runs the block inside the object's first .cxx_destruct.", F::kCxxMethods, Block::kSteps},
    {Op::kOnLoad, "on_load", area::kLoading, 8, {},
     "Runs the block inside the next +load.", F::kCore, Block::kSteps},
    {Op::kOnInitialize, "on_initialize", area::kLoading | Guest(area::kMethods), 8, {kClass},
     "Runs the block inside the class's +initialize, if a send or lookup causes it.", F::kCore, Block::kSteps},
    {Op::kOnResolve, "on_resolve", area::kMethods, 4, {kClass},
     "Runs the block when the class's resolver is next asked for a script's selector.", F::kResolvers, Block::kSteps},

    {Op::kImage, "image", area::kLoading | area::kCategories, 12, {Choice("LINKING", kLinkings)},
     "Loads the block's classes and categories together. Outside one, each is an image.", F::kCore, Block::kRecords},
    {Op::kClass, "class", kDefinitions, 14, {kNewClass, kSuperclass, Members(member::kOfClass)},
     "Defines a class as a compiler would."},
    {Op::kCategory, "category", area::kCategories | area::kLoading | Guest(area::kClasses | kInstances), 22, {kClass, Members(member::kOfCategory)},
     "Defines a category."},
    {Op::kCategoryMany, "category_many", Guest(area::kCategories), 4, {kClass, Count(5, 140), Members(member::kOfCategory & ~(member::kLoad | member::kPadded | member::kTwice))},
     "Defines that many like categories, each with functions of its own."},
    {Op::kDynamicClass, "dynamic_class", kDefinitions, 8, {kNewClass, kSuperclass, Members(member::kOfDynamicClass)},
     "Allocates and registers a class."},
    {Op::kAllocateClass, "allocate_class", area::kClasses, 8, {kNewClass, kSuperclass, Members(member::kOfDynamicClass)},
     "Allocates a class. For a name that is registered, checks that this fails."},
    {Op::kRegisterClass, "register_class", area::kClasses, 8, {kClass},
     "Registers an allocated class."},
    {Op::kDisposeClass, "dispose_class", area::kClasses | Guest(area::kAssociations), 5, {kClass},
     "Disposes of a dynamic class that nothing uses.", F::kDisposeClass},
    {Op::kDuplicateClass, "duplicate_class", area::kClasses, 3, {kNewClass, Value("ORIGINAL", may::kClass)},
     "Calls objc_duplicateClass.", F::kDuplicateClass},
    {Op::kSetSuperclass, "set_superclass", area::kClasses, 6, {kClass, Value("SUPERCLASS", kAnyClass)},
     "Gives the class another superclass.", F::kSetSuperclass},
    {Op::kFindClass, "find_class", area::kClasses | area::kLoading, 3, {kClass},
     "Looks the class up by name."},
    {Op::kGraph, "graph", area::kClasses, 4, {Subject("OBJECT", kAnyOwner)},
     "Checks the isa and, for a class, the superclass and the name."},
    {Op::kKindOf, "kind_of", area::kClasses, 4, {kReceiver, Value("CLASS", kAnyClass | may::kMetaclass)},
     "Calls objc_opt_isKindOfClass.", F::kKindOf},
    {Op::kInspectClass, "inspect_class", area::kClasses | area::kLoading | area::kCategories, 6, {kSide},
     "Checks objcref's realization state, lists, cache and tree links for the class.", F::kInspection},
    {Op::kMissingClass, "missing_class", area::kLoading, 3, {kNewClass},
     "Names a class that is not loaded, for categories to refer to. It may be defined later."},

    {Op::kAddMethod, "add_method", area::kMethods, 12, {kSide, kSelector},
     "Calls class_addMethod with a new function."},
    {Op::kReplaceMethod, "replace_method", area::kMethods, 10, {kSide, kSelector},
     "Calls class_replaceMethod with a new function."},
    {Op::kSetImplementation, "set_implementation", area::kMethods, 6, {kSide, kSelector},
     "Finds the method, perhaps inherited, and gives it a new function.", F::kMethodHandles},
    {Op::kExchange, "exchange", area::kMethods, 6, {kSide, kSelector, Value("CLASS", kEitherSide), Other(kSelector)},
     "Finds two methods and exchanges their functions.", F::kMethodHandles},
    {Op::kSend, "send", kDispatch | area::kClasses | Guest(kInstances), 40, {kReceiver, kSelector, Choice("WAY", kDispatches)},
     "Sends a message, and checks which function ran."},
    {Op::kSendSuper, "send_super", area::kMethods, 5, {Subject("RECEIVER", may::kObject | may::kClass), Value("CLASS", may::kClass), kSelector, Choice("WAY", kDispatches)},
     "Sends to super, as a method of that class would."},
    {Op::kLookup, "lookup", kDispatch, 14, {kSideOrNil, kSelector},
     "Calls class_getMethodImplementation."},
    {Op::kFindMethod, "find_method", area::kMethods, 7, {Subject("CLASS", kEitherSide | may::kNil), kSelector},
     "Calls class_getInstanceMethod."},
    {Op::kFindClassMethod, "find_class_method", area::kMethods, 4, {kSideOrNil, kSelector},
     "Calls class_getClassMethod.", F::kClassMethodLookup},
    {Op::kResponds, "responds", area::kMethods, 7, {kSideOrNil, kSelector},
     "Calls class_respondsToSelector."},
    {Op::kListMethods, "list_methods", area::kMethods | area::kCategories, 7, {Subject("CLASS", kEitherSide | may::kNil)},
     "Calls class_copyMethodList."},
    {Op::kAddMany, "add_many", Guest(area::kMethods), 3, {kSide, Count(20, 300)},
     "Adds methods for that many selectors, from m5 up."},
    {Op::kSendMany, "send_many", Guest(area::kMethods | area::kCategories), 5, {Subject("RECEIVER", may::kObject | may::kClass), Count(30, 300)},
     "Sends that many selectors, from m1 up."},

    {Op::kAddIvar, "add_ivar", area::kClasses, 10, {kSide, kIvar, Choice("TYPE", kIvarShapeWords)},
     "Calls class_addIvar.", F::kAddIvar},
    {Op::kFindIvar, "find_ivar", area::kClasses, 3, {kClass, kIvar},
     "Calls class_getInstanceVariable.", F::kAddIvar},
    {Op::kListIvars, "list_ivars", area::kClasses, 4, {kClass},
     "Checks the ivar list, the offsets and the instance size.", F::kAddIvar},
    {Op::kAddProtocol, "add_protocol", area::kClasses, 4, {kClass, kProtocol},
     "Calls class_addProtocol.", F::kAddProtocol},
    {Op::kConforms, "conforms", area::kClasses | Guest(area::kCategories), 4, {kClass, kProtocol},
     "Calls class_conformsToProtocol.", F::kAddProtocol},
    {Op::kListProtocols, "list_protocols", area::kClasses | Guest(area::kCategories), 4, {kClass},
     "Calls class_copyProtocolList.", F::kAddProtocol},
    {Op::kAddProperty, "add_property", area::kClasses, 4, {kSide, kProperty},
     "Calls class_addProperty.", F::kAddProperty},
    {Op::kReplaceProperty, "replace_property", area::kClasses, 3, {kSide, kProperty},
     "Calls class_replaceProperty.", F::kAddProperty},
    {Op::kFindProperty, "find_property", area::kClasses | Guest(area::kCategories), 4, {kSide, kProperty},
     "Calls class_getProperty.", F::kProperties},
    {Op::kListProperties, "list_properties", area::kClasses | Guest(area::kCategories), 4, {kSide},
     "Calls class_copyPropertyList.", F::kProperties},

    {Op::kSetProperty, "set_property", area::kAccessors, 60, {kObject, kSlot, kValue, Choice("SETTER", kSetters)},
     "Sets one of the object's two slots, as a synthesized setter would.", F::kAccessors},
    {Op::kGetProperty, "get_property", area::kAccessors, 28, {kObject, kSlot, Choice("ATOMICITY", kAtomicities)},
     "Reads a slot, as a synthesized getter would.", F::kAccessors},
    {Op::kStoreStrong, "store_strong", area::kAccessors, 14, {kObject, kSlot, kValue},
     "Sets a slot with objc_storeStrong.", F::kStoreStrong},
    {Op::kCopyStruct, "copy_struct", area::kAccessors, 3, {Count(kMaxStructBytes, kMaxStructBytes, "BYTES"), Choice("ATOMICITY", kAtomicities)},
     "Calls objc_copyStruct.", F::kStructCopy},

    {Op::kWeakStore, "weak_store", area::kWeak, 44, {kWeak, kValue, Choice("FORM", kWeakStores)},
     "Stores into a weak variable, initializing it if need be.", F::kWeak},
    {Op::kWeakLoad, "weak_load", area::kWeak, 32, {kWeak, Choice("FORM", kWeakLoads)},
     "Loads a weak variable, and lets go of the result.", F::kWeak},
    {Op::kWeakCopy, "weak_copy", area::kWeak, 9, {kWeak, Other(kWeak)},
     "Initializes the first weak variable as a copy of the second.", F::kWeak},
    {Op::kWeakMove, "weak_move", area::kWeak, 9, {kWeak, Other(kWeak)},
     "Initializes the first weak variable from the second, and destroys that.", F::kWeak},
    {Op::kWeakDestroy, "weak_destroy", area::kWeak, 10, {kWeak},
     "Destroys a weak variable.", F::kWeak},
    {Op::kWeakMany, "weak_many", Guest(area::kWeak), 4, {Value("VALUE", may::kObject | may::kNil), kBulk},
     "Stores into that many unnamed weak variables, always the same ones.", F::kWeak},
    {Op::kWeakCrowd, "weak_crowd", Guest(area::kWeak), 4, {},
     "Stores each of the crowd into one of those variables.", F::kWeak},

    {Op::kAskObject, "ask_object", Guest(area::kClasses), 5, {Subject("RECEIVER", may::kObject | kAnyClass), Value("CLASS", kAnyClass | may::kMetaclass)},
     "Asks an heir of Object about itself, its class and its protocols, by NSObject's messages.", F::kNSObject},
    {Op::kAskMethod, "ask_method", Guest(area::kMethods), 5, {Subject("RECEIVER", may::kObject | kAnyClass), kSelector},
     "Has an heir of Object find and perform the selector, by NSObject's messages.", F::kNSObject},
    {Op::kHandOver, "hand_over", Guest(area::kLifetimes), 5, {kAnything, Choice("WAY", kHandOvers)},
     "Returns the object from a function, as code compiled with ARC would.", F::kReturnValues},
    {Op::kPlainObject, "plain_object", Guest(area::kLifetimes), 1, {Choice("WAY", kAllocations)},
     "Follows an NSObject from its allocation to its death, by messages alone.", F::kNSObject},
    {Op::kRawObject, "raw_object", Guest(area::kLifetimes), 1, {kBulk},
     "Does the same, with that many retains, for an object whose isa is a bare class pointer.", F::kAppleProfile},
    {Op::kFailingConstruct, "failing_construct", Guest(area::kLifetimes), 1, {Count(3, 3, "LEVEL")},
     "Tries to create an instance whose .cxx_construct fails at that level of three.", F::kAppleProfile},
    {Op::kObjectIvar, "object_ivar", Guest(area::kAccessors), 2, {Count(4, 64, "WORDS"), Choice("OWNERSHIP", kOwnerships)},
     "Sets, gets and copies an ivar that follows that many words, in a class compiled with ARC.", F::kAppleProfile},
    {Op::kCopyCppObject, "copy_cpp_object", Guest(area::kAccessors), 1, {Count(8, kMaxBulk, "DISTANCE")},
     "Calls objc_copyCppObjectAtomic.", F::kCppCopy},
    {Op::kHookSet, "hook_set", Guest(area::kAssociations), 1, {},
     "Makes a set through two chained hooks, and then takes them out.", F::kInspection},
    {Op::kMustAbort, "must_abort", Guest(area::kClasses), 3, {Choice("CALL", kFatalCalls)},
     "Makes a call whose purpose is to abort, in a process of its own.", F::kAppleProfile},
    {Op::kListClasses, "list_classes", Guest(area::kClasses), 2, {},
     "Calls objc_getClassList and objc_copyClassList.", F::kClassList},
    {Op::kNames, "names", Guest(area::kClasses), 3, {Subject("OBJECT", may::kObject | may::kClass | may::kNil)},
     "Checks the calls that go from an object to a name, and from a name to a class.", F::kClassList},
    {Op::kSetVersion, "set_version", Guest(area::kClasses), 3, {kClass, Count(3, kMaxBulk, "VERSION")},
     "Reads the class's version, sets it, and reads it again.", F::kClassVersion},
    {Op::kSelectors, "selectors", Guest(area::kMethods), 1, {kSelector, Other(kSelector)},
     "Registers two names, and compares their selectors.", F::kClassList},
    {Op::kProtocol, "protocol", Guest(area::kClasses), 1, {Traits(kProtocolWords)},
     "Makes a protocol with those members, and checks what the runtime says of it.", F::kProtocolObjects},
    {Op::kAttributes, "attributes", Guest(area::kClasses), 1, {Traits(kAttributeWords)},
     "Adds a property with those attributes to a new class, and reads them back.", F::kAddProperty},

    {Op::kLayout, "layout", area::kEncodings, 6, {},
     "Checks the size, the alignment and the end of the encoding of each type in the block.", F::kTypeLayout, Block::kTypes},
    {Op::kSignature, "signature", area::kEncodings, 3, {Traits(kSignatureTraits)},
     "Takes apart a method whose result and arguments are the types in the block.", F::kSignatures, Block::kTypes},
    {Op::kScalar, "scalar", area::kEncodings, 0, {Choice("TYPE", kScalarWords), kQualifiers},
     "A type without parts."},
    {Op::kPointer, "pointer", area::kEncodings, 0, {kQualifiers},
     "A pointer to the type in the block, or to void.", F::kCore, Block::kTypes},
    {Op::kArray, "array", area::kEncodings, 0, {Count(5, kMaxBulk), kQualifiers},
     "An array of the type in the block.", F::kCore, Block::kTypes},
    {Op::kStruct, "struct", area::kEncodings, 0, {Traits(kTypeTraits)},
     "A struct of the types in the block. With none it is opaque.", F::kCore, Block::kTypes},
    {Op::kUnion, "union", area::kEncodings, 0, {Traits(kTypeTraits, trait::kQualifiers | trait::kAnonymous | trait::kNamedMembers)},
     "A union of the types in the block. With none it is opaque.", F::kCore, Block::kTypes},

    {Op::kParallel, "parallel", 0, 0, {Choice("THREADING", kThreadings)},
     "Runs the block's threads together: one at a time as scheduled, or freely.", F::kCore, Block::kThreads},
    {Op::kThread, "thread", 0, 0, {},
     "One of up to four threads of a parallel section.", F::kCore, Block::kThreadSteps},
    {Op::kPreempt, "preempt", 0, 0, {Count(16, kLastSwitchPoint, "POINT"), Choice("RECIPIENT", kRecipients)},
     "Makes the thread yield to another at that switch point, counting from here."},
    {Op::kCopyShared, "copy_shared", 0, 0, {kSharedStruct, Other(kSharedStruct)},
     "In a thread, copies the second struct to the first atomically, and reads that back.", F::kStructCopy},

    {Op::kNextScript, "next_script", 0, 0, {},
     "Ends one script and starts another in the same process."},
  };
}
// clang-format on

// Early, so that other static initializers can use the table.
[[gnu::init_priority(200)]] const std::vector<Operation> kOperations = Declare();

[[gnu::init_priority(200)]] const std::array<const Operation*, kOpCodes> kByCode = [] {
  std::array<const Operation*, kOpCodes> by_code{};
  for (const Operation& operation : kOperations) {
    by_code[static_cast<size_t>(operation.op)] = &operation;
  }
  return by_code;
}();

}  // namespace

std::span<const Operation> Operations() { return kOperations; }

const Operation* FindOperation(uint8_t code) { return code < kOpCodes ? kByCode[code] : nullptr; }

}  // namespace objcfuzz
