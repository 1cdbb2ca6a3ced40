; Metadata that the emitter asks for. The driver knows best how far to unroll.

!likely = !{!0}
!0 = !{!"branch_weights", i32 2000, i32 1}
!accesses = !{!1}
!1 = distinct !{}
!independent = !{!2}
!ordered = !{!2}
!chained = !{!2}
!2 = distinct !{!2}
!fallback = !{!3}
!3 = distinct !{!3, !{!"llvm.loop.unroll.disable"}}

; OpenCL has a function for this, but PoCL 7.1's is wrong after a barrier that is in a branch.
define internal i64 @gpu.global_id(i32 %axis) alwaysinline {
  %group = call i64 @gpu.group_id(i32 %axis)
  %size = call i64 @gpu.local_size(i32 %axis)
  %local = call i64 @gpu.local_id(i32 %axis)
  %first = mul nuw nsw i64 %group, %size
  %answer = add nuw nsw i64 %first, %local
  ret i64 %answer
}

; Votes, by which a group learns whether all of it is alive.

@gpu.has_dead = internal addrspace(3) global i32 undef, align 4

define internal void @gpu.open_votes() alwaysinline convergent {
  store i32 0, ptr addrspace(3) @gpu.has_dead
  call void @gpu.barrier()
  ret void
}

define internal i1 @gpu.vote(i1 %is_alive) alwaysinline convergent {
  br i1 %is_alive, label %count, label %object
object:
  store i32 1, ptr addrspace(3) @gpu.has_dead
  br label %count
count:
  call void @gpu.barrier()
  %has_dead = load i32, ptr addrspace(3) @gpu.has_dead
  call void @gpu.barrier()
  %is_whole = icmp eq i32 %has_dead, 0
  ret i1 %is_whole
}
