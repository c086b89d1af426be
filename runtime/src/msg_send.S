// objc_msgSend and its relatives for x86-64: find the IMP, then jump to it with the caller's
// arguments untouched. Only r10 and r11 are free; rax counts the vector arguments.
#include "layout.h"

#ifndef __x86_64__
#error "objcref sends messages only on x86-64"
#endif

.text

.macro BEGIN name
  .globl \name
  .type \name, @function
  .p2align 6
\name:
  .cfi_startproc
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

// Jumps to the IMP in r11. A struct return shifts the arguments, so it has its own forwarder.
.macro JUMP stret
.if \stret
  leaq _objc_msgForward(%rip), %r10
  cmpq %r10, %r11
  je _objc_msgForward_stret
.endif
  jmp *%r11
.endm

// FindCachedImp, for the class in r10. Falls through, keeping r10, unless it hits.
// Instrumented builds leave it out, so that every cache read is one that their tools can see.
.macro PROBE selector, stret
#ifndef OBJCREF_INSTRUMENTED
  movq %r10, -8(%rsp)
  movq %rax, -16(%rsp)
  movq OBJCREF_CLASS_CACHE(%r10), %r10
  imulq $OBJCREF_CACHE_MULTIPLIER, \selector, %r11
  shrq $OBJCREF_CACHE_SHIFT, %r11
1:
  andl OBJCREF_CACHE_MASK(%r10), %r11d
  movq OBJCREF_CACHE_SLOTS(%r10, %r11, 8), %rax
  testq %rax, %rax
  jz 3f
  cmpq \selector, OBJCREF_METHOD_NAME(%rax)
  jne 2f
  leaq OBJCREF_CACHE_SLOTS(%r10, %r11, 8), %r10
  movq OBJCREF_METHOD_IMP(%rax), %r11
  cmpq (%r10), %rax
  jne 3f
  movq -16(%rsp), %rax
  JUMP \stret
2:
  incl %r11d
  jmp 1b
3:
  movq -16(%rsp), %rax
  movq -8(%rsp), %r10
#endif
.endm

// Asks the C++ code, for the class in r10 or, if that is null, the receiver's.
.macro LOOK_UP_AND_JUMP receiver, selector, stret
  subq $184, %rsp
  .cfi_adjust_cfa_offset 184
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\n, 16 * \n(%rsp)
  .endr
  .set offset, 128
  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
  movq %\register, offset(%rsp)
  .set offset, offset + 8
  .endr
  movq \receiver, %rdi
  movq \selector, %rsi
  movq %r10, %rdx
  call objcref_lookUpForSend
  movq %rax, %r11
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16 * \n(%rsp), %xmm\n
  .endr
  .set offset, 128
  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
  movq offset(%rsp), %\register
  .set offset, offset + 8
  .endr
  addq $184, %rsp
  .cfi_adjust_cfa_offset -184
  JUMP \stret
.endm

// A message to nil returns zero in every register that can hold a result.
.macro SEND name, receiver, selector, stret=0, x87_results=0
BEGIN \name
  testq \receiver, \receiver
  jz 9f
  testq $1, \receiver
  jnz 8f
  movabsq $OBJCREF_ISA_CLASS_MASK, %r10
  andq (\receiver), %r10
  PROBE \selector, \stret
8:
  xorl %r10d, %r10d
  LOOK_UP_AND_JUMP \receiver, \selector, \stret
9:
.if \stret
  movq %rdi, %rax
.else
  xorl %eax, %eax
  xorl %edx, %edx
  xorps %xmm0, %xmm0
  xorps %xmm1, %xmm1
  .rept \x87_results
  fldz
  .endr
.endif
  ret
END \name
.endm

// `receiver` holds a struct objc_super at first.
.macro SEND_SUPER name, receiver, selector, stret, from_superclass
BEGIN \name
  movq 8(\receiver), %r10
  movq (\receiver), \receiver
.if \from_superclass
  movq OBJCREF_CLASS_SUPERCLASS(%r10), %r10
.endif
  PROBE \selector, \stret
  LOOK_UP_AND_JUMP \receiver, \selector, \stret
END \name
.endm

.macro INVOKE name, method, stret
BEGIN \name
  movq OBJCREF_METHOD_IMP(\method), %r11
  movq OBJCREF_METHOD_NAME(\method), \method
  JUMP \stret
END \name
.endm

SEND objc_msgSend, %rdi, %rsi
SEND objc_msgSend_fpret, %rdi, %rsi, 0, 1
SEND objc_msgSend_fp2ret, %rdi, %rsi, 0, 2
SEND objc_msgSend_stret, %rsi, %rdx, 1
SEND_SUPER objc_msgSendSuper, %rdi, %rsi, 0, 0
SEND_SUPER objc_msgSendSuper2, %rdi, %rsi, 0, 1
SEND_SUPER objc_msgSendSuper_stret, %rsi, %rdx, 1, 0
SEND_SUPER objc_msgSendSuper2_stret, %rsi, %rdx, 1, 1
INVOKE method_invoke, %rsi, 0
INVOKE method_invoke_stret, %rdx, 1

BEGIN _objc_msgForward
  jmp *objcref_forward_handler(%rip)
END _objc_msgForward

BEGIN _objc_msgForward_stret
  jmp *objcref_forward_handler_stret(%rip)
END _objc_msgForward_stret

.section .note.GNU-stack, "", @progbits
