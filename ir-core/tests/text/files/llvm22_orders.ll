; Use-list orders and a module summary.
source_filename = "a.c"

@g = global i32 0
@a = global ptr @g
@b = global ptr @g
@target = global ptr blockaddress(@f, %next)

define i32 @f(i32 %x, ptr %p) {
  %y = add i32 %x, %x
  br label %next

next:
  ret i32 %y

  uselistorder i32 %x, { 1, 0 }
}

uselistorder ptr @g, { 1, 0 }
uselistorder_bb @f, %next, { 1, 0 }

^0 = module: (path: "a.o", hash: (0, 1, 2, 3, 4294967295))
^1 = gv: (name: "g", summaries: (variable: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 0, canAutoHide: 0, importType: definition), varFlags: (readonly: 1, writeonly: 0, constant: 0))))
^2 = gv: (name: "f", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 0, canAutoHide: 0, importType: definition), insts: 3, params: ((param: 1, offset: [-4, 3])), refs: (readonly ^1))))
^3 = gv: (guid: 18446744073709551615)
^4 = blockcount: 2
