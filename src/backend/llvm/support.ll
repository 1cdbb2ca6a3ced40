; What every module starts from: the runtime's functions, and metadata that instructions share.

declare hidden noalias align 64 ptr @pycc_allocate(i64, i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare hidden void @pycc_retain(ptr) nounwind willreturn
declare hidden void @pycc_release(ptr) nounwind willreturn
declare hidden void @pycc_keep(ptr) nounwind willreturn
declare hidden noalias align 8 ptr @pycc_new_object(ptr, i64) nounwind willreturn memory(argmem: read, inaccessiblemem: readwrite)
declare hidden void @pycc_retain_object(ptr) nounwind willreturn
declare hidden void @pycc_release_object(ptr) nounwind willreturn
declare hidden void @pycc_freeze(ptr) nounwind willreturn
declare hidden void @pycc_raise(ptr, i32, ptr) #0
declare hidden void @pycc_unwind(ptr, i32) #0
declare hidden i32 @pycc_catches(ptr, i32) #0
declare hidden void @pycc_dismiss(ptr) cold nounwind
declare hidden noalias ptr @pycc_catch(ptr, i32) cold nounwind
declare hidden void @pycc_attach(ptr, i64, ptr) cold nounwind
declare hidden i64 @pycc_payload_number(ptr) #0
declare hidden ptr @pycc_payload(ptr) cold nounwind
declare hidden void @pycc_resume(ptr, ptr, ptr) cold nounwind
declare hidden i32 @pycc_poll(ptr) #0
declare hidden i32 @pycc_stack_exhausted(ptr) #0
declare hidden i32 @pycc_call_with_room(ptr, ptr) nounwind
declare hidden i32 @pycc_parallel(ptr, ptr, ptr, i64) nounwind
declare hidden i32 @pycc_print(ptr, i32, ptr) nounwind

attributes #0 = { cold nounwind memory(read, argmem: readwrite, inaccessiblemem: readwrite) }

!likely = !{!0}
!0 = !{!"branch_weights", i32 2000, i32 1}

; Accesses that no other iteration of the loops around them depends on.
!accesses = !{!1}
!1 = distinct !{}

; One vector at a time keeps the memory busy, and the build short.
!independent = !{!2}
!2 = distinct !{!2, !{!"llvm.loop.parallel_accesses", !1}, !{!"llvm.loop.interleave.count", i32 1}, !5}

!ordered = !{!8}
!8 = distinct !{!8, !{!"llvm.loop.interleave.count", i32 1}}

; A total of floats waits for each addition, unless there are several.
!chained = !{!3}
!3 = distinct !{!3}

!fallback = !{!4}
!4 = distinct !{!4, !{!"llvm.loop.isvectorized", i32 1}, !{!"llvm.loop.unroll.disable"}}

!5 = !{!"llvm.loop.unroll.runtime.disable"}

; All lanes in one vector, which leaves no loop, and so lets their buffers be registers.
!wide = !{!6}
!6 = distinct !{!6, !{!"llvm.loop.parallel_accesses", !1}, !{!"llvm.loop.vectorize.width", i32 16}, !{!"llvm.loop.interleave.count", i32 1}, !{!"llvm.loop.unroll.disable"}}

!jammed = !{!7}
!7 = distinct !{!7, !{!"llvm.loop.unroll.full"}}
