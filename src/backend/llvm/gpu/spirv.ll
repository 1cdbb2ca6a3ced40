; OpenCL's built-in functions, by their mangled names.

declare spir_func i64 @_Z12get_local_idj(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z12get_group_idj(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z15get_global_sizej(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z14get_local_sizej(i32) nounwind willreturn memory(none)
declare spir_func void @_Z7barrierj(i32) convergent nounwind

define internal i64 @gpu.local_id(i32 %axis) alwaysinline {
  %answer = call spir_func i64 @_Z12get_local_idj(i32 %axis)
  ret i64 %answer
}

define internal i64 @gpu.group_id(i32 %axis) alwaysinline {
  %answer = call spir_func i64 @_Z12get_group_idj(i32 %axis)
  ret i64 %answer
}

define internal i64 @gpu.global_size(i32 %axis) alwaysinline {
  %answer = call spir_func i64 @_Z15get_global_sizej(i32 %axis)
  ret i64 %answer
}

define internal i64 @gpu.local_size(i32 %axis) alwaysinline {
  %answer = call spir_func i64 @_Z14get_local_sizej(i32 %axis)
  ret i64 %answer
}

; Orders both local and global memory.
define internal void @gpu.barrier() alwaysinline convergent {
  call spir_func void @_Z7barrierj(i32 3)
  ret void
}

; True, though it seems to differ within a group.
define internal i1 @gpu.own_truth() alwaysinline {
  %local = call i64 @gpu.local_id(i32 0)
  %group = call i64 @gpu.group_id(i32 0)
  %mixed = xor i64 %local, %group
  %truth = icmp sge i64 %mixed, 0
  ret i1 %truth
}

