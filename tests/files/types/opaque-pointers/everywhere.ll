; RUN: passmill run %s --passes opaque-pointers | FileCheck %s --implicit-check-not=* --implicit-check-not=bitcast

; CHECK: %list = type { ptr, ptr addrspace(1), ptr }
%list = type { %list*, i32 addrspace(1)*, void (i8*)* }

; CHECK:      @head = global %list { ptr @head, ptr addrspace(1) null, ptr @f }
; CHECK-NEXT: @far = global ptr addrspace(4) addrspacecast (ptr @head to ptr addrspace(4))
; CHECK-NEXT: @label = global ptr blockaddress(@f, %next)
; CHECK:      @other = alias i8, ptr @head
@head = global %list { %list* @head, i32 addrspace(1)* null, void (i8*)* bitcast (void (%list*, <2 x i32*>)* @f to void (i8*)*) }
@far = global i8 addrspace(4)* addrspacecast (i8* bitcast (%list* @head to i8*) to i8 addrspace(4)*)
@label = global i8* blockaddress(@f, %next)
@other = alias i8, i8* bitcast (%list* @head to i8*)

; CHECK:      define void @f(ptr byval(%list) %p, <2 x ptr> %lanes)
; CHECK-NEXT:   %field = getelementptr %list, ptr %p, i32 0, i32 2
; CHECK-NEXT:   %callback = load ptr, ptr %field
; CHECK-NEXT:   call void %callback(ptr %p)
; CHECK-NEXT:   call void @f(i32 1)
; CHECK-NEXT:   %same = icmp eq <2 x ptr> %lanes, zeroinitializer
; CHECK:      next:
; CHECK-NEXT:   %joined = phi ptr [ %p, %0 ]
; CHECK:      unreached:
; CHECK-NEXT:   store i8 0, ptr undef
define void @f(%list* byval(%list) %p, <2 x i32*> %lanes) noinline optnone {
  %field = getelementptr %list, %list* %p, i32 0, i32 2
  %callback = load void (i8*)*, void (i8*)** %field
  %words = bitcast %list* %p to i32*
  %bytes = bitcast i32* %words to i8*
  call void %callback(i8* %bytes)
  call void bitcast (void (%list*, <2 x i32*>)* @f to void (i32)*)(i32 1)
  %byte_lanes = bitcast <2 x i32*> %lanes to <2 x i8*>
  %same = icmp eq <2 x i8*> %byte_lanes, zeroinitializer
  br label %next
next:
  %joined = phi i8* [ %bytes, %0 ]
  ret void
unreached:
  %a = bitcast i32* %b to i8*
  %b = bitcast i8* %a to i32*
  store i8 0, i8* %a
  ret void
}

; CHECK: !0 = !{ptr @head}
!named = !{!0}
!0 = !{i8* bitcast (%list* @head to i8*)}
