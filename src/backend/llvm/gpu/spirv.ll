; OpenCL's built-in functions, by their mangled names.

declare spir_func i64 @_Z13get_global_idj(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z12get_local_idj(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z12get_group_idj(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z15get_global_sizej(i32) nounwind willreturn memory(none)
declare spir_func i64 @_Z14get_local_sizej(i32) nounwind willreturn memory(none)
declare spir_func void @_Z7barrierj(i32) convergent nounwind
declare spir_func i32 @_Z14atomic_cmpxchgPU3AS1Vjjj(ptr addrspace(1), i32, i32) nounwind
declare spir_func i64 @_Z12atom_cmpxchgPU3AS1Vmmm(ptr addrspace(1), i64, i64) nounwind
declare spir_func i32 @_Z14atomic_cmpxchgPU3AS3Vjjj(ptr addrspace(3), i32, i32) nounwind
declare spir_func i64 @_Z12atom_cmpxchgPU3AS3Vmmm(ptr addrspace(3), i64, i64) nounwind

define internal i64 @gpu.global_id(i32 %axis) alwaysinline {
  %answer = call spir_func i64 @_Z13get_global_idj(i32 %axis)
  ret i64 %answer
}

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

define internal i32 @gpu.claim(ptr addrspace(1) %word, i32 %site) alwaysinline {
  %before = call spir_func i32 @_Z14atomic_cmpxchgPU3AS1Vjjj(ptr addrspace(1) %word, i32 0, i32 %site)
  ret i32 %before
}

