; What NVIDIA and AMD have in common.

define internal i64 @gpu.along(i32 %axis, i32 %x, i32 %y, i32 %z) alwaysinline {
  %is_x = icmp eq i32 %axis, 0
  %is_y = icmp eq i32 %axis, 1
  %other = select i1 %is_y, i32 %y, i32 %z
  %chosen = select i1 %is_x, i32 %x, i32 %other
  %answer = zext i32 %chosen to i64
  ret i64 %answer
}

