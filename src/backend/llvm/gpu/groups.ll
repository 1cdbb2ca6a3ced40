; What NVIDIA and AMD have in common.

define internal i64 @gpu.along(i32 %axis, i32 %x, i32 %y, i32 %z) alwaysinline {
  %is_x = icmp eq i32 %axis, 0
  %is_y = icmp eq i32 %axis, 1
  %other = select i1 %is_y, i32 %y, i32 %z
  %chosen = select i1 %is_x, i32 %x, i32 %other
  %answer = zext i32 %chosen to i64
  ret i64 %answer
}

define internal i64 @gpu.global_id(i32 %axis) alwaysinline {
  %group = call i64 @gpu.group_id(i32 %axis)
  %size = call i64 @gpu.local_size(i32 %axis)
  %local = call i64 @gpu.local_id(i32 %axis)
  %first = mul nuw nsw i64 %group, %size
  %answer = add nuw nsw i64 %first, %local
  ret i64 %answer
}

define internal i32 @gpu.claim(ptr addrspace(1) %word, i32 %site) alwaysinline {
  %outcome = cmpxchg ptr addrspace(1) %word, i32 0, i32 %site monotonic monotonic
  %before = extractvalue {i32, i1} %outcome, 0
  ret i32 %before
}

