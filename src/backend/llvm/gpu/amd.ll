; AMD's registers, and the sizes in HSA's dispatch packet.

define internal i64 @gpu.local_id(i32 %axis) alwaysinline {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %answer = call i64 @gpu.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i64 %answer
}

define internal i64 @gpu.group_id(i32 %axis) alwaysinline {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %answer = call i64 @gpu.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i64 %answer
}

define internal i64 @gpu.local_size(i32 %axis) alwaysinline {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %sizes = getelementptr inbounds i8, ptr addrspace(4) %packet, i64 4
  %at = getelementptr inbounds i16, ptr addrspace(4) %sizes, i32 %axis
  %size = load i16, ptr addrspace(4) %at, !invariant.load !{}
  %answer = zext i16 %size to i64
  ret i64 %answer
}

define internal i64 @gpu.global_size(i32 %axis) alwaysinline {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %sizes = getelementptr inbounds i8, ptr addrspace(4) %packet, i64 12
  %at = getelementptr inbounds i32, ptr addrspace(4) %sizes, i32 %axis
  %size = load i32, ptr addrspace(4) %at, !invariant.load !{}
  %answer = zext i32 %size to i64
  ret i64 %answer
}

define internal void @gpu.barrier() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

; The oldest version that LLVM writes, which the most linkers and runtimes take.
!llvm.module.flags = !{!8}
!8 = !{i32 1, !"amdhsa_code_object_version", i32 400}

