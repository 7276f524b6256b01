; RUN: passmill run %s --passes dead-code | FileCheck %s --check-prefix=ALL
; RUN: passmill run %s --passes erase-named | FileCheck %s --check-prefix=SEED
; RUN: passmill run %s --passes unreachable | FileCheck %s --check-prefix=BLOCKS

@address = global ptr blockaddress(@islands, %named)

declare i32 @unknown()

; ALL-LABEL: define void @cycle(
; ALL-NEXT: entry:
; ALL-NEXT: call i32 @unknown
; ALL-NEXT: load volatile
; ALL-NEXT: br label %loop
; ALL: loop:
; ALL-NEXT: br i1 %c

; SEED-LABEL: define void @cycle(
; SEED-NEXT: entry:
; SEED-NEXT: call i32 @unknown
; SEED-NEXT: load volatile
; SEED-NEXT: %shared = add
; SEED-NEXT: %bystander = mul
; SEED-NEXT: br label %loop
; SEED: loop:
; SEED-NEXT: br i1 %c
define void @cycle(ptr %p, i1 %c) {
entry:
  %effect = call i32 @unknown()
  %volatile = load volatile i32, ptr %p
  %start = load i32, ptr %p
  %shared = add i32 %effect, %volatile
  %bystander = mul i32 %shared, 2
  br label %loop
loop:
  %seed = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %seed, %shared
  br i1 %c, label %loop, label %done
done:
  ret void
}

; BLOCKS-LABEL: define i32 @islands(
; BLOCKS-NOT: lost:
; BLOCKS: named:
; BLOCKS-NEXT: unreachable
; BLOCKS: phi i32 [ 0, %entry ]{{$}}
define i32 @islands(i1 %c) {
entry:
  br label %done
lost:
  %x = add i32 %y, 1
  br i1 %c, label %named, label %done
named:
  %y = add i32 %x, 1
  br i1 %c, label %lost, label %done
done:
  %r = phi i32 [ 0, %entry ], [ %x, %lost ], [ %y, %named ]
  ret i32 %r
}
