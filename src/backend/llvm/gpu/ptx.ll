; NVIDIA's special registers.

define internal i64 @gpu.local_id(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %answer = call i64 @gpu.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i64 %answer
}

define internal i64 @gpu.group_id(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %answer = call i64 @gpu.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i64 %answer
}

define internal i64 @gpu.local_size(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %answer = call i64 @gpu.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i64 %answer
}

define internal i64 @gpu.groups(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %answer = call i64 @gpu.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i64 %answer
}

define internal i64 @gpu.global_size(i32 %axis) alwaysinline {
  %groups = call i64 @gpu.groups(i32 %axis)
  %size = call i64 @gpu.local_size(i32 %axis)
  %answer = mul nuw nsw i64 %groups, %size
  ret i64 %answer
}

define internal void @gpu.barrier() alwaysinline convergent {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

