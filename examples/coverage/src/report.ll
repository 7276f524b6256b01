; Prints one function's counters to standard error. Typed pointers suit any module: they become
; opaque where the module's are.

@coverage.head = private constant [14 x i8] c"coverage: %s:\00"
@coverage.item = private constant [6 x i8] c" %llu\00"
@coverage.tail = private constant [2 x i8] c"\0A\00"

declare i32 @dprintf(i32, i8*, ...)

define internal void @coverage.report(i8* %name, i64* %counters, i64 %length) nounwind {
entry:
  %head = getelementptr [14 x i8], [14 x i8]* @coverage.head, i64 0, i64 0
  %item = getelementptr [6 x i8], [6 x i8]* @coverage.item, i64 0, i64 0
  %tail = getelementptr [2 x i8], [2 x i8]* @coverage.tail, i64 0, i64 0
  call i32 (i32, i8*, ...) @dprintf(i32 2, i8* %head, i8* %name)
  br label %loop

loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %counter = getelementptr i64, i64* %counters, i64 %index
  %count = load atomic i64, i64* %counter monotonic, align 8
  call i32 (i32, i8*, ...) @dprintf(i32 2, i8* %item, i64 %count)
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %done

done:
  call i32 (i32, i8*, ...) @dprintf(i32 2, i8* %tail)
  ret void
}
