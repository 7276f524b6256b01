; Masked accesses of a block of three ints. The lanes that count are in it, unless there is a second
; argument. Later LLVMs turn this into their own forms.
target triple = "x86_64-unknown-linux-gnu"
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"

define i32 @main(i32 %count, i8** %arguments) {
  %over = icmp ugt i32 %count, 2
  %first = getelementptr i8*, i8** %arguments, i64 1
  %word = load i8*, i8** %first
  %which = call i32 @atoi(i8* %word)
  %block = call i8* @malloc(i64 12)
  %ints = bitcast i8* %block to i32*
  %vector = bitcast i8* %block to <4 x i32>*
  %low = insertelement <4 x i1> <i1 true, i1 false, i1 true, i1 false>, i1 %over, i32 3
  %high = insertelement <4 x i1> <i1 false, i1 true, i1 true, i1 true>, i1 %over, i32 0
  %each = getelementptr i32, i32* %ints, <4 x i64> <i64 3, i64 0, i64 2, i64 1>
  switch i32 %which, label %store [ i32 1, label %gather i32 2, label %compress ]
store:
  call void @llvm.masked.store.v4i32.p0v4i32(<4 x i32> zeroinitializer, <4 x i32>* %vector, i32 4, <4 x i1> %low)
  ret i32 0
gather:
  call <4 x i32> @llvm.masked.gather.v4i32.v4p0i32(<4 x i32*> %each, i32 4, <4 x i1> %high, <4 x i32> undef)
  ret i32 0
compress:
  call void @llvm.masked.compressstore.v4i32(<4 x i32> zeroinitializer, i32* %ints, <4 x i1> %high)
  ret i32 0
}

declare i32 @atoi(i8*)
declare i8* @malloc(i64)
declare void @llvm.masked.store.v4i32.p0v4i32(<4 x i32>, <4 x i32>*, i32, <4 x i1>)
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0i32(<4 x i32*>, i32, <4 x i1>, <4 x i32>)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, i32*, <4 x i1>)
