; LLVM 22
; KEEP = phi i64
; KEEP = shl i64 %i
; KEEP , [ %next,
source_filename = "loop.c"
module asm "nop"

@table = internal unnamed_addr constant [2 x ptr] [ptr @f, ptr @alias], align 16
@llvm.used = appending global [1 x ptr] [ptr @table], section "llvm.metadata"
@alias = alias i32 (ptr, i64), ptr @f

define dso_local noundef i32 @f(ptr noundef %p, i64 %n) #0 {
entry:
  %slot = alloca i64
  call void @llvm.lifetime.start.p0(ptr %slot)
  switch i64 %n, label %head [ i64 0, label %end
                               i64 1, label %end ], !prof !0
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load atomic volatile i32, ptr %at seq_cst, align 4
  br label %body
body:
  %more = add nsw i32 %sum, %x
  %twice = shl nuw i64 %i, 1
  br label %latch
latch:
  %next = add i64 %twice, 3
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %head, !llvm.loop !1
end:
  %result = phi i32 [ 1, %entry ], [ 1, %entry ], [ %more, %latch ]
  ret i32 %result
}

attributes #0 = { nounwind "frame-pointer"="all" }
!0 = !{!"branch_weights", i32 1, i32 2, i32 3}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
!3 = !{!"unused"}
