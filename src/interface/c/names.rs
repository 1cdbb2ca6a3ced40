//! What things are called in C, and which names cannot be used.

use std::ffi::CString;

use crate::types::{ArrayType, Dtype, Kind, Layout, Type};

/// The keywords of C and C++, and names that their compilers or standard headers take.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char
    char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum
    explicit export extern false float for friend goto if inline int long mutable namespace new
    noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast
    struct switch template this thread_local throw true try typedef typeid typename typeof
    typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq
    _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Imaginary _Noreturn _Pragma
    _Static_assert _Thread_local int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t
    uintptr_t size_t offsetof assert complex imaginary noreturn errno stdin stdout stderr linux unix
    std main _init _fini _start I NULL EOF EDOM ERANGE NAN INFINITY HUGE_VAL M_E M_PI INT_MAX
    INT_MIN SIZE_MAX RAND_MAX";

/// What follows `pycc_` in the names of the runtime's functions and of the header's types.
const OURS: &str =
    "allocate retain release keep raise unwind print clock poll stack_exhausted c_call c_loop
    catches dismiss catch resume attach payload payload_number new_object release_object freeze str
    launch manage_memory
    thread_count call_with_room c_last_error hash_string hash_none read_float format parallel retain_object
    text concatenate ratio matmul_f4 matmul_f8 matmul_c8 matmul_c16 status c64 c128
    eliminate_f8 eliminate_c16 cholesky_f8 cholesky_c16 qr_f8 qr_c16 reflect_f8 reflect_c16 svd_f8
    svd_c16 eigh_f8 eigh_c16 eig_f8 eig_c16 fft ifft rfft irfft sort_f4 sort_f8 sort_i4 sort_i8";

/// `f64`, `u8`, `bool`.
pub fn element(dtype: Dtype) -> String {
    match dtype.kind() {
        Kind::Bool => "bool".to_owned(),
        kind => format!("{}{}", kind.letter(), 8 * dtype.size()),
    }
}

pub fn scalar_type(dtype: Dtype) -> String {
    match dtype {
        Dtype::Bool => "bool".to_owned(),
        Dtype::F32 => "float".to_owned(),
        Dtype::F64 => "double".to_owned(),
        Dtype::C64 | Dtype::C128 => format!("pycc_{}", element(dtype)),
        integer => format!("{}_t", integer.name()),
    }
}

pub fn array_type(dtype: Dtype, rank: usize) -> String {
    format!("pycc_{}_{rank}d", element(dtype))
}

/// What tells one signature of a symbol from the others: `_f32_1d_f32`.
pub fn suffix(params: &[Type]) -> String {
    match params {
        [] => "_void".to_owned(),
        _ => params.iter().map(mangled).collect(),
    }
}

fn mangled(ty: &Type) -> String {
    let parts = || String::from_iter(ty.parts().iter().map(mangled));
    match ty {
        Type::None => "_none".to_owned(),
        Type::Scalar(scalar) => format!("_{}", element(scalar.dtype)),
        Type::Array(ArrayType {
            dtype,
            rank,
            layout,
        }) => {
            let order = match layout {
                Layout::C if *rank > 0 => "c",
                Layout::Fortran => "f",
                Layout::C | Layout::Rows | Layout::Strided => "",
            };
            format!("_{}_{rank}d{order}", element(*dtype))
        }
        Type::Tuple(items) => format!("_t{}{}", items.len(), parts()),
        Type::Str | Type::Bytes => format!("_{ty}"),
        Type::Optional(_) => format!("_optional{}", parts()),
        Type::Container(container, _) => format!("_{}{}", container.name(), parts()),
        Type::Records(..) => "_records".to_owned(),
        Type::Class(class, _) => format!("_{}", class.name),
    }
}

/// The nearest name that is allowed and not taken, which then is taken.
pub fn parameter(wanted: &str, taken: &mut Vec<String>) -> String {
    let mut name = match wanted.is_ascii() && !wanted.starts_with("__") {
        true => wanted.to_owned(),
        false => format!("arg{}", taken.len() + 1),
    };
    while is_reserved(&name) || is_ours(&name) || taken.contains(&name) {
        name.push('_');
    }
    taken.push(name.clone());
    name
}

/// Why a library cannot export a symbol, if it cannot.
pub fn objection(symbol: &str) -> Option<&'static str> {
    if !symbol.is_ascii() {
        Some("is not ASCII")
    } else if is_reserved(symbol) {
        Some("is reserved in C or C++")
    } else if is_ours(symbol) {
        Some("is one of pycc's own")
    } else {
        is_in_libc(symbol).then_some("would replace the C library's")
    }
}

fn is_reserved(name: &str) -> bool {
    RESERVED.split_whitespace().any(|it| it == name)
}

fn is_ours(name: &str) -> bool {
    let is_array = |rest: &str| {
        let rest = rest.strip_suffix("_of").unwrap_or(rest);
        rest.split_once('_').is_some_and(|(dtype, rank)| {
            Dtype::ALL.into_iter().any(|it| element(it) == dtype)
                && (rank.strip_suffix('d')).is_some_and(|rank| rank.parse::<usize>().is_ok())
        })
    };
    let is_status = |rest: &str| {
        matches!(rest, "OK" | "EXCEPTION" | "STOP_ITERATION") || rest.ends_with("_ERROR")
    };
    name.strip_prefix("PYCC_").is_some_and(is_status)
        || (name.strip_prefix("pycc_"))
            .is_some_and(|rest| is_array(rest) || OURS.split_whitespace().any(|it| it == rest))
}

/// A library that exported `exp` or `free` would get every such call in the program, even its own.
fn is_in_libc(symbol: &str) -> bool {
    CString::new(symbol).is_ok_and(|symbol| {
        // SAFETY: both strings end with zeros. libm is loaded already, so no code runs, and a
        // search from it covers libc.
        unsafe {
            let libm = libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_LAZY);
            !libc::dlsym(libm, symbol.as_ptr()).is_null()
        }
    })
}
