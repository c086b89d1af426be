// The numbers that msg_send.S shares with the C++ code, which asserts them.
#pragma once

#define OBJCREF_ISA_CLASS_MASK 0x00007ffffffffff8
#define OBJCREF_CLASS_SUPERCLASS 8
#define OBJCREF_CLASS_CACHE 16
#define OBJCREF_CACHE_MASK 0
#define OBJCREF_CACHE_SLOTS 8
#define OBJCREF_CACHE_MULTIPLIER 0x61c88647
#define OBJCREF_CACHE_SHIFT 24
#define OBJCREF_METHOD_NAME 0
#define OBJCREF_METHOD_IMP 16
